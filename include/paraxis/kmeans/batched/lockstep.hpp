#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "paraxis/data/resident_table.hpp"
#include "paraxis/kmeans/batched/averages.hpp"
#include "paraxis/kmeans/batched/frame_tasks.hpp"
#include "paraxis/kmeans/batched/seeding.hpp"
#include "paraxis/kmeans/batched/step_tasks.hpp"
#include "paraxis/kmeans/batched/table_batch.hpp"
#include "paraxis/kmeans/starts.hpp"

namespace paraxis::detail {

/// Whole fits that share every launch. Each takes the steps that it would take alone, and waits for the
/// others when it is at rest. One that needs rare care is dropped.
template <class T, lockstep_kernels<T> K>
class lockstep {
 public:
  /// Frames the tables. `labels` is resident, and has a contiguous column for each.
  lockstep(const K& k, const table_batch& batch, index_t clusters, const matrix_ref<int>& labels)
      : k_(k),
        shape_{batch.count, batch.rows, batch.cols, clusters},
        centroids_(k.template allocate<T>(batch.count * clusters, batch.cols)),
        previous_(k.template allocate<T>(batch.count * clusters, batch.cols)),
        sums_(k.template allocate<double>(batch.count * clusters, batch.cols + 1)),
        shifts_(k.template allocate<double>(batch.count, 2 * clusters)),
        frames_(k.template allocate<double>(batch.count, 3 * batch.cols)),
        group_(k, shape_, laid_out(batch, labels)) {
    const buffer<column_tally> tallies = group_.for_column_chunks(tally_chunk{});
    group_.for_items(1, 2 * batch.cols, frame_table{tallies.cref()});
    search_ = group_.search(batch.rows);
  }

  /// Each fit's, below those of the fit before.
  [[nodiscard]] matrix_ref<T> centroids() const { return centroids_.ref(); }
  [[nodiscard]] std::vector<double> sizes() const {
    return download(k_, sums_.cref().middle_cols(shape_.cols, 1));
  }

  void label() const { search_->run(lockstep_work::labels); }
  [[nodiscard]] std::vector<lockstep_fit<T>> fits() const { return group_.fits(); }

  // Each of these returns the fits, of which those that are not dropped are at their best start, and
  // labelled. They call `report()` now and then.

  [[nodiscard]] std::vector<lockstep_fit<T>> run_lloyd(const kmeans_options& options, index_t starts,
                                                       const matrix_ref<const double>& given,
                                                       const std::function<void()>& report) const {
    const buffer<T> best = group_.template allocate<T>(1, starts > 1 ? shape_.clusters * shape_.cols : 0);
    for (index_t start = 0; start < starts; ++start) {
      seed_group(group_, given, options.init, substream(substream(options.seed, start), 0), report);
      step_until_rest(options, report);
      measure(best.ref(), start == 0);
    }
    if (starts > 1) {
      k_.copy(packed_ref<const T>(best.data(), centroids_.rows(), shape_.cols, row_major, K::on_device),
              centroids());
      search_->run(lockstep_work::labels_and_sums);
    }
    return fits();
  }

  /// One start, from random rows.
  [[nodiscard]] std::vector<lockstep_fit<T>> run_averages(const kmeans_options& options,
                                                          const averaging_schedule& schedule,
                                                          const std::function<void()>& report) const {
    const std::uint64_t stream = substream(options.seed, 0);
    seed_group(group_, {}, kmeans_init::random, substream(stream, 0), report);
    const lockstep_averages<T, K> averages(group_, schedule, substream(stream, 1));
    averages.run(report);
    const std::vector<double> missed_gains = averages.missed_gains(substream(stream, 2));
    measure({}, true);

    const row_chunks chunks(shape_.rows);
    const buffer<double> worst = group_.template allocate<double>(1, chunks.count());
    group_.for_items(chunks.count(), chunks.length, find_worst_row{worst.ref()});
    group_.for_items(1, shape_.clusters, begin_start{});
    move(options.tol);
    group_.for_items(1, shape_.clusters * shape_.cols, undo_trial_step{worthwhile_share, schedule.passes});

    std::vector<lockstep_fit<T>> found = fits();
    const std::vector<double> worst_rows = fetch(k_, worst);
    for (lockstep_fit<T>& fit : found) {
      if (fit.phase == fit_phase::dropped) continue;
      const auto first = worst_rows.begin() + fit.number * chunks.count();
      const lloyd_outcome outcome{.inertia = fit.least_inertia, .worst_rows{first, first + chunks.count()}};
      if (missed_gains[fit.number] > worthwhile_share * fit.least_inertia ||
          has_outliers({}, {shape_.rows, shape_.cols, shape_.clusters}, outcome))
        fit.phase = fit_phase::dropped;
    }
    return found;
  }

