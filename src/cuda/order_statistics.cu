// Exact order statistics by radix selection: each pass counts the next byte of the values that still match.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/core/partition.hpp"

namespace paraxis::detail::cuda {
namespace {

using counter = unsigned long long;  // What CUDA's atomics take.

constexpr int digit_bits = 8;
constexpr int digits = 1 << digit_bits;
constexpr int ranks_at_once = 8;
constexpr int bins = ranks_at_once * digits;

/// A number's bits, changed so that they sort as the number does.
template <class T>
struct sort_key {
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr bits sign = bits{1} << (8 * sizeof(T) - 1);

  __device__ static bits of(T value) {
    bits raw = 0;
    memcpy(&raw, &value, sizeof(T));
    return (raw & sign) != 0 ? ~raw : raw | sign;
  }

  static T value(bits key) { return std::bit_cast<T>((key & sign) != 0 ? key ^ sign : ~key); }
};

/// One column's search. Ranks whose leading digits agree share the first one's histogram.
struct search {
  std::uint64_t leading[ranks_at_once];
  counter rank[ranks_at_once];  ///< Among the values with those digits.
};

/// `Count` is 32 bits wide for rows without weights, since shared memory adds those in one step.
template <class T, class Count>
__global__ void __launch_bounds__(block_threads)
    count_digits(matrix_ref<const T> x, const index_t* places, partition segments, const search* searches,
                 int shift, counter* histograms) {
  using bits = typename sort_key<T>::bits;
  __shared__ Count counts[bins];
  const index_t col = blockIdx.x / segments.count();
  const index_t segment = blockIdx.x % segments.count();
  bits leading[ranks_at_once];
#pragma unroll
  for (int i = 0; i < ranks_at_once; ++i) leading[i] = static_cast<bits>(searches[col].leading[i]);
  for (unsigned bin = threadIdx.x; bin < bins; bin += block_threads) counts[bin] = 0;
  __syncthreads();

  const index_t end = segments.first(segment) + segments.size(segment);
#pragma unroll 4
  for (index_t row = segments.first(segment) + threadIdx.x; row < end; row += block_threads) {
    const bits key = sort_key<T>::of(x(row, col)) >> shift;
    int owner = -1;
#pragma unroll
    for (int i = ranks_at_once - 1; i >= 0; --i) owner = key >> digit_bits == leading[i] ? i : owner;
    if (owner >= 0)
      atomicAdd(&counts[owner * digits + key % digits], static_cast<Count>(places ? places[row] : 1));
  }
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < bins; bin += block_threads) {
    if (counts[bin] != 0) atomicAdd(&histograms[col * bins + bin], counter{counts[bin]});
  }
}

void take_digit(const session& gpu, index_t cols, const counter* histograms, const search* before,
                search* after) {
  for_each_entry(gpu, cols, ranks_at_once, [=] __device__(index_t col, index_t i) {
    int owner = 0;
    while (before[col].leading[owner] != before[col].leading[i]) ++owner;
    const counter* counts = histograms + col * bins + owner * digits;
    counter rank = before[col].rank[i];
    int digit = 0;
    for (; digit < digits - 1 && rank >= counts[digit]; ++digit) rank -= counts[digit];
    after[col].leading[i] = before[col].leading[i] << digit_bits | digit;
    after[col].rank[i] = rank;
  });
}

/// `x` is on the device, by columns.
template <class T>
std::vector<search> select(const session& gpu, const matrix_ref<const T>& x, const index_t* places,
                           const search start) {
  buffer<search> before = gpu.allocate<search>(x.cols, 1);
  buffer<search> after = gpu.allocate<search>(x.cols, 1);
  search* const searches = before.data();
  for_each(gpu, x.cols, [=] __device__(index_t col) { searches[col] = start; });
  const buffer<counter> histograms = gpu.allocate<counter>(x.cols, bins);
  const partition segments{x.rows, 1 << 16};
  for (int shift = 8 * sizeof(T) - digit_bits; shift >= 0; shift -= digit_bits) {
    check(cudaMemsetAsync(histograms.data(), 0, x.cols * bins * sizeof(counter), gpu.stream()),
          "clear memory");
    launch(gpu, places ? count_digits<T, counter> : count_digits<T, unsigned>, {x.cols * segments.count()}, x,
           places, segments, before.data(), shift, histograms.data());
    take_digit(gpu, x.cols, histograms.data(), before.data(), after.data());
    std::swap(before, after);
  }
  return gpu.read(before);
}

}  // namespace

template <class T>
std::vector<double> kernels::order_statistics(const matrix_ref<const T>& x, const rank_query& query,
                                              const stage& stage) const {
  const session& gpu = *session_;
  require_placed(x);
  const index_t wanted = std::ssize(query.ranks);
  const double room = static_cast<double>(gpu.limits().memory_bytes) / 16;
  const auto affordable = static_cast<index_t>(room / (bytes_of<T>(x.rows, 1) + bytes_of<counter>(bins, 1)));
  const partition tiles{x.cols, std::clamp<index_t>(affordable, 1, x.cols)};
  const bool in_place = x.on_device && x.row_stride == 1;
  const buffer<T> by_columns = in_place ? buffer<T>() : allocate<T>(x.rows, tiles.piece, column_major);

  std::vector<double> found(x.cols * wanted);
  for (index_t tile = 0; tile < tiles.count(); ++tile) {
    stage.report(tile, tiles.count());
    matrix_ref<const T> columns = x.middle_cols(tiles.first(tile), tiles.size(tile));
    if (!in_place) {
      copy(columns, by_columns.ref().middle_cols(0, columns.cols));
      columns = by_columns.cref().middle_cols(0, columns.cols);
    }
    for (index_t first = 0; first < wanted; first += ranks_at_once) {
      search start{};
      for (index_t i = 0; i < ranks_at_once; ++i)
        start.rank[i] = query.ranks[std::min(first + i, wanted - 1)];
      const std::vector<search> done = select(gpu, columns, query.places, start);
      for (index_t col = 0; col < columns.cols; ++col) {
        for (index_t i = first; i < std::min(first + ranks_at_once, wanted); ++i) {
          const auto key = static_cast<typename sort_key<T>::bits>(done[col].leading[i - first]);
          found[(tiles.first(tile) + col) * wanted + i] = sort_key<T>::value(key);
        }
      }
    }
  }
  stage.report(1.0);
  return found;
}

template std::vector<double> kernels::order_statistics(const matrix_ref<const float>&, const rank_query&,
                                                       const stage&) const;
template std::vector<double> kernels::order_statistics(const matrix_ref<const double>&, const rank_query&,
                                                       const stage&) const;

}  // namespace paraxis::detail::cuda
