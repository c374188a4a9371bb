#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "paraxis/core/memory.hpp"
#include "paraxis/io/shared_sparse.hpp"

namespace paraxis::detail {

/// A matrix in compressed rows (CSR), which grows row by row. Readers check the indices that they put in.
template <class T>
struct compressed_rows {
  index_t cols = 0;
  std::vector<index_t> offsets{0};
  std::vector<std::int32_t> indices{};
  std::vector<T> values{};

  [[nodiscard]] index_t rows() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] index_t entries() const { return std::ssize(values); }

  void resize(index_t entries) {
    with_host_memory(bytes_of<T>(entries, 1) + bytes_of<std::int32_t>(entries, 1), [&] {
      indices.resize(entries);
      values.resize(entries);
    });
  }

  /// Leaves out a zero, unless it has a sign to keep.
  void push_back(index_t col, T value) {
    if (value == 0 && !std::signbit(value)) return;
    indices.push_back(static_cast<std::int32_t>(col));
    values.push_back(value);
  }

  void end_row() { offsets.push_back(entries()); }

  /// Sorts each row by column, and adds up the entries of one cell in the order that they came.
  void sort_and_sum() {
    std::vector<std::pair<std::int32_t, T>> line;
    index_t kept = 0;
    for (index_t row = 0; row < rows(); ++row) {
      const index_t first = std::exchange(offsets[row], kept);
      const std::span<const std::int32_t> columns(indices.data() + first, offsets[row + 1] - first);
      if (first == kept &&
          std::adjacent_find(columns.begin(), columns.end(), std::greater_equal()) == columns.end()) {
        kept = offsets[row + 1];
        continue;
      }
      line.clear();
      for (index_t i = first; i < offsets[row + 1]; ++i) line.emplace_back(indices[i], values[i]);
      std::ranges::stable_sort(line, {}, &std::pair<std::int32_t, T>::first);
      for (auto entry = line.begin(); entry != line.end(); ++kept) {
        indices[kept] = entry->first;
        double sum = entry->second;
        while (++entry != line.end() && entry->first == indices[kept]) sum += entry->second;
        values[kept] = static_cast<T>(sum);
      }
    }
    offsets.back() = kept;
    resize(kept);
  }
};

/// From entries in any order. `for_each(use)` calls `use(row, col, value)` for each, and is called twice.
template <class T, class ForEach>
compressed_rows<T> compress_entries(index_t rows, index_t cols, ForEach for_each) {
  compressed_rows<T> matrix{cols, std::vector<index_t>(rows + 2)};
  std::vector<index_t>& offsets = matrix.offsets;
  for_each([&](index_t row, index_t /*col*/, T /*value*/) { ++offsets[row + 2]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  matrix.resize(offsets.back());
  // Each row's cursor ends where the next row starts.
  for_each([&](index_t row, index_t col, T value) {
    const index_t place = offsets[row + 1]++;
    matrix.indices[place] = static_cast<std::int32_t>(col);
    matrix.values[place] = value;
  });
  offsets.pop_back();
  return matrix;
}

template <class T>
io::shared_sparse<T> share_sparse(compressed_rows<T> matrix) {
  matrix.sort_and_sum();
  const auto kept = std::make_shared<const compressed_rows<T>>(std::move(matrix));
  const auto view = host_csr(kept->values.data(), kept->indices.data(), kept->offsets.data(), kept->rows(),
                             kept->cols, kept->entries());
  return {view.sharing(kept), kept->values, kept->indices, kept->offsets};
}

template <class T>
io::shared_sparse<T> transposed(const io::shared_sparse<T>& matrix) {
  return share_sparse(compress_entries<T>(matrix.view.cols(), matrix.view.rows(), [&](auto use) {
    matrix.for_each([&](index_t row, index_t col, T value) { use(col, row, value); });
  }));
}

}  // namespace paraxis::detail
