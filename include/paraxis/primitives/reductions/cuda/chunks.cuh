#pragma once

#include <algorithm>
#include <cstddef>

#include "paraxis/backend/cuda/session.cuh"
#include "paraxis/core/partition.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/data/mapped_table.hpp"

// Streams host matrices of any size through device memory, in chunks.
namespace paraxis::detail::cuda {

/// How many of a matrix's rows to take at once.
template <class T>
index_t chunk_rows(const session& gpu, const widening_ref<T>& matrix) {
  const double chunk_bytes = gpu.affordable(64e6);
  if (matrix.on_device) return matrix.rows;
  return std::min(matrix.rows, static_cast<index_t>(chunk_bytes / bytes_of<T>(1, matrix.cols)) + 1);
}

/// Queues a chunk's upload, in the type and the order that it is stored in. Returns where it will be.
template <class T>
widening_ref<T> send_chunk(const session& gpu, const widening_ref<T>& chunk, void* slot) {
  return chunk.visit([&]<class Stored>(const matrix_ref<const Stored>& from) -> widening_ref<T> {
    gpu.send(from, static_cast<Stored*>(slot), gpu.upload_stream());
    return packed_ref(static_cast<Stored*>(slot), from.rows, from.cols, order_of(from), true);
  });
}

/// Calls `body(first_row, chunk)` on each `rows` rows of a table in turn, in device memory. A host table is
/// double-buffered: the next chunk's upload overlaps this one's kernels.
template <class T, class Body>
void read_chunks(const session& gpu, const mapped_table<T>& table, index_t rows, const stage& stage,
                 Body body) {
  gpu.require_placed(table.values.data, table.values.on_device);
  const partition chunks{table.rows(), rows};
  buffer<std::byte> staging;
  if (!table.values.on_device) {
    staging = gpu.allocate<std::byte>(std::min<index_t>(chunks.count(), 2),
                                      rows * table.cols() * table.values.entry_bytes());
    gpu.finish();  // The stream may still be writing the table.
  }

  for (index_t i = 0; i < chunks.count(); ++i) {
    stage.report(i, chunks.count());
    mapped_table<T> chunk = table.middle_rows(chunks.first(i), chunks.size(i));
    if (!table.values.on_device) {
      chunk.values = send_chunk(gpu, chunk.values, &staging.ref()(i % 2, 0));
      gpu.order(gpu.stream(), gpu.upload_stream());
      gpu.order(gpu.upload_stream(), gpu.stream());  // The next upload overwrites the chunk before this one.
    }
    body(chunks.first(i), chunk);
  }
  stage.report(1.0);
}

/// Calls `body(chunk, target)` on matching rows of a table and of `out`, at most `most_rows`, both in device
/// memory.
template <class T, class U, class Body>
void map_chunks(const session& gpu, const mapped_table<T>& table, const matrix_ref<U>& out, index_t most_rows,
                const stage& stage, Body body) {
  if (out.empty()) return;
  gpu.require_placed(out.data, out.on_device);
  const index_t rows = std::min(most_rows, chunk_rows<U>(gpu, out));
  const buffer<U> staging = out.on_device ? buffer<U>() : gpu.allocate<U>(rows, out.cols);
  read_chunks(gpu, table, rows, stage, [&](index_t first, const mapped_table<T>& chunk) {
    const matrix_ref<U> target = out.middle_rows(first, chunk.rows());
    if (out.on_device) return body(chunk, target);
    body(chunk, packed_ref(staging.data(), target.rows, target.cols, order_of(target), true));
    gpu.receive(staging.data(), target);
  });
}

}  // namespace paraxis::detail::cuda
