#pragma once

#include <algorithm>
#include <tuple>

#include "paraxis/eigh/lanczos/operators.hpp"
#include "paraxis/eigh/routes.hpp"

// Which route to a dense table's leading axes should be quickest, for `pca` and `svd`.
namespace paraxis::detail {

template <class Options>
bool may_truncate(const Options& options) {
  using methods = decltype(options.method);
  return options.method == methods::lanczos ||
         (options.method == methods::automatic && options.components && !options.find_rank);
}

/// For a Gram matrix: Lanczos where it pays.
template <class T>
eigh_options leading_only(const auto& options) {
  return {.components = options.components,
          .tol = options.tol.value_or(default_tol<T>),
          .max_iterations = options.max_iterations,
          .seed = options.seed,
          .progress = options.progress};
}

/// In seconds, roughly.
struct route_costs {
  bool is_large =
      false;  ///< Whether both sides are too long for the table to be decomposed whole regardless.
  bool is_tall = false;
  double gram = 0;        ///< To form the Gram matrix.
  double dense_eigh = 0;  ///< To find all its eigenvalues.
  double by_gram = 0;     ///< To form it, and find the leading ones.
  double by_table = 0;    ///< To find those without it.

  static auto fields(auto& self) {
    return std::tie(self.is_large, self.is_tall, self.gram, self.dense_eigh, self.by_gram, self.by_table);
  }
};

/// Collective, for a matrix. Gram matrices are formed at `gram_rate` flops a second.
template <class T, class K>
route_costs costs_of_routes(const table_parts<T, K>& parts, const dense_table<T, K>& table,
                            const auto& options, double gram_rate) {
  using cost = cost_model<K>;
  const index_t own_rows = parts.only_piece().values.rows;
  const index_t rows = parts.ranks().largest(own_rows);
  const index_t shorter = std::min(parts.ranks().sum(own_rows), parts.cols());
  lanczos_plan plan = plan_on_matrix<K>(shorter, leading_only<T>(options));

  route_costs costs{shorter > widest_always_dense, shorter == parts.cols(),
                    cost::gram(rows, parts.cols(), gram_rate), cost::dense_eigh(shorter)};
  costs.by_gram = costs.gram + std::min(plan.expected_seconds<K>(), costs.dense_eigh);
  if (!parts.is_whole()) plan.size = parts.cols();
  plan.product_seconds = table.step_seconds(rows);
  costs.by_table = plan.expected_seconds<K>();
  return parts.ranks().broadcast(costs);
}

}  // namespace paraxis::detail
