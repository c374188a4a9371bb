#pragma once

#include <algorithm>

#include "paraxis/primitives/reductions/cuda/chunks.cuh"
#include "paraxis/backend/cuda/launch.cuh"

namespace paraxis::detail::cuda {

/// Stores a resident table as it reads. Sets `*non_finite`, if given, where a result is not finite.
template <class T, class U>
void write_resident(const session& gpu, mapped_table<T> table, matrix_ref<U> out, int* non_finite) {
  if (!out.is_row_major()) {
    table = table.transposed();
    out = out.transposed();
  }
  // A transposition goes down narrow bands, so that neighbouring warps share the cache lines that they read.
  const index_t band = table.values.is_row_major() ? out.cols : std::min<index_t>(out.cols, warp_size);
  for_each_entry(gpu, ceil_div(out.cols, band) * out.rows, band, [=] __device__(index_t line, index_t place) {
    const index_t row = line % out.rows;
    const index_t col = line / out.rows * band + place;
    if (col >= out.cols) return;
    const auto value = static_cast<U>(table(row, col));
    out(row, col) = value;
    if (non_finite != nullptr && !isfinite(value)) *non_finite = 1;
  });
}

template <class T, class U>
bool kernels::write_table(const mapped_table<T>& table, const matrix_ref<U>& out, const stage& stage) const {
  const buffer<int> non_finite = session_->write(0);
  map_chunks(*session_, table, out, stage, [&](const mapped_table<T>& chunk, const matrix_ref<U>& target) {
    write_resident(*session_, chunk, target, non_finite.data());
  });
  return session_->read(non_finite).front() == 0;
}

template <class T>
void kernels::copy(const matrix_ref<const T>& from, const matrix_ref<T>& to) const {
  if (to.empty()) return;
  const session& gpu = *session_;
  gpu.require_placed(from.data, from.on_device);
  gpu.require_placed(to.data, to.on_device);
  if (!from.on_device && to.on_device && is_packed(to, order_of(from))) {
    gpu.send(from, to.data, gpu.stream());
  } else if (from.on_device && !to.on_device && is_packed(from, order_of(to))) {
    gpu.receive(from.data, to);
  } else {
    map_chunks(gpu, unmapped(from), to, {}, [&](const mapped_table<T>& chunk, const matrix_ref<T>& target) {
      write_resident(gpu, chunk, target, nullptr);
    });
  }
}

}  // namespace paraxis::detail::cuda
