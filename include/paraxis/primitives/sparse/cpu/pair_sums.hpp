#pragma once

#include <algorithm>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/core/sparse_ref.hpp"
#include "paraxis/primitives/sparse/operands.hpp"

namespace paraxis::detail::cpu {

/// Adds each row that stores column `col` to `sums`, up to that column and times its entry there.
template <class T, class Index>
void add_rows_of_column(
    const sparse_ref<T>& rows, const Index* indices, const sparse_ref<T>& columns,
    // NOLINTNEXTLINE(readability-non-const-parameter): it is written, at a dependent index.
    const row_factors& weights, index_t col, double* sums) {
  const T* const values = rows.values;
  for (index_t entry = columns.offsets[col], last = columns.offsets[col + 1]; entry < last; ++entry) {
    const index_t ahead = rows.offsets[columns.indices[std::min(entry + 2, last - 1)]];
    __builtin_prefetch(indices + ahead);
    __builtin_prefetch(values + ahead);
    const index_t row = columns.indices[entry];
    const double scale = weights[row] * columns.values[entry];
    if (scale == 0) continue;
    for (index_t i = rows.offsets[row], end = rows.offsets[row + 1]; i < end && indices[i] <= col; ++i)
      sums[indices[i]] += scale * values[i];
  }
}

template <class T>
void add_pair_sums(const executor& cpu, const sparse_ref<T>& rows, const sparse_ref<T>& columns,
                   const double* roots, const matrix_ref<double>& out) {
  const partition groups{columns.cols, 8};
  const buffer<double> scratch = host_buffer<double>(cpu.threads, round_up(columns.cols, 8));
  cpu.for_each(groups.count(), {}, [&](index_t task, int worker) {
    const index_t group = groups.count() - 1 - task;  // The longest first.
    double* const sums = &scratch.ref()(worker, 0);
    for (index_t col = groups.first(group); col < groups.first(group) + groups.size(group); ++col) {
      const index_t length = std::min(col + 1, rows.cols);
      std::fill_n(sums, length, 0.0);
      rows.indices.visit([&](const auto* indices) {
        add_rows_of_column(rows, indices, columns, {roots, true}, col, sums);
      });
      for (index_t i = 0; i < length; ++i) out(col, i) += sums[i];
    }
  });
}

}  // namespace paraxis::detail::cpu
