#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "paraxis/data/pieces.hpp"
#include "paraxis/pca/results.hpp"
#include "paraxis/stats/results.hpp"
#include "paraxis/stats/tasks.hpp"

namespace paraxis::detail {

/// Places any rows on a PCA's leading axes. It works in units of the first deviation, where squares are safe.
/// `axes` is on the host, with an axis a column. A row that is not finite gets results that are not.
template <class T, table_blas_kernels<T> K>
void place_on_axes(const K& k, const matrix_ref<const T>& x, std::vector<column_map> maps,
                   const matrix_ref<const double>& axes, double first_deviation, placed_rows& placed,
                   const stage& stage = {}) {
  placed.unit = first_deviation == 0 ? 1 : std::max(power_of_two_within(first_deviation), 0x1p-1000);
  if (x.rows == 0) return;
  for (column_map& map : maps)
    map = for_any_rows({map.prescale, map.origin, map.factor / placed.unit, map.offset / placed.unit});
  const buffer<column_map> resident_maps = upload(k, maps);
  const buffer<double> resident_axes = k.template allocate<double>(axes.rows, axes.cols);
  k.copy(axes, resident_axes.ref());

  for_resident_pieces(
      k, x, x.cols + axes.cols + 2, stage, [&](index_t first, const matrix_ref<const T>& piece) {
        const mapped_table<T> centred{piece, resident_maps.data()};
        const buffer<double> out = k.template allocate<double>(piece.rows, axes.cols + 2, column_major);
        const matrix_ref<double> scores = out.ref().middle_cols(0, axes.cols);
        const matrix_ref<double> squares = out.ref().middle_cols(axes.cols, 2);
        std::ignore = table_gemm(k, centred, resident_axes.cref(), precision::full, nullptr, scores, {});
        k.for_items(piece.rows, measure_against_axes<T>{centred, resident_axes.cref(), scores, squares});
        k.copy(scores.read_only(), placed.coordinates.middle_rows(first, piece.rows));
        k.copy(squares.read_only(), placed.squares.middle_rows(first, piece.rows));
      });
}

}  // namespace paraxis::detail
