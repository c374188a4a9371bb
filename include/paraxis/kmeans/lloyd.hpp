#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <limits>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/kmeans/far_rows.hpp"
#include "paraxis/kmeans/method.hpp"

namespace paraxis::detail {

/// How a start ended. Its figures are in the table's scales.
struct lloyd_outcome {
  lloyd_status status;
  double inertia = 0;
  std::vector<double> weights;
  std::vector<double>
      worst_rows{};  ///< After `finish`: the most inertia of one row, in each of this rank's chunks.
};

/// Lloyd's iteration on one table, reused for each start. The sums are all-reduced over parts and ranks, and
/// every rank updates its own copy of the centroids.
template <class T, cluster_kernels<T> K>
class lloyd {
 public:
  /// `labels` has an entry for each row of a part.
  lloyd(const cluster_parts<T, K>& rows, const kmeans_options& options, int* labels, bool takes_many_steps)
      : k_(rows.k()),
        rows_(rows),
        options_(options),
        cols_(rows.table().cols()),
        labels_(labels),
        centroids_(k_.template allocate<T>(options.clusters, cols_)),
        previous_(k_.template allocate<T>(options.clusters, cols_)),
        sums_(k_.template allocate<double>(options.clusters, cols_ + 1)),
        shifts_(k_.template allocate<double>(options.clusters, 1)),
        limits_(k_.template allocate<double>(options.clusters, 1)),
        status_(k_.template allocate<lloyd_status>(1, 1)) {
    if (rows.is_kept() && rows.part_rows() > 0)
      search_ = search_nearest(k_, rows.table(), options.clusters, takes_many_steps);
  }

  [[nodiscard]] matrix_ref<T> centroids() const { return centroids_.ref(); }

  /// Iterates from the current centroids, and leaves kept rows labelled with the nearest.
  lloyd_outcome run(const stage& stage) {
    stage_ = stage;
    forget_limits();
    lloyd_status status;
    while (true) {
      status = step(status);
      broadcast(k_, rows_.ranks(), centroids_.ref());
      lloyd_outcome outcome = label_rows();
      if (!empty_among(outcome.weights).empty()) {
        outcome = fill_empty_clusters(std::move(outcome));
        status.state = lloyd_state::running;
        if (status.steps < options_.max_iterations) continue;
      }
      outcome.status = status;
      return outcome;
    }
  }

  /// Labels the rows by centroids that another method found, and fills any empty cluster. Steps follow only
  /// while they gain much, as when a far row has just changed its cluster.
  lloyd_outcome finish(const stage& stage) {
    stage_ = stage;
    squares_ = k_.template allocate<double>(rows_.part_rows(), 1);
    for (index_t steps = 0;; ++steps) {
      lloyd_outcome outcome = fill_empty_clusters(label_rows());
      k_.for_items(options_.clusters, move_to_means(nullptr));
      const std::vector<double> shifts = fetch(k_, shifts_);
      const double gain = std::inner_product(shifts.begin(), shifts.end(), outcome.weights.begin(), 0.0);
      const bool is_done = rows_.ranks().all(gain <= worthwhile_share * outcome.inertia);
      if (is_done || steps + 1 >= options_.max_iterations) {
        outcome.status.state = is_done ? lloyd_state::converged : lloyd_state::running;
        k_.copy(previous_.cref(), centroids_.ref());
        return outcome;
      }
      broadcast(k_, rows_.ranks(), centroids_.ref());
    }
  }

  /// Straight after `finish`, puts these centroids on the rows of most inertia.
  void move_to_worst_rows(const std::vector<index_t>& clusters) {
    if (!clusters.empty()) put_on_rows(clusters, farthest_rows(std::ssize(clusters), true));
  }

  /// Takes earlier centroids, and labels kept rows by them.
  void return_to(const matrix_ref<const T>& earlier) {
    k_.copy(earlier, centroids_.ref());
    if (search_) search_->run({centroids_.cref(), labels_}, {});
  }

