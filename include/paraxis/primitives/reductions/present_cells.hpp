#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/core/partition.hpp"
#include "paraxis/primitives/reductions/centred_pass.hpp"
#include "paraxis/primitives/reductions/missing_tasks.hpp"

// The cells of a table that are not NaN.
namespace paraxis::detail {

template <class T>
struct present_cells {
  buffer<T> values;
  weighting weights;
};

/// The cells that a resident column has, in rows of positive weight. `col` is its number.
template <class T, any_executor K>
present_cells<T> present_cells_of(const K& k, const matrix_ref<const T>& x, index_t col,
                                  const weighting& weights) {
  const partition runs{x.rows, 256};
  const buffer<present_count> counts = k.template allocate<present_count>(runs.count(), 1);
  gather_present<T> gather{x, weights.roots.data(), runs, counts.data()};
  k.for_items(runs.count(), gather);
  std::vector<index_t> starts{0};
  for (const present_count& run : fetch(k, counts)) {
    if (run.first_infinite >= 0) throw non_finite_value(run.first_infinite, col);
    starts.push_back(starts.back() + run.cells);
  }

  const index_t cells = starts.back();
  if (cells == 0) return {};
  present_cells<T> found{k.template allocate<T>(cells, 1), {static_cast<double>(cells), 1, {cells, 0}}};
  if (gather.roots != nullptr) found.weights.roots = k.template allocate<double>(cells, 1);
  const buffer<index_t> resident_starts = upload(k, starts);
  gather.starts = resident_starts.data();
  gather.values = found.values.data();
  gather.kept_roots = found.weights.roots.data();
  k.for_items(runs.count(), gather);
  if (gather.roots != nullptr) {
    found.weights.scale = weights.scale;
    found.weights.total =
        total_columns(k, unmapped(found.weights.roots.cref()), {}).front().squares / weights.scale;
  }
  return found;
}

/// Calls `use(first_column, values, weights)` on parts of a resident table that have no gaps: each run of
/// complete columns, and the cells of each other column, which may be none.
template <class T, any_executor K, class Use>
void for_present_cells(const K& k, const matrix_ref<const T>& x, const weighting& weights, Use use) {
  const std::vector<column_total> totals =
      total_columns(k, mapped_table<T>{x, nullptr, weights.roots.data()}, {});
  const auto may_have_gaps = [](const column_total& total) { return !is_finite(total.sum); };
  // A column of a row-major table would cost a pass over all of it, so a cache line of them is copied at
  // once.
  const index_t width = x.row_stride == 1 ? 0 : std::min<index_t>(64 / sizeof(T), x.cols / 4);
  buffer<T> band;
  index_t band_start = -width;
  const auto column = [&](index_t col) {
    if (width < 2) return x.middle_cols(col, 1);
    if (col >= band_start + width) {
      if (band.data() == nullptr) band = k.template allocate<T>(x.rows, width, column_major);
      band_start = std::min(col, x.cols - width);
      k.copy(x.middle_cols(band_start, width), band.ref());
    }
    return band.cref().middle_cols(col - band_start, 1);
  };
  for (index_t first = 0; first < x.cols;) {
    const index_t end = std::find_if(totals.begin() + first, totals.end(), may_have_gaps) - totals.begin();
    if (end > first) use(first, x.middle_cols(first, end - first), weights);
    if (end == x.cols) return;
    const present_cells<T> cells = present_cells_of(k, column(end), end, weights);
    use(end, packed_ref<const T>(cells.values.data(), cells.values.rows(), 1, column_major, K::on_device),
        cells.weights);
    first = end + 1;
  }
}

/// Writes a resident table to `out`, wherever that lies, with `fillings` in its gaps.
template <class T, any_executor K>
void write_filled(const K& k, const matrix_ref<const T>& x, const std::vector<double>& fillings,
                  const matrix_ref<T>& out) {
  const bool is_staged = out.on_device != K::on_device;
  const buffer<T> staged = is_staged ? k.template allocate<T>(x.rows, x.cols, column_major) : buffer<T>();
  k.for_entries(x.rows, x.cols, fill_gaps<T>{x, upload(k, fillings).data(), is_staged ? staged.ref() : out});
  if (is_staged) k.copy(staged.cref(), out);
}

}  // namespace paraxis::detail
