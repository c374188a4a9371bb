#pragma once

#include <algorithm>

#include "paraxis/backend/cpu/widen.hpp"
#include "paraxis/kmeans/cpu/point_distances.hpp"
#include "paraxis/primitives/reductions/cpu/panel_io.hpp"

namespace paraxis::detail::cpu {

/// Presents any table's rows as contiguous values of `T`: where they lie if it can, or else in a copy.
template <class T>
class row_reader {
 public:
  row_reader(simd_level simd, const cluster_table<T>& table) : simd_(simd), table_(table) {}

  /// The scratch memory that a row takes, in entries. A spare cache line avoids conflicts between rows.
  [[nodiscard]] index_t stride() const {
    return is_in_place() ? 0 : round_up(table_.cols(), panels<T>::width) + panels<T>::width;
  }

  /// Sets `starts` to where each row can be read.
  void read(const row_list& rows, T* scratch, const T** starts) const {
    if (is_in_place()) {
      for (index_t i = 0; i < rows.count; ++i) starts[i] = &table_.values.wide()(rows[i], 0);
      return;
    }
    const matrix_ref<T> to{scratch, rows.count, table_.cols(), stride(), 1};
    copy(rows, to);
    for (index_t i = 0; i < rows.count; ++i) {
      starts[i] = &to(i, 0);
      if (table_.lengths == nullptr) continue;
      with_simd(simd_, [&](auto isa) { divide_row(isa, &to(i, 0), to.cols, table_.lengths[rows[i]]); });
    }
  }

  /// Starts to load a row, if its values are contiguous. GCC drops a call to a function that only prefetches.
  [[gnu::always_inline]] void prefetch(index_t row) const {
    const widening_ref<T>& x = table_.values;
    const auto* start = static_cast<const char*>(x.address(row, 0));
    const index_t bytes = x.col_stride == 1 ? x.cols * x.entry_bytes() : 0;
    for (index_t byte = 0; byte < bytes; byte += cache_line) __builtin_prefetch(start + byte, 0, 2);
    if (bytes > 0) __builtin_prefetch(start + bytes - 1, 0, 2);
  }

 private:
  [[nodiscard]] bool is_in_place() const {
    return table_.values.col_stride == 1 && table_.lengths == nullptr && !table_.values.is_narrow();
  }

  void copy(const row_list& rows, const matrix_ref<T>& to) const {
    const widening_ref<T>& x = table_.values;
    if (x.col_stride == 1) {
      for (index_t i = 0; i < rows.count; ++i) {
        const T* values = widened_block(simd_, x.middle_rows(rows[i], 1), &to(i, 0)).data;
        if (!x.is_narrow()) std::copy_n(values, x.cols, &to(i, 0));
      }
    } else if (rows.chosen == nullptr) {
      load_panels(simd_, mapped_table<T>{x.middle_rows(rows.first, rows.count)},
                  panels<T>::by_rows(to.data, to.row_stride));
    } else {
      x.visit([&](const auto& stored) {
        for (index_t col = 0; col < to.cols; ++col) {
          for (index_t i = 0; i < to.rows; ++i) to(i, col) = static_cast<T>(stored(rows.chosen[i], col));
        }
      });
    }
  }

  simd_level simd_;
  cluster_table<T> table_;
};

}  // namespace paraxis::detail::cpu
