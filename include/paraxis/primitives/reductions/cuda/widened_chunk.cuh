#pragma once

#include <algorithm>

#include "paraxis/primitives/reductions/cuda/write_table.cuh"

// For the kernels that cannot read a narrow table in place. They are bound by their arithmetic, so a copy of
// one chunk at a time costs them little.
namespace paraxis::detail::cuda {

/// `chunk_rows`, but few enough to be widened if the table is narrow.
template <class T>
index_t widened_chunk_rows(const session& gpu, const widening_ref<T>& table) {
  const index_t rows = chunk_rows(gpu, table);
  if (!table.is_narrow()) return rows;
  const double chunk_bytes = gpu.affordable(static_cast<double>(gpu.limits().memory_bytes) / 200);
  return std::min(rows, static_cast<index_t>(chunk_bytes / bytes_of<T>(1, table.cols)) + 1);
}

/// A resident chunk as a table of `T`: itself, unless it is narrow.
template <class T>
class widened_chunk {
 public:
  widened_chunk(const session& gpu, const mapped_table<T>& chunk) : table_(chunk) {
    if (!chunk.values.is_narrow()) return;
    copy_ = gpu.allocate<T>(chunk.rows(), chunk.cols(), chunk.values.order());
    write_resident(gpu, mapped_table<T>{chunk.values}, copy_.ref(), nullptr);
    table_.values = copy_.cref();
  }

  [[nodiscard]] const mapped_table<T>& table() const { return table_; }

 private:
  buffer<T> copy_;
  mapped_table<T> table_;
};

}  // namespace paraxis::detail::cuda
