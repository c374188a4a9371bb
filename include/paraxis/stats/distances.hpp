#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>
#include <vector>

#include "paraxis/pca/routes.hpp"
#include "paraxis/primitives/reductions/missing_tasks.hpp"
#include "paraxis/stats/by_row.hpp"
#include "paraxis/stats/fences.hpp"
#include "paraxis/stats/results.hpp"
#include "paraxis/stats/tasks.hpp"

// The rule that judges a whole row, by its Mahalanobis distance.
namespace paraxis::detail {

/// An axis that holds only rounding error is divided by a bound on that error. Rounding then adds next to
/// nothing to a distance, but a row that breaks the linear dependence still stands out.
template <class T, any_executor K>
std::vector<column_map> whitening_maps(const K& k, const pca_solution& pca) {
  const input_rounding rounding(pca.moments, pca.metric, std::numeric_limits<T>::epsilon());
  std::vector<column_map> maps(pca.rank + pca.rounding_axes);
  for (index_t axis = 0; axis < std::ssize(maps); ++axis) {
    const double variance =
        axis < pca.rank ? pca.axes.values[axis]
                        : 4 * rounding.limit(axis, download(k, pca.axes.vectors.cref().middle_rows(axis, 1)));
    maps[axis].factor = 1 / pca.metric.deviation_of(variance);
  }
  return maps;
}

/// Whitens along the principal axes of the standardised table, so that neither the columns' units nor a
/// singular covariance matter. Returns those axes.
template <class T, dense_kernels<T> K>
pca_solution flag_distant_rows(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                               const outlier_options& options, found_outliers& found) {
  require(weights.rows.positive >= 2, "Mahalanobis distances need at least 2 rows");
  pca_solution pca = solve_all_axes<T>(
      k, x, weights, {.standardize = true, .ddof = options.ddof, .progress = options.progress});
  const double alpha = found.alpha.value_or(0);
  found.rank = pca.rank;
  require(pca.rank > 0, "Mahalanobis distances need a column that is not constant");
  const std::vector<column_map> whitening = whitening_maps<T>(k, pca);
  const buffer<column_map> before = upload(k, pca.metric.maps());
  const buffer<column_map> after = upload(k, whitening);
  const matrix_ref<const double> axes =
      pca.axes.vectors.cref().middle_rows(0, std::ssize(whitening)).transposed();
  found.squared_distances =
      measure_each_row(k, x, {options.progress, "distances"}, [&](const auto& piece, double* out) {
        const buffer<double> scores = k.template allocate<double>(piece.rows, axes.cols);
        // Only a row of weight 0 can fail to be finite.
        std::ignore = table_gemm(k, mapped_table<T>{piece, before.data()}, axes, precision::full,
                                 after.data(), scores.ref(), {});
        k.for_items(piece.rows, sum_row_squares{scores.cref(), out});
      });

  const double limit = found.limit.emplace(chi_squared_limit(static_cast<double>(pca.rank), alpha));
  found.rows = rows_above(k, found.squared_distances, limit, weights);
  if (pca.rank < x.cols) {
    found.warnings.push_back(
        {warning_kind::null_axes, concat("the covariance is singular, so distances are taken in the ",
                                         pca.rank, " of ", x.cols, " dimensions that the rows span")});
  }
  warn_if_out_of_reach(limit, weights, options.ddof, found);
  return pca;
}

/// For each of some `rows` of a resident table, its squared distance over the cells that it has, and that
/// distance's degrees of freedom.
template <class T, dense_kernels<T> K>
stored_matrix<double> measure_incomplete_rows(const K& k, const matrix_ref<const T>& x,
                                              const std::vector<index_t>& rows, index_t most_gaps,
                                              const pca_solution& pca, const stage& stage) {
  const buffer<column_map> before = upload(k, pca.metric.maps());
  const buffer<column_map> after = upload(k, whitening_maps<T>(k, pca));
  const buffer<index_t> listed = upload(k, rows);
  const index_t scratch_size = (std::min(most_gaps, pca.rank) + 1) * pca.rank;
  const partition pieces = in_bounded_pieces<K>(std::ssize(rows), scratch_size);
  const buffer<double> scratch = k.template allocate<double>(pieces.piece, scratch_size);
  const buffer<double> results = k.template allocate<double>(pieces.total, 2);
  for (index_t piece = 0; piece < pieces.count(); ++piece) {
    stage.report(piece, pieces.count());
    k.for_items(pieces.size(piece),
                marginal_distances<T>{{x, before.data()},
                                      listed.data() + pieces.first(piece),
                                      pca.axes.vectors.cref().middle_rows(0, pca.rank).transposed(),
                                      after.data(),
                                      scratch.ref(),
                                      results.ref().corner(pieces.first(piece), 0)});
  }
  stored_matrix<double> measures(pieces.total, 2);
  k.copy(results.cref(), measures.ref());
  return measures;
}

/// The complete rows of a resident table give the mean and covariance. Any other row had no part in those,
/// and has fewer cells, so it gets a limit of its own.
template <class T, dense_kernels<T> K>
void flag_distant_rows_with_gaps(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                                 const outlier_options& options, found_outliers& found) {
  for_present_cells(k, x, weights, [](const auto&... /*cells*/) {});  // It refuses infinity.
  const std::vector<double> gaps = measure_each_row(k, x, {}, [&](const auto& piece, auto* out) {
    k.for_items(piece.rows, count_gaps<T>{piece, out});
  });
  const std::vector<index_t> incomplete = rows_above(k, gaps, 0, weights);
  if (incomplete.empty()) return static_cast<void>(flag_distant_rows(k, x, weights, options, found));

  std::vector<double> masses = masses_of(k, weights, x.rows);
  index_t most_gaps = 0;
  for (const index_t row : incomplete) {
    masses[row] = 0;
    most_gaps = std::max(most_gaps, static_cast<index_t>(gaps[row]));
  }
  const weighting complete = weigh_column(k, packed_ref<const double>(masses.data(), x.rows, 1), x.rows);
  require(complete.rows.positive >= 2, "Mahalanobis distances need at least 2 rows without a missing cell");
  const pca_solution pca = flag_distant_rows(k, x, complete, options, found);
  const stored_matrix<double> measures =
      measure_incomplete_rows(k, x, incomplete, most_gaps, pca, {options.progress, "incomplete rows"});

  const double rows = std::max(complete.total, static_cast<double>(complete.rows.positive));
  const double correction = variance_correction(complete.total, options.ddof);
  std::map<double, double> limits;
  for (index_t i = 0; i < measures.rows(); ++i) {
    const auto [limit, is_new] = limits.try_emplace(measures.ref()(i, 1));
    if (is_new)
      limit->second = new_distance_limit(measures.ref()(i, 1), rows, found.alpha.value_or(0)) / correction;
    found.squared_distances[incomplete[i]] = measures.ref()(i, 0);
    if (measures.ref()(i, 0) > limit->second) found.rows.push_back(incomplete[i]);
  }
  std::ranges::sort(found.rows);
}

}  // namespace paraxis::detail
