// Changes a sparse matrix's storage order, by a radix sort of its entries.

#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <limits>

#include "instantiate.hpp"
#include "paraxis/primitives/sparse/cuda/line_runs.cuh"
#include "paraxis/primitives/sparse/kernels.hpp"

namespace paraxis::detail::cuda {
namespace {

template <class T>
struct alignas(2 * sizeof(T)) entry {
  T value;
  unsigned line;
};

template <class T>
__global__ void __launch_bounds__(block_threads)
    list_entries_kernel(sparse_ref<T> x, line_runs runs, unsigned* keys, entry<T>* entries) {
  const index_t run = line_runs::own_run();
  if (run >= runs.count) return;
  runs.for_pieces(run, [&](const line_piece& piece) {
    for (index_t i = piece.begin + lane_index(); i < piece.end; i += warp_size) {
      keys[i - x.skipped] = static_cast<unsigned>(x.indices[i]);
      entries[i - x.skipped] = {x.values[i], static_cast<unsigned>(piece.line)};
    }
  });
}

template <class T>
void write_sorted(const session& gpu, const unsigned* keys, const entry<T>* entries, index_t count,
                  index_t lines, const sparse_output<T>& out) {
  for_each(gpu, std::max(count, lines + 1), [=] __device__(index_t i) {
    if (i <= lines) out.offsets.set(i, first_not(0, count, [&](index_t at) { return keys[at] < i; }));
    if (i >= count) return;
    const entry<T> sorted = entries[i];
    out.values[i] = sorted.value;
    out.indices.set(i, sorted.line);
  });
}

}  // namespace

template <class T>
void transpose_lines(const executor& k, const sparse_ref<T>& x, const sparse_output<T>& out) {
  constexpr index_t longest = std::numeric_limits<unsigned>::max();
  require(std::max(x.rows, x.cols) <= longest, "a GPU can sort a sparse table of at most ", longest,
          " rows and columns");
  const session& gpu = k.gpu();
  const index_t count = x.stored();
  const buffer<unsigned> key_memory = gpu.allocate<unsigned>(2, count);
  const buffer<entry<T>> entry_memory = gpu.allocate<entry<T>>(2, count);
  cub::DoubleBuffer<unsigned> keys(key_memory.data(), key_memory.data() + count);
  cub::DoubleBuffer<entry<T>> entries(entry_memory.data(), entry_memory.data() + count);
  if (count > 0) {
    const line_runs runs(x);
    launch(gpu, list_entries_kernel<T>, runs.shape(), x, runs, keys.Current(), entries.Current());
    const auto bits = static_cast<int>(std::bit_width(static_cast<unsigned>(x.line_length() - 1) | 1U));
    std::size_t bytes = 0;
    const auto sort = [&](void* scratch) {
      check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, entries, count, 0, bits, gpu.stream()),
            "sort a sparse table");
    };
    sort(nullptr);
    sort(gpu.allocate_bytes(static_cast<double>(bytes)).get());
  }
  write_sorted(gpu, keys.Current(), entries.Current(), count, x.line_length(), out);
}

PARAXIS_FOR_REALS(transpose_lines);

}  // namespace paraxis::detail::cuda
