#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/eigh/lanczos/block_qr.hpp"
#include "paraxis/eigh/sign_rule.hpp"
#include "paraxis/pca/model.hpp"

// In a metric M = U'U, a PCA of Z is an ordinary one of Z U'. An orthonormal axis v of that gives the
// M-orthonormal axis u = U^-1 v, and the factor M u = U'v that scores are made with.
namespace paraxis::detail {

/// What an axis v takes from each column, in working units. Without a metric, that is v.
inline std::vector<double> along_columns(const metric_matrix& metric, std::vector<double> axis) {
  if (!metric) return axis;
  const buffer<double> factor = small_product(packed_ref(axis.data(), 1, metric.size()), metric.root());
  for (index_t col = 0; col < metric.size(); ++col) axis[col] = factor.ref()(0, col) / metric.gain(col);
  return axis;
}

/// x = upper^-1 x, on the host.
inline void back_substitute(const matrix_ref<const double>& upper, const matrix_ref<double>& x) {
  const auto eliminate = [&](index_t first, index_t known, index_t end) {
    if (known == end) return;
    add_small_product(upper.block(first, known, known - first, end - known),
                      x.middle_rows(known, end - known), x.middle_rows(first, known - first), -1);
  };
  constexpr index_t block = 32;
  for (index_t end = upper.rows; end > 0; end -= block) {
    const index_t first = std::max<index_t>(end - block, 0);
    eliminate(first, end, upper.rows);
    for (index_t row = end - 1; row >= first; --row) {
      eliminate(row, row + 1, end);
      for (index_t col = 0; col < x.cols; ++col) x(row, col) /= upper(row, row);
    }
  }
}

/// Fills a model's components and factors from the resident columns v of `found`, and completes them if it
/// has room for more.
template <class T, dense_kernels<T> K>
void write_metric_axes(const K& k, const matrix_ref<const double>& found, const metric_matrix& metric,
                       pca_model<T>& model) {
  const index_t kept = model.components.rows();
  const buffer<double> axes = small_copy(k, completed_basis<const double, double>(k, found, kept).cref());
  const buffer<double> factors = small_product(metric.root().transposed(), axes.cref());
  back_substitute(metric.root(), axes.ref());

  model.factors = stored_matrix<T>(kept, metric.size());
  std::vector<double> weighted(metric.size());
  const auto store = [](double value, T& out) {
    out = static_cast<T>(value);
    require(is_finite(out), "the metric is too large or too small for its axes to fit in ", scalar_name<T>);
  };
  for (index_t axis = 0; axis < kept; ++axis) {
    // Signed as column weights would, so that the choice does not depend on the columns' units.
    for (index_t col = 0; col < metric.size(); ++col)
      weighted[col] = axes.ref()(col, axis) * metric.gain(col);
    const auto sign = leading_phase<T>(serial_team{}, weighted.data(), metric.size());
    for (index_t col = 0; col < metric.size(); ++col) {
      store(sign * axes.ref()(col, axis), model.components.ref()(axis, col));
      store(sign * factors.ref()(col, axis), model.factors.ref()(axis, col));
    }
  }
}

}  // namespace paraxis::detail
