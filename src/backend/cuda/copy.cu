// Copies labels and 8-bit pixels.

#include <cstdint>

#include "paraxis/backend/cuda/launch.cuh"

namespace paraxis::detail::cuda {
namespace {

template <class T>
void copy_integers(const session& gpu, matrix_ref<const T> from, matrix_ref<T> to) {
  if (to.empty()) return;
  gpu.require_placed(from.data, from.on_device);
  gpu.require_placed(to.data, to.on_device);
  if (!from.on_device && to.on_device && is_packed(to, order_of(from))) {
    gpu.send(from, to.data, gpu.stream());
  } else if (!from.on_device) {
    const buffer<T> arrival = gpu.allocate<T>(to.rows, to.cols, order_of(from));
    gpu.send(from, arrival.data(), gpu.stream());
    copy_integers(gpu, arrival.cref(), to);
  } else if (to.on_device) {
    for_each_entry(gpu, to.rows, to.cols,
                   [=] __device__(index_t row, index_t col) { to(row, col) = from(row, col); });
  } else if (is_packed(from, order_of(to))) {
    gpu.receive(from.data, to);
  } else {
    const buffer<T> departure = gpu.allocate<T>(to.rows, to.cols, order_of(to));
    copy_integers(gpu, from, departure.ref());
    gpu.receive(departure.data(), to);
  }
}

}  // namespace

void kernels::copy(const matrix_ref<const int>& from, const matrix_ref<int>& to) const {
  copy_integers(*session_, from, to);
}

void kernels::copy(const matrix_ref<const std::uint8_t>& from, const matrix_ref<std::uint8_t>& to) const {
  copy_integers(*session_, from, to);
}

}  // namespace paraxis::detail::cuda
