#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "paraxis/data/pieces.hpp"
#include "paraxis/pca/results.hpp"
#include "paraxis/primitives/sparse/sparse_parts.hpp"
#include "paraxis/stats/results.hpp"
#include "paraxis/stats/tasks.hpp"

namespace paraxis::detail {

/// `axes` is resident, and so are `maps` and `mixing`, which multiplies the mapped rows unless it is empty.
template <class T, table_blas_kernels<T> K>
void place_dense_rows(const K& k, const matrix_ref<const T>& x, const column_map* maps,
                      const matrix_ref<const double>& mixing, const matrix_ref<const double>& axes,
                      placed_rows& placed, const stage& stage) {
  for_resident_pieces(
      k, x, x.cols + mixing.cols + axes.cols + 2, stage,
      [&](index_t first, const matrix_ref<const T>& piece) {
        const mapped_table<T> centred{piece, maps};
        const buffer<double> out = k.template allocate<double>(piece.rows, axes.cols + 2, column_major);
        const matrix_ref<double> scores = out.ref().middle_cols(0, axes.cols);
        const matrix_ref<double> squares = out.ref().middle_cols(axes.cols, 2);
        const auto measure = [&]<class U>(const mapped_table<U>& rows) {
          std::ignore = table_gemm(k, rows, axes, precision::full, nullptr, scores, {});
          k.for_items(piece.rows, measure_against_axes<U>{rows, axes, scores, squares});
        };
        if (mixing.empty()) {
          measure(centred);
        } else {
          const buffer<double> mixed = k.template allocate<double>(piece.rows, mixing.cols);
          std::ignore = table_gemm(k, centred, mixing, precision::full, nullptr, mixed.ref(), {});
          measure(unmapped(mixed.cref()));
        }
        k.copy(scores.read_only(), placed.coordinates.middle_rows(first, piece.rows));
        k.copy(squares.read_only(), placed.squares.middle_rows(first, piece.rows));
      });
}

/// A row of zeros, mapped, but for the columns where that lies far.
struct zero_row {
  zero_row(const std::vector<column_map>& maps, const matrix_ref<const double>& axes)
      : values(axes.rows), sums(axes.cols + 1) {
    for (index_t col = 0; col < axes.rows; ++col) {
      if (!(std::abs(maps[col](0)) <= most_cancelled)) {
        far_columns.push_back(col);
        continue;
      }
      values[col] = maps[col](0);
      for (index_t axis = 0; axis < axes.cols; ++axis) sums[axis] += values[col] * axes(col, axis);
      sums.back() += squared(values[col]);
    }
  }

  std::vector<double> values;
  std::vector<double> sums;  ///< Its scores, and then its squared length.
  std::vector<index_t> far_columns;
};

/// From the scores s and the squared length of z: |z - V s|^2 = |z|^2 - 2 s's + s'V'V s. Axes that were
/// rounded to float are not quite orthonormal.
inline void derive_residuals(const matrix_ref<const double>& axes, placed_rows& placed) {
  const buffer<double> form = small_product(axes.transposed(), axes);
  for (index_t axis = 0; axis < axes.cols; ++axis) form.ref()(axis, axis) -= 2;
  const buffer<double> images = small_product(placed.coordinates.read_only(), form.cref());
  for (index_t row = 0; row < images.rows(); ++row) {
    double square = placed.squares(row, 0) = std::max(placed.squares(row, 0), 0.0);
    for (index_t axis = 0; axis < axes.cols; ++axis)
      square += images.ref()(row, axis) * placed.coordinates(row, axis);
    placed.squares(row, 1) = std::max(square, 0.0);
  }
}

/// Places any rows on a PCA's leading axes. It works in units of the first deviation, where squares are safe.
/// `axes` is on the host, with an axis a column; for a metric U'U they are those of Z U', and x is dense. A
/// row that is not finite gets results that are not.
template <class T, table_blas_kernels<T> K>
void place_on_axes(const K& k, const table_ref& x, std::vector<column_map> maps, const metric_matrix& metric,
                   const matrix_ref<const double>& axes, double first_deviation, placed_rows& placed,
                   const stage& stage = {}) {
  placed.unit = first_deviation == 0 ? 1 : std::max(power_of_two_within(first_deviation), 0x1p-1000);
  if (placed.squares.rows == 0) return;
  for (column_map& map : maps)
    map = for_any_rows({map.prescale, map.origin, map.factor / placed.unit, map.offset / placed.unit});
  const buffer<column_map> resident_maps = upload(k, maps);
  const buffer<double> resident_axes = resident_copy(k, axes);
  if (x.sparse<T>() == nullptr) {
    const buffer<double> mixing = metric ? resident_copy(k, metric.root().transposed()) : buffer<double>();
    return place_dense_rows(k, x.dense<T>(), resident_maps.data(), mixing.cref(), resident_axes.cref(),
                            placed, stage);
  }

  const zero_row origin(maps, axes);
  const buffer<double> zeros = upload(k, origin.values);
  const buffer<double> of_zeros = upload(k, origin.sums);
  const buffer<index_t> far = upload(k, origin.far_columns);
  const auto place = [&](const sparse_part<T>& part) {
    const index_t rows = part.rows.rows;
    const buffer<double> out = k.template allocate<double>(rows, axes.cols + 1, column_major);
    k.for_entries(
        rows, out.cols(),
        place_sparse_rows<T>{part.rows, resident_maps.data(), zeros.data(),
                             packed_ref<const index_t>(far.data(), std::ssize(origin.far_columns), 1),
                             resident_axes.cref(), of_zeros.data(), out.ref()});
    k.copy(out.cref().middle_cols(0, axes.cols), placed.coordinates.middle_rows(part.first_row, rows));
    k.copy(out.cref().middle_cols(axes.cols, 1), placed.squares.block(part.first_row, 0, rows, 1));
  };
  sparse_parts<T, K>({k}, *x.sparse<T>(), {}).for_each(row_major, place, stage);
  derive_residuals(axes, placed);
}

}  // namespace paraxis::detail
