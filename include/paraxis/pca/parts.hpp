#pragma once

#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "paraxis/pca/partial_fit.hpp"
#include "paraxis/pca/routes.hpp"
#include "paraxis/primitives/correlation/summarize_parts.hpp"

// PCA of rows that come in parts, each of which is read once.
namespace paraxis::detail {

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
    solve_by_rows<T>(k, unmapped(rows.matrix.cref()), options, solution);
    return solution;
  }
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
  if (table.is_whole()) {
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
