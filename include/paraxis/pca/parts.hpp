#pragma once

#include <limits>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "paraxis/pca/partial_fit.hpp"
#include "paraxis/pca/routes.hpp"
#include "paraxis/primitives/correlation/summarize_parts.hpp"

// PCA of rows that come in parts, each of which is read once. A table with a metric goes this way too.
namespace paraxis::detail {

/// Turns rows F with F'F = Z'Z, in working units, into F U', whose ordinary PCA is Z's in the metric U'U.
template <class T, dense_kernels<T> K>
void mix_columns(const K& k, buffer<double>& rows, const pca_options& options, pca_solution& solution) {
  const buffer<double> mixing = resident_copy(k, options.metric.root());
  // Working units hold the metric's diagonal already.
  scale_each_column(k, mixing.ref(), [&](index_t col) { return 1 / options.metric.gain(col); });
  buffer<double> mixed = k.template allocate<double>(rows.rows(), rows.cols());
  gemm(k, as_is(mixing.ref()), adjoint(rows.ref()), mixed.ref().transposed(), assigning);
  rows = std::move(mixed);
  solution.metric.set_mixed_total(squared(total_size(column_sizes(k, rows.ref().transposed())).norm));
  solution.rules = pca_rules(solution.moments, solution.metric, options, std::numeric_limits<T>::epsilon());
}

/// Mixing the covariance matrix itself would square whatever the metric cancels, so its root is mixed.
template <class T, dense_kernels<T> K>
pca_solution solve_in_metric(const K& k, row_summary triangle, const pca_options& options) {
  pca_solution solution = pca_solution::start<T>(std::move(triangle.moments), options);
  scale_columns(k, triangle, solution.metric.working_factors());
  mix_columns<T>(k, triangle.matrix, options, solution);
  if (options.method != pca_method::qr) {
    solution.accept(pca_method::covariance,
                    spectrum_by_gram(k, unmapped(triangle.matrix.cref()), {}, solver_of<T>(options)),
                    gram_accuracy::of(precision::full));
  }
  if (!solution.settled && options.method != pca_method::covariance)
    solution.accept(pca_method::qr,
                    spectrum_by_qr(k, unmapped(triangle.matrix.cref()), {options.progress, "QR"}));
  discount_rounding<T>(k, solution, options);
  return solution;
}

/// The same routes as for a matrix, except that a randomized fit would save nothing here, and so is exact.
template <class T, dense_kernels<T> K>
pca_solution solve_running(const K& k, const running_summary& running, const pca_options& options) {
  require_solvable(running.moments.rows, running.moments.weight, running.cols(), options);
  const bool is_wide = running.scatter.empty() && running.row_count() < running.cols();
  if (is_wide && options.method != pca_method::covariance) {
    pca_solution solution = pca_solution::start<T>(running.moments, options);
    buffer<double> stack = resident_copy(k, running.rows_ref());
    row_summary rows{{}, summary_form::triangle, std::move(stack), running.divisor()};
    scale_columns(k, rows, solution.metric.working_factors());
    if (options.metric) mix_columns<T>(k, rows.matrix, options, solution);
    solve_by_rows<T>(k, unmapped(rows.matrix.cref()), options, solution);
    return solution;
  }
  if (options.metric) return solve_in_metric<T>(k, as_triangle(k, running), options);
  // The rows cannot be read again, so the only precision to try is the one that they were summed in.
  return solve_tall<T>(
      k, std::span(&running.products, 1), [&](precision /*products*/) { return as_scatter(k, running); },
      [&](const auto& /*moments*/) { return as_triangle(k, running); }, options);
}

/// A solution's axes, as a message.
struct found_axes {
  std::vector<double> values;
  std::vector<double> vectors;
  std::vector<double> residuals;
  pca_method method = pca_method::automatic;
  index_t rank = 0;
  bool settled = false;

  static auto fields(auto& self) {
    return std::tie(self.values, self.vectors, self.residuals, self.method, self.rank, self.settled);
  }
};

/// Broadcasts rank 0's axes, since different processors may round differently.
template <any_executor K>
void broadcast(const context<K>& where, pca_solution& own) {
  const matrix_ref<const double> kept = own.axes.vectors.cref().middle_rows(0, own.kept());
  const found_axes first = where.ranks.broadcast(found_axes{
      own.axes.values, download(where.k, kept), own.axes.residuals, own.method, own.rank, own.settled});
  own.axes = {first.values,
              where.k.template allocate<double>(std::ssize(first.vectors) / kept.cols, kept.cols),
              first.residuals};
  assign(where.k, first.vectors, own.axes.vectors.ref());
  own.method = first.method;
  own.rank = first.rank;
  own.settled = first.settled;
}

template <class T, dense_kernels<T> K>
pca_solution solve_all_axes(table_parts<T, K>& table, const pca_options& options) {
  const context<K>& where = table.where();
  if (table.is_whole() && !options.metric) {
    const auto& [x, weights] = table.only_piece();
    return solve_all_axes(where.k, x, weigh_table(where.k, x, weights), options);
  }
  require_columns(table.cols(), options);
  reduction_plan plan = plan_for(options);
  const running_summary running = summarize_parts(table, {}, plan, options.progress);
  require_rows(table, running.moments);
  pca_solution solution = solve_running<T>(where.k, running, options);
  broadcast(where, solution);
  return solution;
}

}  // namespace paraxis::detail
