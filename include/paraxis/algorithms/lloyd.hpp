#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "paraxis/algorithms/kmeans_options.hpp"
#include "paraxis/core/random.hpp"
#include "paraxis/primitives/cluster_rows.hpp"
#include "paraxis/tasks/seeding.hpp"

namespace paraxis::detail {

/// Rows drawn evenly from a table, as a table of their own.
template <class T>
class row_sample {
 public:
  template <memory_kernels K>
  row_sample(const K& k, const cluster_table<T>& whole, index_t rows)
      : whole_(whole),
        values_(k.template allocate<T>(rows, whole.cols())),
        weights_(k.template allocate<double>(rows, 1)) {}

  /// Replaces the sample before.
  template <cluster_kernels<T> K>
  [[nodiscard]] cluster_table<T> draw(const K& k, std::uint64_t stream) const {
    k.for_entries(values_.cols(), values_.rows(),
                  sample_rows<T>{whole_, stream, values_.ref(), weights_.data()});
    cluster_table<T> sample = whole_;
    sample.values = values_.cref();
    sample.weights = whole_.weights != nullptr ? weights_.data() : nullptr;
    sample.lengths = nullptr;
    return sample;
  }

 private:
  cluster_table<T> whole_;
  buffer<T> values_;
  buffer<double> weights_;
};

/// How a start ended. Its figures are in the table's scales.
struct lloyd_outcome {
  lloyd_status status;
  double inertia = 0;
  std::vector<double> weights;
};

/// Lloyd's iteration on one table, from one set of centroids after another.
template <class T, cluster_kernels<T> K>
class lloyd {
 public:
  /// `tolerance` is a squared distance, and `labels` has room for each row's.
  lloyd(const K& k, const cluster_table<T>& table, const kmeans_options& options, double tolerance,
        int* labels)
      : k_(k),
        table_(table),
        options_(options),
        tolerance_(tolerance),
        labels_(labels),
        search_(k.search_nearest(table, options.clusters, !options.batch_size)),
        centroids_(k.template allocate<T>(options.clusters, table.cols())),
        previous_(k.template allocate<T>(options.clusters, table.cols())),
        sums_(k.template allocate<double>(options.clusters, table.cols() + 1)),
        shifts_(k.template allocate<double>(options.clusters, 1)),
        status_(k.template allocate<lloyd_status>(1, 1)) {}

  [[nodiscard]] matrix_ref<T> centroids() const { return centroids_.ref(); }

  /// Moves the centroids on from where they are, and leaves each row labelled with the nearest.
  lloyd_outcome run(std::uint64_t stream, const stage& stage) {
    lloyd_status status;
    while (true) {
      status =
          options_.batch_size ? step_by_batches(*options_.batch_size, stream, stage) : step(status, stage);
      std::vector<double> weights = label_rows();
      if (count_empty(weights) > 0) {
        weights = fill_empty_clusters(std::move(weights));
        status.state = lloyd_state::running;
        if (!options_.batch_size && status.steps < options_.max_iterations) continue;
      }
      return {status, k_.measure_rows(table_, centroids_.cref(), labels_, nullptr), std::move(weights)};
    }
  }

  /// Returns the clusters' weights.
  std::vector<double> label_rows() {
    search_.run({centroids_.cref(), labels_, sums_.data()}, {});
    return download(k_, sums_.cref().middle_cols(table_.cols(), 1));
  }

 private:
  static index_t count_empty(const std::vector<double>& weights) {
    return std::count(weights.begin(), weights.end(), 0.0);
  }

  [[nodiscard]] bool goes_on(const lloyd_status& status) const {
    return status.state == lloyd_state::running && status.steps < options_.max_iterations;
  }

  void resume(index_t steps) const {
    k_.for_entries(1, 1, fill_values<lloyd_status>{status_.data(), {lloyd_state::running, steps}});
  }

