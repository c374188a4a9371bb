// Sorts and copies labels.

#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "paraxis/backend/cuda/sorted_sums.cuh"

namespace paraxis::detail::cuda {

rows_by_label sort_by_label(const session& gpu, const int* labels, const double* weights, index_t rows,
                            index_t clusters) {
  const buffer<int> keys = gpu.allocate<int>(rows, 1);
  const buffer<index_t> numbers = gpu.allocate<index_t>(rows, 1);
  for_each(gpu, rows, [=, keys = keys.data(), numbers = numbers.data()] __device__(index_t row) {
    const bool counts = labels[row] != no_cluster && (weights == nullptr || weights[row] > 0);
    keys[row] = counts ? labels[row] : static_cast<int>(clusters);
    numbers[row] = row;
  });

  rows_by_label sorted{gpu.allocate<int>(rows, 1), gpu.allocate<index_t>(rows, 1),
                       gpu.allocate<index_t>(clusters + 1, 1)};
  std::size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data(), sorted.labels.data(), numbers.data(),
                                          sorted.rows.data(), rows, 0,
                                          std::bit_width(static_cast<unsigned>(clusters)), gpu.stream()),
          "sort rows by label");
  };
  sort(nullptr);
  sort(gpu.allocate<char>(static_cast<index_t>(bytes), 1).data());

  for_each(gpu, clusters + 1,
           [=, keys = sorted.labels.data(), starts = sorted.starts.data()] __device__(index_t cluster) {
             index_t low = 0;
             for (index_t high = rows; low < high;) {
               const index_t middle = (low + high) / 2;
               if (keys[middle] < cluster) {
                 low = middle + 1;
               } else {
                 high = middle;
               }
             }
             starts[cluster] = low;
           });
  return sorted;
}

void kernels::copy(const matrix_ref<const int>& from, const matrix_ref<int>& to) const {
  if (to.empty()) return;
  const session& gpu = *session_;
  require_placed(from);
  require_placed(to.read_only());
  if (!from.on_device) {
    const buffer<int> arrival = gpu.allocate<int>(to.rows, to.cols, order_of(from));
    gpu.send(from, arrival.data(), gpu.stream());
    copy(arrival.cref(), to);
  } else if (to.on_device) {
    for_each_entry(gpu, to.rows, to.cols,
                   [=] __device__(index_t row, index_t col) { to(row, col) = from(row, col); });
  } else if (is_packed(from, order_of(to))) {
    gpu.receive(from.data, to);
  } else {
    const buffer<int> departure = gpu.allocate<int>(to.rows, to.cols, order_of(to));
    copy(from, departure.ref());
    gpu.receive(departure.data(), to);
  }
}

}  // namespace paraxis::detail::cuda
