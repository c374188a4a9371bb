#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <tuple>
#include <vector>

#include "paraxis/kmeans/cluster_parts.hpp"

// The rows farthest from their centroids, which reseed empty clusters.
namespace paraxis::detail {

template <class T>
struct far_row {
  double distance = 0;
  index_t row = 0;  ///< Among all ranks' rows.
  std::vector<T> values;

  static auto fields(auto& self) { return std::tie(self.distance, self.row, self.values); }
};

/// Farthest first, with ties in row order.
template <class T>
void merge_far_rows(std::vector<far_row<T>>& earlier, const std::vector<far_row<T>>& later, index_t most) {
  earlier.insert(earlier.end(), later.begin(), later.end());
  std::ranges::stable_sort(earlier, std::greater(), &far_row<T>::distance);
  if (std::ssize(earlier) > most) earlier.resize(most);
}

/// Up to `most` rows that are farthest from their centroids, by the `squares` of `measure_rows`, which it
/// uses up. Rows that lie on their centroids are left out.
template <class T, cluster_kernels<T> K>
std::vector<far_row<T>> find_far_rows(const K& k, const cluster_table<T>& table, index_t first_row,
                                      const matrix_ref<double>& squares, index_t most, bool counts_weight) {
  const row_chunks chunks(table.rows());
  const buffer<row_distance> farthest = k.template allocate<row_distance>(chunks.count(), 1);
  const buffer<row_distance> taken = k.template allocate<row_distance>(most, 1);
  const buffer<T> values = k.template allocate<T>(most, table.cols());
  const find_farthest search{chunks, table.weights, squares.data, farthest.data(), counts_weight};
  k.for_items(chunks.count(), search);
  k.for_items(1, take_farthest<T>{table, search, taken.data(), values.ref()});

  const std::vector<T> entries = on_host(k, values.cref());
  std::vector<far_row<T>> found;
  for (const row_distance& row : fetch(k, taken)) {
    if (row.distance == 0) break;
    const auto first = entries.begin() + std::ssize(found) * table.cols();
    found.push_back({row.distance, first_row + row.row, {first, first + table.cols()}});
  }
  return found;
}

}  // namespace paraxis::detail
