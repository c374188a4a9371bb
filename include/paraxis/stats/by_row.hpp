#pragma once

#include <vector>

#include "paraxis/data/pieces.hpp"
#include "paraxis/primitives/reductions/weighting.hpp"

// Helpers for results that have one number for each row, on the host.
namespace paraxis::detail {

template <any_executor K>
std::vector<double> masses_of(const K& k, const weighting& weights, index_t rows) {
  if (weights.roots.data() == nullptr) return std::vector(rows, 1.0);  // NOLINT(*-braced-init-list)
  std::vector<double> masses = download(k, weights.roots.cref());
  for (double& mass : masses) mass = mass * mass / weights.scale;
  return masses;
}

/// The rows of positive weight whose score exceeds `limit`.
template <any_executor K>
std::vector<index_t> rows_above(const K& k, const std::vector<double>& scores, double limit,
                                const weighting& weights) {
  const std::vector<double> roots =
      weights.roots.data() != nullptr ? download(k, weights.roots.cref()) : std::vector<double>();
  std::vector<index_t> rows;
  for (index_t row = 0; row < std::ssize(scores); ++row) {
    if (scores[row] > limit && (roots.empty() || roots[row] > 0)) rows.push_back(row);
  }
  return rows;
}

/// Calls `measure(piece, out)` on resident pieces, and gathers its number for each row.
template <class T, any_executor K, class Measure>
std::vector<double> measure_each_row(const K& k, const matrix_ref<const T>& x, const stage& stage,
                                     Measure measure) {
  std::vector<double> measures(x.rows);
  for_resident_pieces(k, x, 2 * x.cols, stage, [&](index_t first, const matrix_ref<const T>& piece) {
    const buffer<double> out = k.template allocate<double>(piece.rows, 1);
    measure(piece, out.data());
    k.copy(out.cref(), packed_ref(&measures[first], piece.rows, 1));
  });
  return measures;
}

}  // namespace paraxis::detail
