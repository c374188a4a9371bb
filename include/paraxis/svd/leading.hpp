#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/svd/distributed.hpp"
#include "paraxis/svd/route_costs.hpp"
#include "paraxis/svd/table_lanczos.hpp"

// The routes that find only the leading singular values.
namespace paraxis::detail {

/// Columns whose rows lie on several ranks become the nearest orthonormal ones.
template <class K>
buffer<double> orthonormal_over_ranks(const context<K>& where, const buffer<double>& own) {
  const svd_factors<double> factors = factor_over_ranks(where, own.cref(), {}).factors;
  return product_of(where.k, as_is(factors.u.ref()), adjoint(factors.v.ref()));
}

template <class K>
scaled_factors<double> factors_of_pairs(const context<K>& where, const table_lanczos<K>& solver,
                                        const eigenpairs& pairs, double prescale,
                                        const svd_options& options) {
  svd_factors<double> factors{pairs.values, {}, {}, svd_method::lanczos};
  const index_t kept = options.components.value_or(std::ssize(pairs.values));
  for (double& value : factors.values) value = std::sqrt(std::max(value, 0.0));
  if (options.vectors != svd_vectors::none) {
    factors.u = solver.left_vectors(pairs, kept);
    factors.v = solver.right_vectors(pairs, kept);
    if (!where.ranks.is_alone()) factors.u = orthonormal_over_ranks(where, factors.u);
  }
  return {std::move(factors), -exponent_of(prescale), pairs.residuals};
}

/// Lanczos on the table itself. Nothing if it would take longer than `most_seconds`.
template <class T, class K, class Table>
std::optional<scaled_factors<double>> svd_by_lanczos(const context<K>& where, Table& table,
                                                     const svd_options& options, double most_seconds) {
  auto [z, prescale] = prescaled<T>(table, options.progress);
  require_components(table.all_rows(), table.cols(), options);
  const index_t count = options.components && !options.find_rank
                            ? *options.components
                            : all_values(std::min(table.all_rows(), table.cols()));
  const table_lanczos<K> solver(where, std::move(z));
  const lanczos_plan plan = solver.template plan<T>(count, options).template within<K>(most_seconds);
  const std::optional<eigenpairs> pairs = solver.solve(plan, options.progress);
  if (!pairs) return std::nullopt;
  return factors_of_pairs(where, solver, *pairs, prescale, options);
}

/// Lanczos on the smaller Gram matrix of a resident one. Nothing if that loses too many digits.
template <class T, class K>
std::optional<scaled_factors<double>> svd_by_gram(const context<K>& where, const matrix_ref<const T>& a,
                                                  const svd_options& options) {
  const K& k = where.k;
  const prescaled_matrix<T> matrix(k, a);
  const table_lanczos<K> solver(where, operator_of(k, matrix.z()));
  const index_t count = options.components.value_or(1);
  const spectrum found = spectrum_by_gram(k, a.rows < a.cols ? matrix.z().transposed() : matrix.z(),
                                          {options.progress, "Gram matrix"}, leading_only<T>(options));
  const double least = solver.template plan<T>(count, options).least_resolved();
  if (found.residuals.empty() || found.values[count - 1] <= least * found.values.front()) return std::nullopt;
  const eigenpairs pairs{found.values, found.residuals,
                         working_copy(k, found.vectors.cref().middle_rows(0, count).transposed())};
  return factors_of_pairs(where, solver, pairs, matrix.prescale(), options);
}

/// Collective. Nothing if a dense matrix is to be decomposed whole.
template <class T, class K>
std::optional<scaled_factors<double>> solve_leading_svd(const context<K>& where, const matrix_ref<const T>& a,
                                                        const svd_options& options, bool needs_small_rank) {
  if (!may_truncate(options)) return std::nullopt;
  table_parts<T, K> parts = parts_of<T>(where, {a}, true);
  dense_table<T, K> table(parts);
  const route_costs costs = costs_of_routes<T>(parts, table, options, cost_model<K>::flop_rate);
  if (options.method == svd_method::lanczos)
    return converged(svd_by_lanczos<T>(where, table, options, no_limit), options.max_iterations);
  if (!costs.is_large && needs_small_rank) return std::nullopt;

  // A whole SVD takes the Gram matrix, its eigenvectors, and some three products of that size.
  const double whole = 7 * costs.gram + costs.dense_eigh;
  if (costs.is_large && parts.is_whole() &&
      costs.by_gram < std::min(costs.by_table, costs.gram + costs.dense_eigh)) {
    parts.make_resident();
    if (auto found = svd_by_gram(where, parts.only_piece().values.wide(), options)) return found;
  }
  return costs.by_table < whole ? svd_by_lanczos<T>(where, table, options, whole) : std::nullopt;
}

}  // namespace paraxis::detail
