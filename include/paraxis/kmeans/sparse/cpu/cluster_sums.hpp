#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "paraxis/kmeans/sparse/kernels.hpp"

namespace paraxis::detail::cpu {

/// Sorts sparse rows by label, so that a task adds to one row of sums, which stays in its cache. A large
/// cluster is cut into segments, by its own rows alone: so its sums repeat to the bit while it keeps them.
template <class T>
class sparse_sums {
 public:
  sparse_sums(const cluster_table<T>& table, const int* labels, index_t clusters) : table_(table) {
    const auto counts = [&](index_t row) { return labels[row] != no_cluster && table.weight(row) > 0; };
    std::vector<index_t> places(clusters + 1);
    index_t entries = 0;
    for (index_t row = 0; row < table.rows(); ++row) {
      if (counts(row)) ++places[labels[row] + 1];
      entries += table.sparse.count(row) + 1;
    }
    std::partial_sum(places.begin(), places.end(), places.begin());
    sorted_.resize(places.back());
    for (index_t row = 0; row < table.rows(); ++row) {
      if (counts(row)) sorted_[places[labels[row]]++] = row;
    }
    // A segment outweighs the clearing and adding of its partial sums.
    const index_t most_entries = std::max({entries / 64, 4 * table.cols(), index_t{1} << 15});
    for (index_t cluster = 0; cluster < clusters; ++cluster)
      cut(cluster, cluster > 0 ? places[cluster - 1] : 0, places[cluster], most_entries);
    is_small_ = entries + clusters * table.cols() < 2 * most_entries;
  }

  void compute(executor cpu, const matrix_ref<double>& sums) const {
    if (is_small_) cpu.threads = 1;
    const buffer<double> partials = host_buffer<double>(std::ssize(segments_) - sums.rows, sums.cols);
    // Each cluster's first segment has its row of the result, and the others follow each other here.
    const auto partial = [&](index_t task) { return &partials.ref()(task - segments_[task].cluster - 1, 0); };
    cpu.for_each(std::ssize(segments_), {}, [&](index_t task, int /*worker*/) {
      const segment& next = segments_[task];
      add_rows(next.rows, next.is_first ? &sums(next.cluster, 0) : partial(task));
    });
    cpu.for_rows(sums.cols, partials.rows() + 1, [&](index_t first, index_t count) {
      for (index_t task = 0; task < std::ssize(segments_); ++task) {
        if (segments_[task].is_first) continue;
        double* total = &sums(segments_[task].cluster, first);
        std::transform(total, total + count, partial(task) + first, total, std::plus());
      }
    });
  }

 private:
  struct segment {
    index_t cluster;
    bool is_first;
    std::span<const index_t> rows;
  };

  void cut(index_t cluster, index_t begin, index_t end, index_t most_entries) {
    index_t place = begin;
    do {
      const index_t first = place;
      for (index_t entries = 0; place < end && entries < most_entries; ++place)
        entries += table_.sparse.count(sorted_[place]) + 1;
      segments_.push_back({cluster, first == begin, {sorted_.data() + first, sorted_.data() + place}});
    } while (place < end);
  }

  void add_rows(std::span<const index_t> rows, double* sums) const {
    const cluster_table<T> table = table_;  // A local copy, which no store can alias.
    std::fill_n(sums, table.cols() + 1, 0.0);
    for (const index_t row : rows) {
      const double weight = table.weight(row);
      table.for_stored(row, serial_team{},
                       [&](index_t col, T value) { sums[col] += weight * table.above_base(value, col); });
      sums[table.cols()] += weight;
    }
  }

  cluster_table<T> table_;
  std::vector<index_t> sorted_;
  std::vector<segment> segments_;
  bool is_small_ = false;
};

template <class T>
void sum_sparse_clusters(const executor& cpu, const cluster_table<T>& table, const int* labels,
                         const matrix_ref<double>& sums) {
  sparse_sums<T>(table, labels, sums.rows).compute(cpu, sums);
}

}  // namespace paraxis::detail::cpu
