#pragma once

#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/pca/input_rounding.hpp"
#include "paraxis/pca/metric.hpp"
#include "paraxis/pca/metric_axes.hpp"
#include "paraxis/pca/options.hpp"
#include "paraxis/pca/rules.hpp"
#include "paraxis/svd/route_costs.hpp"
#include "paraxis/svd/spectrum.hpp"

// What every route finds, in working units.
namespace paraxis::detail {

struct pca_solution {
  template <class T>
  static pca_solution start(column_summary moments, const pca_options& options) {
    pca_metric metric(moments, options);
    const pca_rules rules(moments, metric, options, std::numeric_limits<T>::epsilon());
    return {std::move(moments), std::move(metric), rules};
  }

  void accept(pca_method by, spectrum found) {
    method = found.residuals.empty() || by == pca_method::randomized ? by : pca_method::lanczos;
    axes = std::move(found);
    rules.tidy(axes.values);
    rank = rules.rank(axes.values);
    settled = true;
  }

  void accept(pca_method by, spectrum found, const gram_accuracy& accuracy) {
    accept(by, std::move(found));
    rank = rules.rank(axes.values, accuracy);
    settled = rules.settled_by(axes.values, accuracy);
  }

  [[nodiscard]] index_t kept() const { return rules.kept(axes.values); }

  /// Whether the axes that were found include every one that counts.
  [[nodiscard]] bool knows_rank() const {
    const index_t found = std::ssize(axes.values);
    return method != pca_method::randomized && (rank < found || found >= rules.possible());
  }

  column_summary moments;
  pca_metric metric;
  pca_rules rules;
  spectrum axes{};  ///< In working units; at least the kept ones.
  pca_method method = pca_method::automatic;
  index_t rank = 0;  ///< Among the axes that were found.
  bool settled = false;
  index_t rounding_axes = 0;  ///< Those after the rank whose variance is that of the table's rounding.
};

template <class T>
eigh_options solver_of(const pca_options& options) {
  const bool is_left_open = options.eigensolver == eigh_method::automatic && may_truncate(options);
  if (is_left_open || (options.eigensolver == eigh_method::lanczos && !options.find_rank))
    return leading_only<T>(options);
  return {
      .method = options.eigensolver == eigh_method::lanczos ? eigh_method::automatic : options.eigensolver,
      .progress = options.progress};
}

/// Lowers the rank past the trailing axes whose variance is explained by rounding the table to `T`.
/// `direction_of` copies an axis to the host, and is seldom needed.
template <class T>
void discount_rounding(pca_solution& solution, const pca_options& options,
                       const std::function<std::vector<double>(index_t axis)>& direction_of) {
  if (options.rank_tolerance) return;
  const input_rounding rounding(solution.moments, solution.metric, std::numeric_limits<T>::epsilon());
  const auto is_rounding = [&](index_t axis) {
    const double variance = solution.axes.values[axis];
    return variance <= rounding.ceiling() &&
           (variance <= rounding.limit(axis) ||
            variance <= rounding.limit(axis, along_columns(options.metric, direction_of(axis))));
  };
  while (solution.rank > 1 && is_rounding(solution.rank - 1)) {
    solution.rules.limit_rank(--solution.rank);
    ++solution.rounding_axes;
  }
}

template <class T, any_executor K>
void discount_rounding(const K& k, pca_solution& solution, const pca_options& options) {
  discount_rounding<T>(solution, options, [&](index_t axis) {
    return download(k, solution.axes.vectors.cref().middle_rows(axis, 1));
  });
}

}  // namespace paraxis::detail
