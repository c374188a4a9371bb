#pragma once

#include <Eigen/Core>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/data/pieces.hpp"
#include "paraxis/primitives/reductions/weighting.hpp"

// A number for each row of a table, on the host.
namespace paraxis::detail {

template <memory_kernels K>
Eigen::VectorXd masses_of(const K& k, const weighting& weights, index_t rows) {
  if (weights.roots.data() == nullptr) return Eigen::VectorXd::Ones(rows);
  return eigen_vector<double>(download(k, weights.roots.cref()),
                              [&](double root) { return root * root / weights.scale; });
}

/// The rows of positive weight whose score exceeds `limit`.
template <memory_kernels K>
std::vector<index_t> rows_above(const K& k, const Eigen::VectorXd& scores, double limit,
                                const weighting& weights) {
  const std::vector<double> roots =
      weights.roots.data() != nullptr ? download(k, weights.roots.cref()) : std::vector<double>();
  std::vector<index_t> rows;
  for (index_t row = 0; row < scores.size(); ++row) {
    if (scores[row] > limit && (roots.empty() || roots[row] > 0)) rows.push_back(row);
  }
  return rows;
}

/// Has `measure(piece, out)` give a number to each row.
template <class T, memory_kernels K, class Measure>
Eigen::VectorXd measure_each_row(const K& k, const matrix_ref<const T>& x, const stage& stage,
                                 Measure measure) {
  auto measures = eigen_matrix<Eigen::VectorXd>(x.rows, 1);
  for_resident_pieces(k, x, 2 * x.cols, stage, [&](index_t first, const matrix_ref<const T>& piece) {
    const buffer<double> out = k.template allocate<double>(piece.rows, 1);
    measure(piece, out.data());
    k.copy(out.cref(), packed_ref(&measures[first], piece.rows, 1));
  });
  return measures;
}

}  // namespace paraxis::detail
