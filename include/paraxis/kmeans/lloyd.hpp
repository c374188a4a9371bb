#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/core/partition.hpp"
#include "paraxis/core/random.hpp"
#include "paraxis/kmeans/far_rows.hpp"
#include "paraxis/kmeans/options.hpp"
#include "paraxis/kmeans/row_importance.hpp"

namespace paraxis::detail {

/// How a start ended. Its figures are in the table's scales.
struct lloyd_outcome {
  lloyd_status status;
  double inertia = 0;
  std::vector<double> weights;
};

/// Lloyd's iteration on one table, reused for each start. The sums are all-reduced over parts and ranks, and
/// every rank updates its own copy of the centroids.
template <class T, cluster_kernels<T> K>
class lloyd {
 public:
  /// `labels` has an entry for each row of a part.
  lloyd(const cluster_parts<T, K>& rows, const kmeans_options& options, int* labels)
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
      search_ = search_nearest(k_, rows.table(), options.clusters, !options.batch_size);
  }

  [[nodiscard]] matrix_ref<T> centroids() const { return centroids_.ref(); }

  /// The distribution that mini-batches are drawn from.
  const sampling_weights<T, K>& sampling() {
    if (!sampling_)
      sampling_.emplace(rows_, row_importances(rows_, substream(options_.seed, spare_substream)));
    return *sampling_;
  }

  /// Iterates from the current centroids, and leaves kept rows labelled with the nearest.
  lloyd_outcome run(std::uint64_t stream, const stage& stage) {
    stage_ = stage;
    forget_limits();
    lloyd_status status;
    while (true) {
      status = options_.batch_size ? step_by_batches(*options_.batch_size, stream) : step(status);
      broadcast(k_, rows_.ranks(), centroids_.ref());
      lloyd_outcome outcome = options_.batch_size ? polish_by_full_steps(label_rows()) : label_rows();
      if (!empty_among(outcome.weights).empty()) {
        outcome = fill_empty_clusters(std::move(outcome));
        status.state = lloyd_state::running;
        if (!options_.batch_size && status.steps < options_.max_iterations) continue;
      }
      outcome.status = status;
      return outcome;
    }
  }

  void label_kept_rows() {
    if (search_) search_->run({centroids_.cref(), labels_}, {});
  }

  /// Calls `use(part)` on each part, after labelling it. Kept rows already have labels.
  void with_labels(const auto& use) {
    rows_.for_each(stage_, [&](const part& next) {
      recall_labels(next);
      use(next);
    });
  }

