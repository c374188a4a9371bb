// Copies between pageable host memory and the GPU. The driver does that on one thread, at a fraction of the
// bus's speed, so here several threads fill pinned staging slots while earlier ones are in flight.

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda/session.cuh"
#include "paraxis/core/narrow_scalar.hpp"
#include "paraxis/core/resources.hpp"
#include "workspace.hpp"

namespace paraxis::detail::cuda {
namespace {

constexpr std::size_t small_bytes = 1U << 19U;

cpu::executor copying_threads() {
  constexpr int enough = 12;
  return {.threads = std::min(default_threads(), enough)};
}

template <class T>
std::size_t size_of(const matrix_ref<T>& matrix) {
  return matrix.rows * matrix.cols * sizeof(T);
}

template <class T>
bool driver_copies_well(const matrix_ref<T>& host) {
  if (!is_packed(host, row_major)) return false;
  if (size_of(host) <= small_bytes) return true;
  cudaPointerAttributes place{};
  check(cudaPointerGetAttributes(&place, host.data), "locate a matrix");
  return place.type == cudaMemoryTypeHost;
}

/// Calls `body(piece, offset)` on pieces that each fit a slot and are contiguous once the rows are packed.
template <class T, class Body>
void for_each_piece(const matrix_ref<T>& host, Body body) {
  constexpr index_t capacity = staging_slot::bytes / sizeof(T);
  const partition parts{host.cols, std::min(host.cols, capacity)};
  const partition bands{host.rows, capacity / parts.piece};
  for (index_t band = 0; band < bands.count(); ++band) {
    for (index_t part = 0; part < parts.count(); ++part) {
      body(host.block(bands.first(band), parts.first(part), bands.size(band), parts.size(part)),
           bands.first(band) * host.cols + parts.first(part));
    }
  }
}

}  // namespace

/// Staged, since CUDA does not promise to have read pageable memory when an asynchronous copy returns.
void session::send_bytes(const void* from, void* to, std::size_t bytes, cudaStream_t on) const {
  if (bytes == 0) return;
  void* const staged = std::memcpy(workspace_->small_staging(bytes, stream()), from, bytes);
  check(cudaMemcpyAsync(to, staged, bytes, cudaMemcpyHostToDevice, on), "copy to the GPU");
}

template <class T>
void session::send(matrix_ref<const T> from, T* to, cudaStream_t on) const {
  if (!from.is_row_major()) from = from.transposed();
  const auto queue = [&](const void* source, T* target, std::size_t bytes) {
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyHostToDevice, on), "copy to the GPU");
  };
  if (is_packed(from, row_major) && size_of(from) <= small_bytes)
    return send_bytes(from.data, to, size_of(from), on);
  if (driver_copies_well(from)) return queue(from.data, to, size_of(from));

  const cpu::executor threads = copying_threads();
  const auto send_piece = [&](const matrix_ref<const T>& piece, index_t offset) {
    const staging_slot slot = workspace_->next_slot();
    threads.copy(piece, packed_ref(static_cast<T*>(slot.memory), piece.rows, piece.cols));
    queue(slot.memory, to + offset, size_of(piece));
    check(cudaEventRecord(slot.done, on), "copy to the GPU");
  };
  try {
    for_each_piece(from, send_piece);
  } catch (...) {
    cudaStreamSynchronize(on);  // `to` is about to be freed, perhaps in the order of another stream.
    throw;
  }
}

template <class T>
void session::receive(const T* from, matrix_ref<T> to) const {
  if (!to.is_row_major()) to = to.transposed();
  const auto queue = [&](const T* source, void* target, std::size_t bytes) {
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToHost, stream()), "copy from the GPU");
  };
  if (driver_copies_well(to)) {
    queue(from, to.data, size_of(to));
    return finish();
  }

  const cpu::executor threads = copying_threads();
  staging_slot arriving;
  matrix_ref<T> destination;
  const auto deliver = [&] {
    if (destination.empty()) return;
    check(cudaEventSynchronize(arriving.done), "copy from the GPU");
    threads.copy(packed_ref(static_cast<const T*>(arriving.memory), destination.rows, destination.cols),
                 destination);
  };
  for_each_piece(to, [&](const matrix_ref<T>& piece, index_t offset) {
    const staging_slot slot = workspace_->next_slot();
    queue(from + offset, slot.memory, size_of(piece));
    check(cudaEventRecord(slot.done, stream()), "copy from the GPU");
    deliver();
    arriving = slot;
    destination = piece;
  });
  deliver();
}

template void session::send(matrix_ref<const float>, float*, cudaStream_t) const;
template void session::send(matrix_ref<const double>, double*, cudaStream_t) const;
template void session::send(matrix_ref<const int>, int*, cudaStream_t) const;
template void session::send(matrix_ref<const std::uint8_t>, std::uint8_t*, cudaStream_t) const;
template void session::send(matrix_ref<const std::int8_t>, std::int8_t*, cudaStream_t) const;
template void session::send(matrix_ref<const float16>, float16*, cudaStream_t) const;
template void session::send(matrix_ref<const bfloat16>, bfloat16*, cudaStream_t) const;
template void session::receive(const float*, matrix_ref<float>) const;
template void session::receive(const double*, matrix_ref<double>) const;
template void session::receive(const int*, matrix_ref<int>) const;
template void session::receive(const std::uint8_t*, matrix_ref<std::uint8_t>) const;
template void session::receive(const std::int8_t*, matrix_ref<std::int8_t>) const;
template void session::receive(const float16*, matrix_ref<float16>) const;
template void session::receive(const bfloat16*, matrix_ref<bfloat16>) const;

}  // namespace paraxis::detail::cuda
