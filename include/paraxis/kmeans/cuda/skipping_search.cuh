#pragma once

#include <limits>
#include <vector>

#include "paraxis/kmeans/cuda/wgmma_search.cuh"

// Late in Lloyd's iteration most centroids rest. A row whose own centroid rests need meet only those that
// moved.
namespace paraxis::detail::cuda {

/// A warp compares each centroid with its last position, which it then updates.
template <class T>
struct find_moved {
  matrix_ref<const T> centroids;
  matrix_ref<T> last;
  int* has_moved;

  __device__ void operator()(index_t thread) const {
    const index_t cluster = thread / warp_size;
    bool differs = false;
    for (index_t col = lane_index(); col < last.cols; col += warp_size) {
      differs |= last(cluster, col) != centroids(cluster, col);
      last(cluster, col) = centroids(cluster, col);
    }
    differs = __any_sync(whole_warp, differs);
    if (lane_index() == 0) has_moved[cluster] = differs ? 1 : 0;
  }
};

/// A team compares a row's own centroid with the nearest that moved. If its own moved, the row is listed
/// instead.
template <class Distance>
struct meet_challengers {
  Distance distance;
  const int* has_moved;
  const index_t* moved;
  const int* nearest_moved;
  int* labels;
  double* squares;  ///< To the labelled centroids, or NaN.
  index_t* listed;
  unsigned long long* count;

  __device__ void operator()(index_t thread) const {
    const warp_team team(quarter_warp);
    const index_t row = thread / quarter_warp;
    const bool is_row = row < distance.table.rows();
    const int own = is_row ? labels[row] : no_cluster;
    const bool rests = own != no_cluster && has_moved[own] == 0;
    const bool is_listed = is_row && !rests && team.rank() == 0;
    const index_t place = take_place(is_listed, *count);
    if (is_listed) listed[place] = row, squares[row] = std::numeric_limits<double>::quiet_NaN();
    if (!rests || nearest_moved[row] == no_cluster) return;

    const index_t rival = moved[nearest_moved[row]];
    const double theirs = distance.by_quarter_warp(row, rival);
    const double known = squares[row];
    const double ours = isnan(known) ? distance.by_quarter_warp(row, own) : known;
    team.sync();
    if (team.rank() != 0) return;
    if (theirs < ours || (theirs == ours && rival < own)) labels[row] = static_cast<int>(rival);
    squares[row] = fmin(ours, theirs);
  }
};

template <class T>
class skipping_search {
 public:
  /// With fewer clusters, the two distances of each row cost as much as the whole filter.
  static bool pays(index_t cols, index_t clusters) { return cols > 16 && clusters >= 2048; }

  skipping_search(const session& gpu, const cluster_table<T>& table, index_t clusters)
      : table_(table),
        last_(gpu.allocate<T>(clusters, table.cols())),
        has_moved_(gpu.allocate<int>(clusters, 1)),
        squares_(gpu.allocate<double>(table.rows(), 1)) {}

  /// `search` has the same table.
  void run(const session& gpu, wgmma_search<T>& search, const matrix_ref<const T>& centroids, int* labels) {
    const bool is_first = known_.data() == nullptr;
    if (is_first) {
      known_ = gpu.allocate<int>(table_.rows(), 1);
      copy(gpu, centroids.data, last_.data(), last_.rows() * last_.cols());
    }
    const std::vector<index_t> moved = is_first ? std::vector<index_t>() : list_moved(gpu, centroids);
    if (is_first || 4 * std::ssize(moved) > centroids.rows) {
      search.run(gpu, centroids, known_.data());
      fill_bytes(gpu, squares_, 0xff);  // NaN
    } else if (!moved.empty()) {
      relabel(gpu, search, centroids, moved);
    }
    copy(gpu, known_.data(), labels, known_.rows());
  }

 private:
  template <class V>
  static void copy(const session& gpu, const V* from, V* to, index_t count) {
    check(cudaMemcpyAsync(to, from, count * sizeof(V), cudaMemcpyDefault, gpu.stream()), "copy to the GPU");
  }

  std::vector<index_t> list_moved(const session& gpu, const matrix_ref<const T>& centroids) const {
    for_each(gpu, centroids.rows * warp_size, find_moved<T>{centroids, last_.ref(), has_moved_.data()});
    const std::vector<int> flags = gpu.read(has_moved_);
    std::vector<index_t> moved;
    for (index_t cluster = 0; cluster < centroids.rows; ++cluster) {
      if (flags[cluster] != 0) moved.push_back(cluster);
    }
    return moved;
  }

  void relabel(const session& gpu, wgmma_search<T>& search, const matrix_ref<const T>& centroids,
               const std::vector<index_t>& moved) const {
    const buffer<index_t> numbers = gpu.allocate<index_t>(std::ssize(moved), 1);
    copy(gpu, moved.data(), numbers.data(), numbers.rows());
    const buffer<int> nearest = gpu.allocate<int>(table_.rows(), 1);
    search.run(gpu, copy_of_listed(gpu, table_.with_rows(centroids), numbers.data(), numbers.rows()).cref(),
               nearest.data());

    const buffer<index_t> listed = gpu.allocate<index_t>(table_.rows(), 1);
    const buffer<unsigned long long> count = gpu.write(0ULL);
    table_.values.visit([&]<class Stored>(const matrix_ref<const Stored>& stored) {
      for_each(gpu, round_up(table_.rows() * quarter_warp, warp_size),
               meet_challengers<direct_distance<T, Stored>>{{table_, stored, centroids},
                                                            has_moved_.data(),
                                                            numbers.data(),
                                                            nearest.data(),
                                                            known_.data(),
                                                            squares_.data(),
                                                            listed.data(),
                                                            count.data()});
    });
    wgmma_search<T> afresh(gpu, table_.cols(), centroids.rows);
    label_listed(gpu, table_, listed.data(), static_cast<index_t>(gpu.read(count).front()), known_.data(),
                 [&](const cluster_table<T>& rows, int* found) {
                   afresh.take_rows(gpu, rows);
                   afresh.run(gpu, centroids, found);
                 });
  }

  cluster_table<T> table_;
  buffer<T> last_;
  buffer<int> has_moved_;
  buffer<double> squares_;
  buffer<int> known_;  ///< The labels by `last_`. The caller may change its own copy.
};

}  // namespace paraxis::detail::cuda