 private:
  std::vector<lockstep_fit<T>> laid_out(const table_batch& batch, const matrix_ref<int>& labels) {
    std::vector<lockstep_fit<T>> fits(batch.count);
    for (index_t number = 0; number < batch.count; ++number) {
      lockstep_fit<T>& fit = fits[number];
      fit.number = number;
      fit.frame = &frames_.ref()(number, 0);
      fit.table = {.values = tables_.emplace_back(k_, batch[number].widening<T>(), row_major).ref(),
                   .centre = fit.frame,
                   .base = fit.frame + batch.cols};
      fit.labels = &labels(0, number);
      fit.centroids = fit.share_of(centroids_.ref(), shape_.clusters);
      fit.previous = fit.share_of(previous_.ref(), shape_.clusters);
      fit.sums = fit.share_of(sums_.ref(), shape_.clusters);
      fit.shifts = &shifts_.ref()(number, 0);
      fit.limits = fit.shifts + shape_.clusters;
    }
    return fits;
  }

  void move(double tol) const {
    group_.for_items(shape_.clusters, shape_.cols, move_centroid{}, fit_phase::stepping);
    group_.for_items(1, shape_.clusters, count_step{tol}, fit_phase::stepping);
  }

  void step_until_rest(const kmeans_options& options, const std::function<void()>& report) const {
    constexpr index_t steps_ahead = 8;
    constexpr fit_phase stepping = fit_phase::stepping;
    const auto is_stepping = [](const lockstep_fit<T>& fit) { return fit.phase == stepping; };
    const double share_of_gap = options.tol / static_cast<double>(4 * shape_.cols);
    const buffer<double> distances = group_.template allocate<double>(1, shape_.rows);
    group_.for_items(1, shape_.clusters, begin_start{});
    for (index_t step = 0; step < options.max_iterations; ++step) {
      if (step > 0 && step % steps_ahead == 0 && std::ranges::none_of(fits(), is_stepping)) return;
      report();
      search_->run(lockstep_work::labels_and_sums, stepping);
      search_->measure_if_any_is_empty(distances.ref());
      group_.for_items(1, shape_.rows, restart_empty_clusters{distances.ref()}, stepping);
      move(options.tol);
      if (options.tol > 0)
        group_.for_items(shape_.clusters, shape_.clusters, limit_shift{share_of_gap}, stepping);
      group_.for_items(1, shape_.clusters, end_step{options.max_iterations}, stepping);
    }
  }

  /// Ends a start.
  void measure(const matrix_ref<T>& best, bool is_first) const {
    search_->run(lockstep_work::labels_and_sums);
    const buffer<double> squares = group_.for_column_chunks(measure_chunk{});
    const index_t each = squares.rows() / shape_.count * shape_.cols;
    group_.for_items(
        1, each, end_start<T>{packed_ref<const double>(squares.data(), shape_.count, each), best, is_first});
  }

  K k_;  ///< First, since the others' memory is freed in the order of its stream.
  lockstep_shape shape_;
  buffer<T> centroids_;
  buffer<T> previous_;
  buffer<double> sums_;
  buffer<double> shifts_;  ///< And their limits.
  buffer<double> frames_;
  std::vector<resident_table<T>> tables_;
  fit_group<T, K> group_;
  std::unique_ptr<lockstep_search> search_;
};

}  // namespace paraxis::detail
