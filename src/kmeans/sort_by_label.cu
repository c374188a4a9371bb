// Sorts rows by their labels.

#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "paraxis/kmeans/cuda/sorted_sums.cuh"

namespace paraxis::detail::cuda {

namespace {

struct sort_job {
  const int* labels;
  const double* weights;
  index_t rows;
  int clusters;
  int* sorted_labels;
  index_t* sorted_rows;
  index_t* starts;

  [[nodiscard]] __device__ int key(index_t row) const {
    const bool counts = labels[row] != no_cluster && (weights == nullptr || weights[row] > 0);
    return counts ? labels[row] : clusters;
  }
};

constexpr int counting_warps = 32;
constexpr int most_block_labels = 256;
constexpr int mask_words = 4;  ///< A thread has a bit for each row that it reads.
constexpr int most_counted_rows = counting_warps * warp_size * mask_words * 32;

/// A counting sort in one launch, for a batch of unweighted rows. Each block reads all the labels, and places
/// those in its own range. Each warp takes a run of rows.
__global__ void __launch_bounds__(counting_warps* warp_size)
    counting_sort_kernel(sort_job job, unsigned range) {
  __shared__ int places[counting_warps][most_block_labels];
  __shared__ int sizes[most_block_labels];
  const unsigned lowest = blockIdx.x * range;
  const int rows = static_cast<int>(job.rows);
  const int run = static_cast<int>(round_up(ceil_div(rows, counting_warps), warp_size));
  const int end = min((warp_index() + 1) * run, rows);
  const int first_row = warp_index() * run + lane_index();
  const auto* labels = reinterpret_cast<const unsigned*>(job.labels);  // `no_cluster` is then above all.
  int* own = places[warp_index()];

  unsigned are_ours[mask_words] = {};
  int below = 0;
#pragma unroll
  for (int word = 0; word < mask_words; ++word) {
    if (word * 32 * warp_size >= run) break;
#pragma unroll
    for (int bit = 0; bit < 32; ++bit) {
      const int row = first_row + (word * 32 + bit) * warp_size;
      const unsigned label = row < end ? __ldg(labels + row) : ~0U;
      below += label < lowest ? 1 : 0;
      are_ours[word] |= label - lowest < range ? 1U << bit : 0;
    }
  }
  const auto row_at = [&](int word, unsigned bits) {
    return first_row + (word * 32 + __ffs(static_cast<int>(bits)) - 1) * warp_size;
  };

  for (unsigned key = lane_index(); key < range; key += warp_size) own[key] = 0;
  __syncwarp();
#pragma unroll
  for (int word = 0; word < mask_words; ++word) {
    for (unsigned left = are_ours[word]; left != 0; left &= left - 1)
      atomicAdd(own + (__ldg(labels + row_at(word, left)) - lowest), 1);
  }
  int start = team_sum(block_team{}, below);

  const unsigned key = threadIdx.x;
  if (key < range) {
    int size = 0;
    for (const auto& counts : places) size += counts[key];
    sizes[key] = size;
  }
  __syncthreads();
  if (key < range) {
    for (unsigned lower = 0; lower < key; ++lower) start += sizes[lower];
    if (lowest + key <= static_cast<unsigned>(job.clusters)) job.starts[lowest + key] = start;
    for (auto& counts : places) {
      const int count = counts[key];
      counts[key] = start;
      start += count;
    }
  }
  __syncthreads();

#pragma unroll
  for (int word = 0; word < mask_words; ++word) {
    const unsigned any = warp_team().reduce(are_ours[word], [](unsigned a, unsigned b) { return a | b; });
    for (unsigned left = any; left != 0; left &= left - 1) {
      const bool is_ours = (are_ours[word] & left & -left) != 0;
      const unsigned lanes = __ballot_sync(whole_warp, is_ours);
      if (!is_ours) continue;
      const int row = row_at(word, left);
      const unsigned label = __ldg(labels + row);
      const unsigned alike = __match_any_sync(lanes, label);
      const int before = __popc(alike & ((1U << lane_index()) - 1));
      const int first = before == 0 ? atomicAdd(own + (label - lowest), __popc(alike)) : 0;
      const int place = __shfl_sync(alike, first, __ffs(static_cast<int>(alike)) - 1) + before;
      job.sorted_labels[place] = static_cast<int>(label);
      job.sorted_rows[place] = row;
    }
  }
}

void radix_sort(const session& gpu, const sort_job& job) {
  const buffer<int> keys = gpu.allocate<int>(job.rows, 1);
  const buffer<index_t> numbers = gpu.allocate<index_t>(job.rows, 1);
  for_each(gpu, job.rows, [=, keys = keys.data(), numbers = numbers.data()] __device__(index_t row) {
    keys[row] = job.key(row);
    numbers[row] = row;
  });

  std::size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data(), job.sorted_labels, numbers.data(),
                                          job.sorted_rows, job.rows, 0,
                                          std::bit_width(static_cast<unsigned>(job.clusters)), gpu.stream()),
          "sort rows by label");
  };
  cudaGetLastError();  // CUB would report the program's last error, such as a failed cudaMalloc, as its own.
  sort(nullptr);
  sort(gpu.allocate<char>(static_cast<index_t>(bytes), 1).data());

  for_each(gpu, job.clusters + 1, [=] __device__(index_t cluster) {
    index_t low = 0;
    for (index_t high = job.rows; low < high;) {
      const index_t middle = (low + high) / 2;
      if (job.sorted_labels[middle] < cluster) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    job.starts[cluster] = low;
  });
}

}  // namespace

rows_by_label sort_by_label(const session& gpu, const int* labels, const double* weights, index_t rows,
                            index_t clusters) {
  rows_by_label sorted{gpu.allocate<int>(rows, 1), gpu.allocate<index_t>(rows, 1),
                       gpu.allocate<index_t>(clusters + 1, 1)};
  const sort_job job{labels,
                     weights,
                     rows,
                     static_cast<int>(clusters),
                     sorted.labels.data(),
                     sorted.rows.data(),
                     sorted.starts.data()};
  // The radix sort takes a dozen launches, which only many rows repay.
  const index_t range = ceil_div(clusters + 1, gpu.limits().multiprocessors);
  if (weights == nullptr && rows <= most_counted_rows && range <= most_block_labels) {
    launch(gpu, counting_sort_kernel, {ceil_div(clusters + 1, range), counting_warps * warp_size}, job,
           static_cast<unsigned>(range));
  } else {
    radix_sort(gpu, job);
  }
  return sorted;
}

}  // namespace paraxis::detail::cuda
