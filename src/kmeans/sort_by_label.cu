// Sorts rows by their labels.

#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "paraxis/kmeans/cuda/sorted_sums.cuh"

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
  cudaGetLastError();  // CUB would report the program's last error, such as a failed cudaMalloc, as its own.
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

}  // namespace paraxis::detail::cuda
