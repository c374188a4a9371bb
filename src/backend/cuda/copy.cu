// Copies between the host and the GPU, and between storage orders.

#include <concepts>
#include <cstdint>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/primitives/reductions/cuda/write_table.cuh"

namespace paraxis::detail::cuda {
namespace {

template <class T>
void copy_bits(const session& gpu, matrix_ref<const T> from, matrix_ref<T> to) {
  if (to.empty()) return;
  gpu.require_placed(from.data, from.on_device);
  gpu.require_placed(to.data, to.on_device);
  if (!from.on_device && to.on_device && is_packed(to, order_of(from))) {
    gpu.send(from, to.data, gpu.stream());
  } else if (!from.on_device) {
    const buffer<T> staging = gpu.allocate<T>(to.rows, to.cols, order_of(from));
    gpu.send(from, staging.data(), gpu.stream());
    copy_bits(gpu, staging.cref(), to);
  } else if (to.on_device) {
    for_each_entry(gpu, to.rows, to.cols,
                   [=] __device__(index_t row, index_t col) { to(row, col) = from(row, col); });
  } else if (is_packed(from, order_of(to))) {
    gpu.receive(from.data, to);
  } else {
    const buffer<T> staging = gpu.allocate<T>(to.rows, to.cols, order_of(to));
    copy_bits(gpu, from, staging.ref());
    gpu.receive(staging.data(), to);
  }
}

template <class T>
void copy_reals(const session& gpu, const matrix_ref<const T>& from, const matrix_ref<T>& to) {
  if (to.empty()) return;
  gpu.require_placed(from.data, from.on_device);
  gpu.require_placed(to.data, to.on_device);
  if (!from.on_device && to.on_device && is_packed(to, order_of(from))) {
    gpu.send(from, to.data, gpu.stream());
  } else if (from.on_device && !to.on_device && is_packed(from, order_of(to))) {
    gpu.receive(from.data, to);
  } else {
    map_chunks(gpu, unmapped(from), to, chunk_rows<T>(gpu, from), {},
               [&](const mapped_table<T>& chunk, const matrix_ref<T>& target) {
                 write_resident(gpu, chunk, target, nullptr);
               });
  }
}

}  // namespace

template <class T>
void executor::copy(const matrix_ref<const T>& from, const matrix_ref<T>& to) const {
  if constexpr (std::floating_point<T>) {
    copy_reals(gpu(), from, to);
  } else {
    copy_bits(gpu(), from, to);
  }
}

template void executor::copy(const matrix_ref<const float>&, const matrix_ref<float>&) const;
template void executor::copy(const matrix_ref<const double>&, const matrix_ref<double>&) const;
template void executor::copy(const matrix_ref<const int>&, const matrix_ref<int>&) const;
template void executor::copy(const matrix_ref<const std::uint8_t>&, const matrix_ref<std::uint8_t>&) const;
template void executor::copy(const matrix_ref<const std::int8_t>&, const matrix_ref<std::int8_t>&) const;
template void executor::copy(const matrix_ref<const float16>&, const matrix_ref<float16>&) const;
template void executor::copy(const matrix_ref<const bfloat16>&, const matrix_ref<bfloat16>&) const;

}  // namespace paraxis::detail::cuda