  /// Calls `use(part)` on each part, after labelling it. Kept rows already have labels.
  void with_labels(const auto& use) {
    rows_.for_each(stage_, [&](const part& next) {
      recall_labels(next);
      use(next);
    });
  }

 private:
  using part = cluster_part<T>;

  static std::vector<index_t> empty_among(const std::vector<double>& weights) {
    std::vector<index_t> empty;
    for (index_t cluster = 0; cluster < std::ssize(weights); ++cluster) {
      if (weights[cluster] == 0) empty.push_back(cluster);
    }
    return empty;
  }

  [[nodiscard]] std::vector<double> cluster_weights() const {
    return download(k_, sums_.cref().middle_cols(cols_, 1));
  }

  [[nodiscard]] bool goes_on(const lloyd_status& status) const {
    return status.state == lloyd_state::running && status.steps < options_.max_iterations;
  }

  void search(const part& next, const nearest_job<T>& job) {
    if (search_) return search_->run(job, {});
    search_nearest(k_, next.table, options_.clusters, false)->run(job, {});
  }

  /// Kept rows have their labels already.
  void recall_labels(const part& next) {
    if (!search_) search(next, {centroids_.cref(), labels_});
  }

  lloyd_outcome label_rows() {
    double inertia = 0;
    std::vector<double> worst_rows;
    rows_.add_up(stage_, sums_.ref(), [&](const part& next) {
      search(next, {centroids_.cref(), labels_, sums_.data()});
      inertia += measure_rows(k_, next.table, centroids_.cref(), labels_, squares_.data());
      if (squares_.data() == nullptr) return;
      const row_chunks chunks(next.table.rows());
      const buffer<row_distance> worst = k_.template allocate<row_distance>(chunks.count(), 1);
      k_.for_items(chunks.count(),
                   find_farthest{chunks, next.table.weights, squares_.data(), worst.data(), true});
      std::ranges::transform(fetch(k_, worst), std::back_inserter(worst_rows), &row_distance::distance);
    });
    return {{}, rows_.ranks().sum(inertia), cluster_weights(), std::move(worst_rows)};
  }

  void resume(index_t steps) const {
    k_.for_entries(1, 1, fill_values<lloyd_status>{status_.data(), {lloyd_state::running, steps}});
  }

  void forget_limits() const {
    k_.for_entries(limits_.rows(), 1,
                   fill_values<double>{limits_.data(), std::numeric_limits<double>::max()});
  }

  /// One outlier inflates the table's variance, so convergence is confirmed against each centroid's nearest
  /// neighbour. Two clusters a gap g apart have a mean column variance of about g^2 / 4d, which replaces the
  /// table's.
  [[nodiscard]] lloyd_status confirmed_status() const {
    const lloyd_status status = fetch(k_, status_).front();
    if (status.state != lloyd_state::converged || options_.tol == 0) return status;
    const double share_of_gap = options_.tol / static_cast<double>(4 * cols_);
    k_.for_items(options_.clusters, limit_shifts<T>{rows_.table().with_rows(centroids_.cref()),
                                                    shifts_.data(), share_of_gap, limits_.data()});
    if (std::ranges::equal(fetch(k_, shifts_), fetch(k_, limits_), std::less_equal())) return status;
    resume(status.steps);
    return {lloyd_state::running, status.steps};
  }

  [[nodiscard]] move_centroids<T> move_to_means(const lloyd_status* status) const {
    const bool to_unit_length = options_.centroid == centroid_kind::spherical;
    return {rows_.table(),  sums_.cref(), centroids_.ref(), previous_.ref(), shifts_.data(),
            to_unit_length, status};
  }

  void move(bool allows_empty_clusters) const {
    k_.for_items_then(options_.clusters, move_to_means(status_.data()),
                      conclude_step{sums_.cref(), shifts_.data(), options_.tol * rows_.variance(),
                                    limits_.data(), allows_empty_clusters, status_.data()});
  }

