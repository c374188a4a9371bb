#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "paraxis/pca/parts.hpp"
#include "paraxis/svd/table_lanczos.hpp"

// The routes that find only the leading axes.
namespace paraxis::detail {

/// Whether some column varies far less than the others, so that a tiny variance need not be rounding error.
inline bool is_graded(const pca_metric& metric) {
  return metric.narrowest() * static_cast<double>(metric.maps().size()) < 1e-8 * metric.working_total();
}

/// Takes more axes until they hold the share of the variance that was asked for.
template <class K>
std::optional<eigenpairs> pairs_for_share(const table_lanczos<K>& solver, lanczos_plan plan, index_t most,
                                          double variance, const progress_callback& progress) {
  for (;;) {
    std::optional<eigenpairs> pairs = solver.solve(plan, progress);
    if (!pairs || plan.count == most || pairs->values.back() == 0) return pairs;
    const double lacking = variance - std::accumulate(pairs->values.begin(), pairs->values.end(), 0.0);
    if (lacking <= 0) return pairs;
    // No further axis holds more than the last one.
    const auto more =
        static_cast<index_t>(std::min(lacking / pairs->values.back(), static_cast<double>(most)));
    const index_t fewest = std::min(plan.count + more + 1, most);
    require(fewest <= most_values, "this share of the variance takes at least ", fewest,
            " axes, and a sparse table or an operator gives ", most_values,
            " for a share; ask for less, or for a number of components");
    plan.count =
        std::min({std::clamp(fewest + fewest / 2, 2 * plan.count, 4 * plan.count), most, most_values});
  }
}

/// Collective: Lanczos on the table itself. Nothing if it would take longer than `most_seconds`.
template <class T, class K, class Table>
std::optional<pca_solution> solve_by_lanczos(const context<K>& where, Table& table,
                                             const pca_options& options, double most_seconds) {
  require_columns(table.cols(), options);
  pca_solution solution = pca_solution::start<T>(table.moments(options.progress), options);
  const column_summary& moments = solution.moments;
  const pca_metric& metric = solution.metric;
  require_solvable(moments.rows, moments.weight, table.cols(), options);
  const table_lanczos<K> solver(
      where, table.mapped(centred_maps(moments, metric.working_factors()), moments.weight));

  const index_t most = std::min(moments.rows - 1, table.cols());
  const bool wants_all =
      options.find_rank || (!options.components && options.variance_share.value_or(1) == 1);
  const index_t count =
      wants_all ? all_values(most) : options.components.value_or(std::min<index_t>(32, most));
  lanczos_plan plan = solver.template plan<T>(count, options).template within<K>(most_seconds);
  // Storing a table of low rank leaves a level spectrum, which would take long to resolve.
  if (!is_graded(metric))
    plan.negligible =
        squared(double{epsilon_of<T>}) * metric.working_total() / static_cast<double>(table.cols());
  const std::optional<eigenpairs> pairs = pairs_for_share(
      solver, plan, most, options.variance_share.value_or(0) * metric.working_total(), options.progress);
  if (!pairs) return std::nullopt;

  solution.accept(pca_method::lanczos, {pairs->values, {}, pairs->residuals});
  const buffer<double> axes = solver.right_vectors(
      *pairs, wants_all ? std::max(solution.kept(), solution.rank) : std::ssize(pairs->values));
  solution.axes.vectors = resident_copy(where.k, axes.cref().transposed());
  // Deflation leaves errors near 1e-32 of the first variance, where a QR would keep each column's digits.
  solution.settled = !is_graded(metric) ||
                     pairs->values[std::clamp<index_t>(solution.rules.possible(), 1, solution.kept()) - 1] >=
                         1e-20 * pairs->values.front();
  discount_rounding<T>(where.k, solution, options);
  return solution;
}

/// The Gram matrix's leading eigenpairs, which may turn out not to be settled.
template <class T, class K>
pca_solution solve_by_gram(table_parts<T, K>& table, pca_options options) {
  const bool is_wide =
      table.is_whole() && takes_wide_route(table.only_piece().values.rows, table.cols(), options);
  options.method = is_wide ? pca_method::gram : pca_method::covariance;
  options.eigensolver = eigh_method::lanczos;
  return solve_all_axes(table, options);
}

/// A source is read once, unless its covariance matrix would outgrow the memory.
template <class T, class K>
std::optional<pca_solution> solve_leading_of_source(table_parts<T, K>& parts, const pca_options& options) {
  const index_t budget = parts.where().memory_budget;
  const bool is_too_wide =
      bytes_of<double>(parts.cols(), parts.cols()) > (budget > 0 ? static_cast<double>(budget) : 1e9);
  if (parts.ranks().sum(is_too_wide ? 1 : 0) == 0 || !parts.ranks().all(parts.can_be_read_again()))
    return std::nullopt;
  dense_table<T, K> table(parts);
  return converged(solve_by_lanczos<T>(parts.where(), table, options, no_limit), options.max_iterations);
}

/// In flops a second.
template <class T, class K>
double gram_rate(const table_parts<T, K>& parts, const pca_options& options) {
  if constexpr (digit_kernels<K, T>) {
    const widening_ref<T>& x = parts.only_piece().values;
    if (parts.is_whole() && x.rows >= x.cols && suits_digits(parts.where().k, x) &&
        digits_may_resolve(parts.where().k, x, x.rows, options.components.value_or(x.cols)))
      return cost_model<K>::digit_rate;
  }
  return cost_model<K>::flop_rate;
}

/// Collective. Nothing if the table is to be decomposed whole.
template <class T, class K>
std::optional<pca_solution> solve_leading_of_matrix(table_parts<T, K>& parts, const pca_options& options) {
  if (parts.cols() <= widest_always_dense) return std::nullopt;
  dense_table<T, K> table(parts);
  const route_costs costs = costs_of_routes<T>(parts, table, options, gram_rate(parts, options));
  const auto by_table = [&](double most_seconds) {
    std::optional<pca_solution> found = solve_by_lanczos<T>(parts.where(), table, options, most_seconds);
    return found && found->settled ? std::move(found) : std::nullopt;
  };
  if (!costs.is_large) return std::nullopt;
  if (costs.by_table < costs.by_gram) {
    if (auto found = by_table(costs.by_gram)) return found;
  }
  // In parts, a wide table's covariance matrix would be far larger than its rows.
  if (parts.is_whole() || costs.is_tall) {
    if (pca_solution found = solve_by_gram(parts, options); found.settled) return found;
  }
  return by_table(8 * costs.gram + 4 * costs.dense_eigh);  // About what a QR and its SVD would take.
}

/// Of a sparse table or an operator.
template <class T, class K>
pca_solution solve_implicit_pca(const context<K>& where, const table_ref& x, const pca_options& options) {
  where.ranks.require_same([&] { return serialize_options(options); });
  require(!options.metric, "a metric takes a dense table or a source, not a sparse table or an operator");
  require_lanczos(options.method);
  require_adjoint<T>(x);
  return with_implicit_table<T>(where, x, [&](auto& table) {
    return converged(solve_by_lanczos<T>(where, table, options, no_limit), options.max_iterations);
  });
}

template <class T, dense_kernels<T> K>
pca_solution solve_pca(table_parts<T, K>& parts, const pca_options& options) {
  if (options.method == pca_method::lanczos) {
    require(parts.can_be_read_again(), "the lanczos method reads a source many times, so it needs a rewind");
    dense_table<T, K> table(parts);
    return converged(solve_by_lanczos<T>(parts.where(), table, options, no_limit), options.max_iterations);
  }
  if (may_truncate(options) && options.eigensolver == eigh_method::automatic && !options.metric) {
    auto found =
        parts.is_source() ? solve_leading_of_source(parts, options) : solve_leading_of_matrix(parts, options);
    if (found) return std::move(*found);
  }
  return solve_all_axes(parts, options);
}

}  // namespace paraxis::detail
