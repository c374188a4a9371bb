#pragma once

#include <algorithm>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/core/partition.hpp"
#include "paraxis/kmeans/cluster_table.hpp"

// Searches of only some of a table's rows.
namespace paraxis::detail::cuda {

/// A place in a list for each lane that `wants` one, by one atomic. The whole warp must call this.
__device__ inline index_t take_place(bool wants, unsigned long long& count) {
  const unsigned lanes = __ballot_sync(whole_warp, wants);
  unsigned long long first = 0;
  if (lane_index() == 0 && lanes != 0)
    first = atomicAdd(&count, static_cast<unsigned long long>(__popc(lanes)));
  return static_cast<index_t>(__shfl_sync(whole_warp, first, 0)) + __popc(lanes & ((1U << lane_index()) - 1));
}

/// A warp copies each row.
template <class T>
struct gather_listed {
  cluster_table<T> table;
  const index_t* rows;
  matrix_ref<T> values;

  __device__ void operator()(index_t thread) const {
    const index_t i = thread / warp_size;
    for (index_t col = lane_index(); col < values.cols; col += warp_size)
      values(i, col) = table(rows[i], col);
  }
};

template <class T>
buffer<T> copy_of_listed(const session& gpu, const cluster_table<T>& table, const index_t* rows,
                         index_t count) {
  buffer<T> values = gpu.allocate<T>(count, table.cols());
  for_each(gpu, count * warp_size, gather_listed<T>{table, rows, values.ref()});
  return values;
}

struct scatter_labels {
  const index_t* rows;
  const int* found;
  int* labels;

  __device__ void operator()(index_t i) const { labels[rows[i]] = found[i]; }
};

/// Gives these rows their `labels` by `search(copy, its_labels)`, on copies of an eighth of the table at
/// most.
template <class T, class Search>
void label_listed(const session& gpu, const cluster_table<T>& table, const index_t* rows, index_t count,
                  int* labels, const Search& search) {
  const partition pieces{count, std::max<index_t>(table.rows() / 8, 8192)};
  for (index_t piece = 0; piece < pieces.count(); ++piece) {
    const buffer<T> values = copy_of_listed(gpu, table, rows + pieces.first(piece), pieces.size(piece));
    const buffer<int> found = gpu.allocate<int>(values.rows(), 1);
    search(table.with_rows(values.cref()), found.data());
    for_each(gpu, values.rows(), scatter_labels{rows + pieces.first(piece), found.data(), labels});
  }
}

}  // namespace paraxis::detail::cuda