  lloyd_status step(lloyd_status status) {
    const index_t most_ahead = search_ && rows_.stays_resident() ? search_->steps_ahead() : 1;
    resume(status.steps);
    while (goes_on(status)) {
      rows_.report_step(stage_, status.steps, options_.max_iterations);
      const index_t ahead = std::min(most_ahead, options_.max_iterations - status.steps);
      for (index_t i = 0; i < ahead; ++i) {
        rows_.add_up(stage_, sums_.ref(), [&](const part& next) {
          search(next, {centroids_.cref(), labels_, sums_.data(), status_.data()});
        });
        move(false);
      }
      status = confirmed_status();
      if (status.state == lloyd_state::has_empty_cluster) status = repeat_with_restarts(status.steps);
    }
    return status;
  }

  /// Takes the last step again, with the farthest rows moved into the clusters that it left empty.
  lloyd_status repeat_with_restarts(index_t steps) {
    k_.copy(previous_.cref(), centroids_.ref());
    const std::vector<index_t> empty = empty_among(cluster_weights());
    const std::vector<far_row<T>> moved = farthest_rows(std::ssize(empty));
    rows_.add_up(stage_, sums_.ref(), [&](const part& next) {
      recall_labels(next);
      for (index_t i = 0; i < std::ssize(moved); ++i) {
        const index_t row = moved[i].row - rows_.rows_before() - next.first_row;
        if (row >= 0 && row < next.table.rows())
          k_.for_entries(1, 1, fill_values<int>{labels_ + row, static_cast<int>(empty[i])});
      }
      sum_clusters(k_, next.table, labels_, sums_.ref());
    });
    resume(steps);
    move(true);
    return confirmed_status();
  }

  /// After a search by the current centroids. Leaves kept rows labelled.
  std::vector<far_row<T>> farthest_rows(index_t most, bool counts_weight = false) {
    const bool has_squares = search_ && squares_.data() != nullptr;
    const buffer<double> room = k_.template allocate<double>(has_squares ? 0 : rows_.part_rows(), 1);
    const matrix_ref<double> squares = (has_squares ? squares_ : room).ref();
    std::vector<far_row<T>> own;
    rows_.for_each(stage_, [&](const part& next) {
      if (!search_ || !search_->always_writes_labels()) search(next, {centroids_.cref(), labels_});
      if (!has_squares) measure_rows(k_, next.table, centroids_.cref(), labels_, squares.data);
      const index_t first = rows_.rows_before() + next.first_row;
      merge_far_rows(own, find_far_rows(k_, next.table, first, squares, most, counts_weight), most);
    });
    return rows_.ranks().all_reduce(
        std::move(own), [&](auto& lower, const auto& higher) { merge_far_rows(lower, higher, most); });
  }

  void put_on_rows(const std::vector<index_t>& clusters, const std::vector<far_row<T>>& rows) const {
    for (index_t i = 0; i < std::ssize(rows); ++i)
      assign(k_, rows[i].values, centroids_.ref().middle_rows(clusters[i], 1));
  }

  /// Each round puts a centroid on a row that had none, and that cluster can never be empty again.
  lloyd_outcome fill_empty_clusters(lloyd_outcome outcome) {
    for (index_t round = 0;; ++round) {
      const std::vector<index_t> empty = empty_among(outcome.weights);
      if (empty.empty()) return outcome;
      const std::vector<far_row<T>> moved = farthest_rows(std::ssize(empty));
      if (round > options_.clusters || moved.empty())
        throw too_few_distinct_rows(options_.clusters, options_.clusters - std::ssize(empty));
      put_on_rows(empty, moved);
      outcome = label_rows();
    }
  }

  K k_;
  const cluster_parts<T, K>& rows_;
  const kmeans_options& options_;
  stage stage_;
  index_t cols_;
  int* labels_;
  std::unique_ptr<nearest_search<T>> search_;  ///< Of kept rows.
  buffer<T> centroids_;
  buffer<T> previous_;
  buffer<double> sums_;
  buffer<double> shifts_;
  buffer<double> limits_;  ///< The most that each centroid may shift at convergence, as far as it is known.
  buffer<lloyd_status> status_;
  buffer<double> squares_;  ///< Each row's squared distance, which only `finish` needs.
};

}  // namespace paraxis::detail
