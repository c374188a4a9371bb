#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "paraxis/kmeans/batched/average_tasks.hpp"
#include "paraxis/kmeans/batched/fit_group.hpp"
#include "paraxis/kmeans/batched/step_tasks.hpp"
#include "paraxis/kmeans/moving_average.hpp"

namespace paraxis::detail {

/// The steps of `moving_average`, for fits in lockstep. They all deal their rows alike.
template <class T, lockstep_kernels<T> K>
class lockstep_averages {
 public:
  lockstep_averages(const fit_group<T, K>& whole, const averaging_schedule& schedule, std::uint64_t stream)
      : whole_(whole),
        shape_(whole.shape()),
        schedule_(schedule),
        stream_(stream),
        deal_(batch_deal::of(shape_.rows, schedule.batches, substream(stream, 0))),
        most_rows_(deal_.most_in_a_batch(shape_.rows)),
        axes_(whole.template allocate<T>(shape_.clusters, shape_.cols)),
        histories_(whole.template allocate<cluster_history>(shape_.clusters, 1)),
        values_(whole.template allocate<T>(most_rows_, shape_.cols)),
        arranged_(whole.template allocate<T>(shape_.clusters, shape_.cols)),
        labels_(whole.template allocate<int>(1, std::max(most_rows_, shape_.clusters))),
        sums_(whole.template allocate<double>(2 * shape_.clusters, shape_.cols + 1)),
        states_{whole.data(), axes_.ref(), histories_.data(), static_cast<double>(schedule.batches)},
        batches_(fits_of_batches()),
        halves_(fits_of_halves()) {}

  void run(const std::function<void()>& report) const {
    whole_.for_items(shape_.clusters, shape_.cols, begin_averaging<T>{states_, substream(stream_, 1)});
    for (index_t step = 0; step < schedule_.steps(); ++step) {
      report();
      sum_batch(step % schedule_.batches);
      batches_.for_items(shape_.clusters, shape_.cols,
                         average_own_batch<T>{states_, averaging_rate::of(schedule_.rate(step)),
                                              averaging_rate::of(schedule_.tracking_rate(step)),
                                              step >= schedule_.closing_step()});
      if (schedule_.relocates_after(step)) relocate(step, substream(stream_, 2 + step));
    }
    if (schedule_.closing_step() < schedule_.steps())
      whole_.for_items(shape_.clusters, shape_.cols, move_centroid{});
  }

  /// After a run, each fit's `moving_average::gain_left`.
  [[nodiscard]] std::vector<double> missed_gains(std::uint64_t stream) const {
    const std::vector<std::vector<cluster_price>> prices = price(stream);
    std::vector<double> gains(shape_.count);
    for (const index_t fit : kept_) gains[fit] = missed_gain(prices[fit]) * states_.batches;
    return gains;
  }

 private:
  /// Their sums have a row for each side of a cluster.
  [[nodiscard]] fit_group<T, K> fits_of_batches() const {
    std::vector<lockstep_fit<T>> fits = whole_.fits();
    for (lockstep_fit<T>& fit : fits) {
      fit.labels = &labels_.ref()(fit.number, 0);
      fit.sums = fit.share_of(sums_.ref(), 2 * shape_.clusters);
    }
    return {whole_.k(), {shape_.count, most_rows_, shape_.cols, shape_.clusters, 2}, fits};
  }

  /// Their rows are the centroids that may leave, and their centroids those that stay.
  [[nodiscard]] fit_group<T, K> fits_of_halves() const {
    const index_t leavers = centroid_halves{shape_.clusters, stream_}.leavers();
    std::vector<lockstep_fit<T>> fits = batches_.fits();
    for (lockstep_fit<T>& fit : fits) {
      const matrix_ref<T> arranged = fit.share_of(arranged_.ref(), shape_.clusters);
      fit.table.values = arranged.middle_rows(0, leavers);
      fit.centroids = arranged.corner(leavers, 0);
    }
    return {whole_.k(), {shape_.count, leavers, shape_.cols, shape_.clusters - leavers}, fits};
  }

  void sum_batch(index_t batch) const {
    const index_t rows = deal_.count_before(batch, shape_.rows);
    batches_.for_items(ceil_div(rows, batch_deal::longest_run), std::min<index_t>(shape_.cols, 128),
                       gather_own_batch<T>{whole_.data(), deal_, batch, rows, most_rows_, values_.ref()});
    const auto search = batches_.search(rows);
    search->run(lockstep_work::labels);
    batches_.for_items(ceil_div(rows, take_sides<T>::rows_in_item), shape_.cols, take_own_sides<T>{states_});
    search->run(lockstep_work::sums);
  }

  /// Each fit's prices, or none if it has been dropped.
  [[nodiscard]] std::vector<std::vector<cluster_price>> price(std::uint64_t stream) const {
    const centroid_halves halves{shape_.clusters, stream};
    const buffer<cluster_price> resident = whole_.template allocate<cluster_price>(1, shape_.clusters);
    whole_.for_items(shape_.clusters, shape_.cols, arrange_own_halves<T>{halves, arranged_.ref()});
    halves_.search(halves.leavers())->run(lockstep_work::labels);
    halves_.for_items(shape_.clusters, shape_.cols, price_own_clusters<T>{states_, halves, resident.ref()});

    const std::vector<cluster_price> all = fetch(whole_.k(), resident);
    std::vector<std::vector<cluster_price>> prices(shape_.count);
    for (const index_t fit : kept_) {
      const auto first = all.begin() + fit * shape_.clusters;
      prices[fit].assign(first, first + shape_.clusters);
    }
    return prices;
  }

  void relocate(index_t step, std::uint64_t stream) const {
    const std::vector<std::vector<cluster_price>> prices = price(stream);
    const auto round = relocation_round::with(schedule_.relocation_left(step), shape_.clusters);
    std::vector<merge_and_split> moves(shape_.count * round.most, relocate_own_centroids<T>::none);
    for (const index_t fit : kept_)
      std::ranges::copy(plan_relocations(prices[fit], round), moves.begin() + fit * round.most);
    const buffer<merge_and_split> sent = upload(whole_.k(), moves);
    whole_.for_items(
        round.most, shape_.cols,
        relocate_own_centroids<T>{
            states_, packed_ref<const merge_and_split>(sent.data(), shape_.count, round.most), stream});
  }

  [[nodiscard]] std::vector<index_t> fits_not_dropped() const {
    std::vector<index_t> kept;
    for (const lockstep_fit<T>& fit : whole_.fits()) {
      if (fit.phase != fit_phase::dropped) kept.push_back(fit.number);
    }
    return kept;
  }

  const fit_group<T, K>& whole_;
  lockstep_shape shape_;
  averaging_schedule schedule_;
  std::uint64_t stream_;
  batch_deal deal_;
  index_t most_rows_;
  buffer<T> axes_;
  buffer<cluster_history> histories_;
  buffer<T> values_;
  buffer<T> arranged_;
  buffer<int> labels_;
  buffer<double> sums_;
  group_averages<T> states_;
  fit_group<T, K> batches_;
  fit_group<T, K> halves_;
  std::vector<index_t> kept_ = fits_not_dropped();
};

}  // namespace paraxis::detail