  /// Mini-batch steps through the kept rows in order, for centroids that stand for rows of these `weights`
  /// already. Returns their new weights.
  std::vector<double> absorb_rows(const std::vector<double>& weights, index_t batch_size) {
    const buffer<double> history = k_.template allocate<double>(sums_.rows(), sums_.cols());
    std::vector<int> own(options_.clusters);
    std::iota(own.begin(), own.end(), 0);
    const buffer<int> own_labels = packed_copy(k_, packed_ref<const int>(own.data(), options_.clusters, 1));
    const buffer<double> resident_weights = upload(k_, weights);
    sum_clusters(k_, centroid_table(resident_weights.data()), own_labels.data(), history.ref());

    forget_limits();
    const partition batches{rows_.part_rows(), batch_size};
    for (index_t batch = 0; batch < batches.count(); ++batch) {
      resume(0);
      sum_batch(rows_.table().middle_rows(batches.first(batch), batches.size(batch)), labels_);
      move(true, history.ref());
    }
    return download(k_, history.cref().middle_cols(cols_, 1));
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

  [[nodiscard]] cluster_table<T> centroid_table(const double* weights = nullptr) const {
    cluster_table<T> points = rows_.table();
    points.values = centroids_.cref();
    points.weights = weights;
    points.lengths = nullptr;
    return points;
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
    rows_.add_up(stage_, sums_.ref(), [&](const part& next) {
      search(next, {centroids_.cref(), labels_, sums_.data()});
      inertia += measure_rows(k_, next.table, centroids_.cref(), labels_, nullptr);
    });
    return {{}, rows_.ranks().sum(inertia), cluster_weights()};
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
    k_.for_items(options_.clusters,
                 limit_shifts<T>{centroid_table(), shifts_.data(), share_of_gap, limits_.data()});
    if (std::ranges::equal(fetch(k_, shifts_), fetch(k_, limits_), std::less_equal())) return status;
    resume(status.steps);
    return {lloyd_state::running, status.steps};
  }

  void move(bool allows_empty_clusters, const matrix_ref<double>& history = {},
            index_t steps_to_converge = 1) const {
    k_.for_items_then(
        options_.clusters,
        move_centroids<T>{rows_.table(), sums_.cref(), centroids_.ref(), previous_.ref(), shifts_.data(),
                          options_.centroid == centroid_kind::spherical, status_.data(), history},
        conclude_step{sums_.cref(), shifts_.data(), options_.tol * rows_.variance(), limits_.data(),
                      steps_to_converge, allows_empty_clusters, status_.data()});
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

  void sum_batch(const cluster_table<T>& batch, int* labels) const {
    search_nearest(k_, batch, options_.clusters, false)
        ->run({centroids_.cref(), labels, sums_.data(), status_.data()}, {});
  }

  /// Sculley's mini-batch steps (2010): a centroid is the running mean of every row assigned to it so far.
  lloyd_status step_by_batches(index_t batch_size, std::uint64_t stream) {
    constexpr index_t steps_between_checks = K::on_device ? 8 : 1;
    const index_t batch_rows = std::min(batch_size, rows_.all_rows());
    // One batch may move little by chance, so convergence takes an epoch of such batches in a row.
    const index_t steps_to_converge = std::max<index_t>(ceil_div(rows_.all_rows(), batch_rows), 10);
    const row_sample batch(sampling(), batch_rows);
    const buffer<int> labels = k_.template allocate<int>(batch_rows, 1);
    const buffer<double> history = filled_vector(k_, sums_.rows() * sums_.cols(), 0.0);
    lloyd_status status;
    resume(0);
    while (goes_on(status)) {
      stage_.report(status.steps, options_.max_iterations);
      const index_t end = std::min(status.steps + steps_between_checks, options_.max_iterations);
      for (index_t step = status.steps; step < end; ++step) {
        sum_batch(batch.draw(substream(stream, step)), labels.data());
        broadcast(k_, rows_.ranks(), sums_.ref());
        move(true, packed_ref(history.data(), sums_.rows(), sums_.cols(), row_major, K::on_device),
             steps_to_converge);
      }
      status = confirmed_status();
    }
    return status;
  }

  /// A running mean includes rows that have long left the cluster, so it can end far from the cluster's true
  /// mean. Full Lloyd steps follow for as long as each lowers the inertia by a tenth.
  lloyd_outcome polish_by_full_steps(lloyd_outcome outcome) {
    constexpr double much = 0.1;
    for (index_t step = 0; step < options_.max_iterations; ++step) {
      resume(0);
      move(true);
      const std::vector<double> shifts = fetch(k_, shifts_);
      const double gain = std::inner_product(shifts.begin(), shifts.end(), outcome.weights.begin(), 0.0);
      if (rows_.ranks().all(gain <= much * outcome.inertia)) {
        k_.copy(previous_.cref(), centroids_.ref());
        break;
      }
      broadcast(k_, rows_.ranks(), centroids_.ref());
      outcome = label_rows();
    }
    return outcome;
  }

  /// Leaves kept rows labelled.
  std::vector<far_row<T>> farthest_rows(index_t most) {
    std::vector<far_row<T>> own;
    rows_.for_each(stage_, [&](const part& next) {
      search(next, {centroids_.cref(), labels_});
      const index_t first = rows_.rows_before() + next.first_row;
      merge_far_rows(own, find_far_rows(k_, next.table, first, centroids_.cref(), labels_, most), most);
    });
    return rows_.ranks().all_reduce(
        std::move(own), [&](auto& lower, const auto& higher) { merge_far_rows(lower, higher, most); });
  }

  /// Each round puts a centroid on a row that had none, and that cluster can never be empty again.
  lloyd_outcome fill_empty_clusters(lloyd_outcome outcome) {
    for (index_t round = 0;; ++round) {
      const std::vector<index_t> empty = empty_among(outcome.weights);
      if (empty.empty()) return outcome;
      const std::vector<far_row<T>> moved = farthest_rows(std::ssize(empty));
      if (round > options_.clusters || moved.empty())
        throw too_few_distinct_rows(options_.clusters, options_.clusters - std::ssize(empty));
      for (index_t i = 0; i < std::ssize(moved); ++i)
        assign(k_, moved[i].values, centroids_.ref().middle_rows(empty[i], 1));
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
  std::optional<sampling_weights<T, K>> sampling_;
  buffer<T> centroids_;
  buffer<T> previous_;
  buffer<double> sums_;
  buffer<double> shifts_;
  buffer<double> limits_;  ///< The most that each centroid may shift at convergence, as far as it is known.
  buffer<lloyd_status> status_;
};

}  // namespace paraxis::detail
