#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "paraxis/kmeans/row_sample.hpp"

// Importance sampling: a few heavy or far rows can decide the best clusters, and a uniform sample would miss
// them.
namespace paraxis::detail {

template <class T, class K>
std::vector<double> weights_on_host(const K& k, const cluster_table<T>& table) {
  if (table.weights == nullptr) return std::vector(table.rows(), 1.0);
  return download(k, packed_ref(table.weights, table.rows(), 1, row_major, K::on_device));
}

/// Each row's squared distance to the nearest landmark. A far row may be one itself, so they are taken in two
/// halves, and the larger distance counts.
template <class T, cluster_kernels<T> K>
std::vector<double> squared_remoteness(const K& k, const cluster_table<T>& table,
                                       const matrix_ref<const T>& landmarks) {
  std::vector<double> largest(table.rows());
  if (largest.empty()) return largest;
  const index_t half = landmarks.rows / 2;
  const buffer<int> labels = k.template allocate<int>(table.rows(), 1);
  const buffer<double> squares = k.template allocate<double>(table.rows(), 1);
  for (const matrix_ref<const T>& points :
       {landmarks.middle_rows(0, half), landmarks.middle_rows(half, half)}) {
    search_nearest(k, table, half, false)->run({points, labels.data()}, {});
    measure_rows(k, table, points, labels.data(), squares.data());
    std::ranges::transform(largest, fetch(k, squares), largest.begin(), std::ranges::max);
  }
  return largest;
}

/// The 7/8 quantile, but never 0.
inline double usual_among(std::vector<double> values) {
  const auto place = values.begin() + std::ssize(values) * 7 / 8;
  std::ranges::nth_element(values, place);
  return std::max(*place, std::numeric_limits<double>::min());
}

/// A sampling weight for each of this rank's kept rows: 0 at weight 0, and otherwise 1, or more for a row
/// that is unusually heavy or far. Those extras get at most half of all draws. It is empty if all would be 1.
template <class T, cluster_kernels<T> K>
std::vector<double> row_importances(const cluster_parts<T, K>& rows, std::uint64_t stream) {
  constexpr index_t landmark_count = 32;
  constexpr index_t trial_count = 256;
  constexpr double far = 64;  // Times the usual squared distance.
  const K& k = rows.k();
  const std::vector<double> weights = weights_on_host(k, rows.table());
  std::vector<double> importances(rows.is_weighted() ? weights.size() : 0);
  for (std::size_t row = 0; row < importances.size(); ++row) importances[row] = weights[row] > 0 ? 1 : 0;

  const sampling_weights evenly(rows, importances);
  const row_sample sample(evenly, landmark_count + trial_count);
  const cluster_table<T> drawn = sample.draw(stream);
  const matrix_ref<const T> landmarks = drawn.values.wide().middle_rows(0, landmark_count);
  const cluster_table<T> trial = drawn.middle_rows(landmark_count, trial_count);
  const double usual_weight = usual_among(weights_on_host(k, trial));
  const double usual_square = usual_among(squared_remoteness(k, trial, landmarks));

  // With a cap, one extreme row cannot take the draws of the next.
  const auto positive = static_cast<double>(rows.positive_rows());
  importances = squared_remoteness(k, rows.table(), landmarks);
  double extras = 0;
  for (std::size_t row = 0; row < importances.size(); ++row) {
    const double times_usual =
        weights[row] / usual_weight * std::max(importances[row] / usual_square / far, 1.0);
    importances[row] = weights[row] > 0 && times_usual > 1 ? std::min(times_usual - 1, positive) : 0;
    extras += importances[row];
  }
  extras = rows.ranks().sum(extras);
  if (extras == 0 && !rows.is_weighted()) return {};
  const double share = positive / std::max(extras, positive);
  for (std::size_t row = 0; row < importances.size(); ++row)
    importances[row] = weights[row] > 0 ? 1 + share * importances[row] : 0;
  return importances;
}

}  // namespace paraxis::detail
