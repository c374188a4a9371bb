#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "paraxis/kmeans/cpu/cluster_sums.hpp"
#include "paraxis/kmeans/cpu/int8_filter.hpp"
#include "paraxis/kmeans/cpu/row_bounds.hpp"
#include "paraxis/kmeans/cpu/sorted_sums.hpp"
#include "paraxis/kmeans/cpu/tile_filter.hpp"
#include "paraxis/kmeans/sparse/kernels.hpp"

namespace paraxis::detail::cpu {

/// Labels rows in up to three stages, each for the rows that the one before leaves open: the bounds from the
/// last search, a filter in bytes, and a filter in `T`.
template <class T>
class staged_search final : public nearest_search<T> {
 public:
  staged_search(const executor& cpu, const cluster_table<T>& table, index_t clusters, bool is_repeated)
      : cpu_(cpu), table_(table), clusters_(clusters), is_repeated_(is_repeated), filter_(make_filter()) {
    // Below this, scoring a row costs about as little as keeping its bound.
    if (is_repeated && clusters * (table.cols() + 5) >= 1024)
      bounds_.emplace(cpu, table, clusters, make_filter());
  }

  void run(const nearest_job<T>& job, const stage& stage) override {
    filter_->prepare(job.centroids);
    if (bounds_) bounds_->follow(job.centroids);
    if (job.sums == nullptr) return label_all(job, stage);
    if (sorted_sums<T>::suits(table_, clusters_)) {
      label_all(job, stage);
      if (!sorted_sums_) sorted_sums_.emplace(cpu_, table_, clusters_, is_repeated_);
      return sorted_sums_->compute(job.sums, job.labels);
    }
    if (!sums_) sums_.emplace(cpu_, table_, clusters_);
    if (sums_->has_enough_segments() && !is_in_bytes()) return label_while_summing(job, stage);
    label_all(job, stage);
    sums_->compute(job.sums, job.labels);
  }

 private:
  static constexpr index_t most_rows = row_bounds<T>::most_rows;

  [[nodiscard]] bool is_in_bytes() const {
#ifdef __x86_64__
    return int8_filter<T>::suits(cpu_.simd, table_.cols(), clusters_);
#else
    return false;
#endif
  }

  [[nodiscard]] std::unique_ptr<row_filter<T>> make_filter() const {
#ifdef __x86_64__
    if (is_in_bytes()) return std::make_unique<int8_filter<T>>(cpu_, table_, clusters_);
#endif
    return std::make_unique<tile_filter<T>>(cpu_, table_, clusters_);
  }

  [[nodiscard]] label_sink sink(int* labels, index_t first) const {
    return {labels, first, bounds_ ? bounds_->data() : nullptr};
  }

  void label_run(const row_list& run, const label_sink& out, int worker) const {
    if (!bounds_) return filter_->label(run, out, worker);
    index_t open[most_rows];
    filter_->label(bounds_->sift(run, out, open, worker), out, worker);
  }

  /// Each block of rows is summed while it is in the cache.
  void label_while_summing(const nearest_job<T>& job, const stage& stage) {
    if (job.status != nullptr && block_labels_.data() == nullptr)
      block_labels_ = host_buffer<int>(cpu_.threads, cluster_sums<T>::block_rows);
    sums_->compute(job.sums, stage, [&](index_t first, index_t count, int worker) {
      int* labels = job.status != nullptr ? &block_labels_.ref()(worker, 0) : job.labels + first;
      label_run({first, count}, sink(labels, first), worker);
      return labels;
    });
  }

  /// Cuts rows into tasks: several for each thread, unless that would leave too little work in one.
  [[nodiscard]] partition tasks_of(index_t rows, const row_filter<T>& filter) const {
    const index_t fewest = ceil_div(index_t{1} << 18, clusters_ * (table_.cols() + 5));
    const index_t even = std::min(ceil_div(rows, index_t{4} * cpu_.threads), most_rows);
    return {rows, round_up(std::max(fewest, even), filter.height())};
  }

  void label_all(const nearest_job<T>& job, const stage& stage) {
    const label_sink out = sink(job.labels, 0);
    const partition tasks = tasks_of(table_.rows(), *filter_);
    const bool may_leave_rows = is_in_bytes();
    std::atomic<bool> has_left_rows = false;
    cpu_.for_each(tasks.count(), stage, [&](index_t task, int worker) {
      const row_list rows{tasks.first(task), tasks.size(task)};
      for (index_t done = 0; done < rows.count; done += most_rows)
        label_run(rows.part(done, most_rows), out, worker);
      const int* labels = job.labels + rows.first;
      if (may_leave_rows && std::count(labels, labels + rows.count, undecided) > 0) has_left_rows = true;
    });
    if (has_left_rows) label_undecided(job.centroids, out, stage);
  }

  /// They are gathered from the whole table, so that a few of them do not cost a tile each.
  void label_undecided(const matrix_ref<const T>& centroids, const label_sink& out, const stage& stage) {
    std::vector<index_t> left;
    for (index_t row = 0; row < table_.rows(); ++row) {
      if (out.label(row) == undecided) left.push_back(row);
    }
    if (!finer_) finer_.emplace(cpu_, table_, clusters_);
    finer_->prepare(centroids);
    const row_list rows{left.front(), std::ssize(left), left.data()};
    const partition tasks = tasks_of(rows.count, *finer_);
    cpu_.for_each(tasks.count(), {}, [&](index_t task, int worker) {
      if (worker == 0) stage.report(1.0);  // The stage has ended, but the user can still cancel.
      finer_->label(rows.part(tasks.first(task), tasks.size(task)), out, worker);
    });
  }

  executor cpu_;
  cluster_table<T> table_;
  index_t clusters_;
  bool is_repeated_;
  std::unique_ptr<row_filter<T>> filter_;
  std::optional<tile_filter<T>> finer_;
  std::optional<row_bounds<T>> bounds_;
  std::optional<cluster_sums<T>> sums_;
  std::optional<sorted_sums<T>> sorted_sums_;
  buffer<int> block_labels_;
};

template <class T>
std::unique_ptr<nearest_search<T>> search_nearest(const executor& cpu, const cluster_table<T>& table,
                                                  index_t clusters, bool is_repeated) {
  if (table.is_sparse()) return sparse_clustering<T, executor>::search_nearest(cpu, table, clusters);
  return std::make_unique<staged_search<T>>(cpu, table, clusters, is_repeated);
}

}  // namespace paraxis::detail::cpu