  void move(bool allows_empty_clusters, const matrix_ref<double>& history = {}) const {
    k_.for_items_then(
        options_.clusters,
        move_centroids<T>{table_, sums_.cref(), centroids_.ref(), previous_.ref(), shifts_.data(),
                          options_.centroid == centroid_kind::spherical, status_.data(), history},
        conclude_step{sums_.cref(), shifts_.data(), tolerance_, allows_empty_clusters, status_.data()});
  }

  lloyd_status step(lloyd_status status, const stage& stage) {
    resume(status.steps);
    while (goes_on(status)) {
      stage.report(status.steps, options_.max_iterations);
      const index_t ahead = std::min(search_.steps_ahead(), options_.max_iterations - status.steps);
      for (index_t i = 0; i < ahead; ++i) {
        search_.run({centroids_.cref(), labels_, sums_.data(), status_.data()}, {});
        move(false);
      }
      status = fetch(k_, status_).front();
      if (status.state == lloyd_state::has_empty_cluster) status = repeat_with_restarts(status.steps);
    }
    return status;
  }

  /// Takes the last step again, with the farthest rows moved into the clusters that it left empty.
  lloyd_status repeat_with_restarts(index_t steps) {
    k_.copy(previous_.cref(), centroids_.ref());
    search_.run({centroids_.cref(), labels_}, {});
    restart_empty(previous_.ref());
    k_.sum_clusters(table_, labels_, sums_.ref());
    resume(steps);
    move(true);
    return fetch(k_, status_).front();
  }

  /// Sculley's mini-batch steps (2010): a centroid is the middle of every row that it has been given so far.
  lloyd_status step_by_batches(index_t batch_size, std::uint64_t stream, const stage& stage) {
    constexpr index_t steps_between_checks = K::on_device ? 8 : 1;
    const row_sample<T> batch(k_, table_, std::min(batch_size, table_.rows()));
    const buffer<double> history = filled_vector(k_, sums_.rows() * sums_.cols(), 0.0);
    lloyd_status status;
    resume(0);
    for (index_t done = 0; done < options_.max_iterations && goes_on(status);) {
      stage.report(done, options_.max_iterations);
      k_.search_nearest(batch.draw(k_, substream(stream, done)), options_.clusters, false)
          .run({centroids_.cref(), labels_, sums_.data(), status_.data()}, {});
      move(true, packed_ref(history.data(), sums_.rows(), sums_.cols(), row_major, K::on_device));
      if (++done % steps_between_checks == 0) status = fetch(k_, status_).front();
    }
    return fetch(k_, status_).front();
  }

  /// Returns whether any row lay off its centroid, and so could be moved.
  bool restart_empty(const matrix_ref<T>& restarted) const {
    const row_chunks chunks(table_.rows());
    const buffer<double> distances = k_.template allocate<double>(table_.rows(), 1);
    const buffer<index_t> farthest = k_.template allocate<index_t>(chunks.count(), 1);
    k_.measure_rows(table_, centroids_.cref(), labels_, distances.data());
    if (!first_outside(k_, distances.cref(), table_.weights, 0.0, 0.0)) return false;
    const find_farthest search{chunks, table_.weights, distances.data(), farthest.data()};
    k_.for_items(chunks.count(), search);
    k_.for_items(1, restart_empty_clusters<T>{table_, sums_.cref(), search, labels_, restarted});
    return true;
  }

  /// Each round puts a centroid on a row that had none, and that cluster can never be empty again.
  std::vector<double> fill_empty_clusters(std::vector<double> weights) {
    for (index_t round = 0; count_empty(weights) > 0; ++round) {
      if (round > options_.clusters || !restart_empty(centroids_.ref()))
        throw too_few_distinct_rows(options_.clusters, options_.clusters - count_empty(weights));
      weights = label_rows();
    }
    return weights;
  }

  K k_;
  cluster_table<T> table_;
  const kmeans_options& options_;
  double tolerance_;
  int* labels_;
  decltype(std::declval<K>().search_nearest(table_, 0, false)) search_;
  buffer<T> centroids_;
  buffer<T> previous_;
  buffer<double> sums_;
  buffer<double> shifts_;
  buffer<lloyd_status> status_;
};

}  // namespace paraxis::detail
