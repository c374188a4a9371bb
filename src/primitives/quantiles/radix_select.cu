// Exact order statistics by radix selection.

#include <algorithm>
#include <utility>
#include <vector>

#include "instantiate.hpp"
#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/core/partition.hpp"
#include "paraxis/primitives/quantiles/kernels.hpp"

namespace paraxis::detail::cuda {
namespace {

using counter = digit_count;
using search = digit_search;

constexpr int digit_bits = search::digit_bits;
constexpr int digits = search::digits;
constexpr int ranks_at_once = search::ranks;
constexpr int bins = search::bins;

/// `Count` is 32 bits wide for rows without weights, since 32-bit shared-memory atomics are native.
template <class T, class Count>
__global__ void __launch_bounds__(block_threads)
    count_kernel(matrix_ref<const T> x, const index_t* places, partition segments, const search* searches,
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
    before[col].take_digit(histograms + col * bins, static_cast<int>(i), after[col]);
  });
}

/// `x` is on the device, by columns.
template <class T>
void count(const session& gpu, const matrix_ref<const T>& x, const index_t* places, const search* searches,
           int shift, counter* histograms) {
  const partition segments{x.rows, 1 << 16};
  check(cudaMemsetAsync(histograms, 0, x.cols * bins * sizeof(counter), gpu.stream()), "clear memory");
  launch(gpu, places ? count_kernel<T, counter> : count_kernel<T, unsigned>, {x.cols * segments.count()}, x,
         places, segments, searches, shift, histograms);
}

/// Calls `use(first_col, columns)` on column-major tiles of as many columns as fit the device.
template <class T, class Use>
void for_column_tiles(const executor& k, const session& gpu, const matrix_ref<const T>& x, const stage& stage,
                      Use use) {
  k.require_placed(x);
  constexpr double small_bytes = 32e6;  // cudaMemGetInfo would slow a small call down.
  double budget = static_cast<double>(gpu.limits().memory_bytes) / 16;
  if (bytes_of<T>(x.rows + 2 * bins, x.cols) > small_bytes) budget = std::min(budget, k.spare_bytes() / 2);
  const auto affordable =
      static_cast<index_t>(budget / (bytes_of<T>(x.rows, 1) + bytes_of<counter>(bins, 1)));
  const partition tiles{x.cols, std::clamp<index_t>(affordable, 1, x.cols)};
  const bool in_place = x.on_device && x.row_stride == 1;
  const buffer<T> by_columns = in_place ? buffer<T>() : k.allocate<T>(x.rows, tiles.piece, column_major);
  for (index_t tile = 0; tile < tiles.count(); ++tile) {
    stage.report(tile, tiles.count());
    matrix_ref<const T> columns = x.middle_cols(tiles.first(tile), tiles.size(tile));
    if (!in_place) {
      k.copy(columns, by_columns.ref().middle_cols(0, columns.cols));
      columns = by_columns.cref().middle_cols(0, columns.cols);
    }
    use(tiles.first(tile), columns);
  }
  stage.report(1.0);
}

template <class T>
std::vector<search> select(const session& gpu, const matrix_ref<const T>& x, const index_t* places,
                           const search start) {
  buffer<search> before = gpu.allocate<search>(x.cols, 1);
  buffer<search> after = gpu.allocate<search>(x.cols, 1);
  search* const searches = before.data();
  for_each(gpu, x.cols, [=] __device__(index_t col) { searches[col] = start; });
  const buffer<counter> histograms = gpu.allocate<counter>(x.cols, bins);
  for (int shift = 8 * sizeof(T) - digit_bits; shift >= 0; shift -= digit_bits) {
    count(gpu, x, places, before.data(), shift, histograms.data());
    take_digit(gpu, x.cols, histograms.data(), before.data(), after.data());
    std::swap(before, after);
  }
  return gpu.read(before);
}

}  // namespace

template <class T>
std::vector<double> order_statistics(const executor& k, const matrix_ref<const T>& x, const rank_query& query,
                                     const stage& stage) {
  const index_t wanted = std::ssize(query.ranks);
  std::vector<double> found(x.cols * wanted);
  for_column_tiles(k, k.gpu(), x, stage, [&](index_t first_col, const matrix_ref<const T>& columns) {
    for (index_t first = 0; first < wanted; first += ranks_at_once) {
      const std::vector<search> done =
          select(k.gpu(), columns, query.places, search::start(query.ranks, first));
      for (index_t col = 0; col < columns.cols; ++col) {
        for (index_t i = first; i < std::min(first + ranks_at_once, wanted); ++i)
          found[(first_col + col) * wanted + i] = sort_key<T>::value(done[col].leading[i - first]);
      }
    }
  });
  return found;
}

template <class T>
void count_digits(const executor& k, const matrix_ref<const T>& x, const index_t* places,
                  const std::vector<search>& searches, int shift, std::vector<counter>& counts) {
  const buffer<search> resident = upload(k, searches);
  for_column_tiles(k, k.gpu(), x, {}, [&](index_t first_col, const matrix_ref<const T>& columns) {
    const buffer<counter> histograms = k.allocate<counter>(columns.cols, bins);
    count(k.gpu(), columns, places, resident.data() + first_col, shift, histograms.data());
    index_t bin = first_col * bins;
    for (const counter found : k.gpu().read(histograms)) counts[bin++] += found;
  });
}

PARAXIS_FOR_REALS(order_statistics);
PARAXIS_FOR_REALS(count_digits);

}  // namespace paraxis::detail::cuda
