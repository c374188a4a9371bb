#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/kmeans/method.hpp"
#include "paraxis/kmeans/relocation.hpp"
#include "paraxis/kmeans/row_batches.hpp"

namespace paraxis::detail {

/// Mini-batch k-means by exponential moving averages, after e-means (Bessa and others, arXiv 2611.09501). A
/// centroid forgets a row before it meets it again, so no row holds on to a centroid by its own pull, as rows
/// do in Lloyd's steps. Each batch's sums are all-reduced over parts and ranks.
template <class T, cluster_kernels<T> K>
class moving_average {
 public:
  /// It moves the resident `centroids`. The `schedule` must outlive it, and may get more passes between runs.
  moving_average(const cluster_parts<T, K>& rows, const matrix_ref<T>& centroids, centroid_kind kind,
                 const averaging_schedule& schedule)
      : k_(rows.k()),
        rows_(rows),
        schedule_(schedule),
        is_spherical_(kind == centroid_kind::spherical),
        axes_(k_.template allocate<T>(centroids.rows, centroids.cols)),
        histories_(k_.template allocate<cluster_history>(centroids.rows, 1)),
        sums_(k_.template allocate<double>(2 * centroids.rows, centroids.cols + 1)),
        state_{rows.table(), centroids, axes_.ref(), histories_.data(),
               static_cast<double>(schedule.batches)} {}

  /// No centroid is relocated before the step `first_relocation`.
  void run(std::uint64_t stream, index_t first_relocation, const stage& stage) {
    const row_batches<T, K> batches(rows_, schedule_.batches, substream(stream, 0));
    const buffer<int> labels = k_.template allocate<int>(batches.most_rows(), 1);
    const bool relocates = first_relocation < schedule_.steps() && clusters() >= 3;
    // Relocation is over when the closing pass begins, so the totals can have half of the room for sums.
    const matrix_ref<double> totals = sums_.ref().middle_rows(clusters(), clusters());
    k_.for_entries(axes_.cols(), clusters(), forget_history<T>{state_, substream(stream, 1)});

    for (index_t step = 0; step < schedule_.steps(); ++step) {
      rows_.report_step(stage, step, schedule_.steps());
      if (step == schedule_.closing_step()) clear(totals);
      const bool has_sides = relocates && schedule_.relocation_left(step) > 0;
      const matrix_ref<double> sums = sums_.ref().middle_rows(0, (has_sides ? 2 : 1) * clusters());
      rows_.add_up(stage, sums, [&](const cluster_part<T>& part) {
        if (!batch_) take_batch(batches.gather(part, step % schedule_.batches));
        sum_batch(labels.data(), sums);
      });
      k_.for_items(
          clusters(),
          average_batch<T>{state_, sums.read_only(), is_spherical_, averaging_rate::of(schedule_.rate(step)),
                           averaging_rate::of(schedule_.tracking_rate(step)),
                           step >= schedule_.closing_step() ? totals : matrix_ref<double>{}});
      if (!relocates || step < first_relocation || !schedule_.relocates_after(step)) continue;

      const std::uint64_t halving = substream(stream, 2 + step);
      const std::vector<cluster_price> prices = price_relocations(k_, state_, halving, heirs_);
      // A GPU prepares the next batch while the host plans.
      if (rows_.stays_resident()) take_batch(batches.gather({rows_.table()}, (step + 1) % schedule_.batches));
      relocate(plan_relocations(prices, relocation_round::with(schedule_.relocation_left(step), clusters())),
               halving);
    }
    search_ = {};
    if (schedule_.closing_step() < schedule_.steps()) move_to_means(totals);
    broadcast(k_, rows_.ranks(), state_.centroids);
  }

  /// After a run, the `missed_gain` of the whole table.
  [[nodiscard]] double gain_left(std::uint64_t stream) {
    return rows_.ranks().broadcast(missed_gain(price_relocations(k_, state_, stream, heirs_)) *
                                   state_.batches);
  }

  /// After a run, the centroids that would be missed least. There may be fewer than `most`.
  [[nodiscard]] std::vector<index_t> least_useful(index_t most, std::uint64_t stream) {
    constexpr index_t tries = 8;  // In each, only half of them may leave.
    std::pair<double, std::vector<index_t>> best{std::numeric_limits<double>::infinity(), {}};
    for (index_t i = 0; i < tries && most > 0; ++i) {
      const std::vector<cluster_price> prices = price_relocations(k_, state_, substream(stream, i), heirs_);
      std::vector<index_t> found = cheapest_to_merge(prices, most);
      found.resize(std::min({std::ssize(found), most, clusters() / 2}));
      double cost = 0;
      for (const index_t cluster : found) cost += prices[cluster].cost;
      if (cost < best.first) best = {cost, std::move(found)};
    }
    return rows_.ranks().broadcast(std::move(best.second));
  }

  /// One pass through the kept rows in order, with no forgetting, for centroids that stand for rows of these
  /// `weights` already. Returns their new weights.
  std::vector<double> absorb_rows(std::vector<double> weights) {
    std::vector<cluster_history> histories(weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) histories[i].weight = weights[i];
    const buffer<cluster_history> resident = upload(k_, histories);
    averages_ref<T> state = state_;
    state.histories = resident.data();

    const partition batches{rows_.part_rows(), ceil_div(rows_.part_rows(), schedule_.batches)};
    const buffer<int> labels = k_.template allocate<int>(batches.piece, 1);
    const matrix_ref<double> sums = sums_.ref().middle_rows(0, clusters());
    for (index_t batch = 0; batch < batches.count(); ++batch) {
      take_batch(rows_.table().middle_rows(batches.first(batch), batches.size(batch)));
      sum_batch(labels.data(), sums);
      k_.for_items(clusters(), average_batch<T>{state, sums.read_only(), is_spherical_, {1, 1}});
    }
    std::ranges::transform(fetch(k_, resident), weights.begin(), &cluster_history::weight);
    return weights;
  }

 private:
  [[nodiscard]] index_t clusters() const { return state_.centroids.rows; }

  void clear(const matrix_ref<double>& sums) const {
    k_.for_entries(sums.rows * sums.cols, 1, fill_values<double>{sums.data, 0});
  }

  void take_batch(const cluster_table<T>& batch) {
    batch_ = batch;
    if (batch.rows() > 0) search_.take_rows(k_, batch, clusters());
  }

  void sum_batch(int* labels, const matrix_ref<double>& sums) {
    const cluster_table<T> batch = *std::exchange(batch_, std::nullopt);
    if (batch.rows() == 0) return clear(sums);
    const bool has_sides = sums.rows > clusters();
    search_.run({state_.centroids.read_only(), labels, has_sides ? nullptr : sums.data});
    if (!has_sides) return;
    if (batch.is_sparse()) {
      const buffer<double> middles = k_.template allocate<double>(clusters(), 1);
      k_.for_items(clusters(), project_centroids<T>{state_, middles.data()});
      k_.for_items(batch.rows(), take_sparse_sides<T>{batch, axes_.data(), middles.data(), labels});
    } else {
      k_.for_items(ceil_div(batch.rows(), take_sides<T>::rows_in_item),
                   take_sides<T>{batch, state_.centroids.data, axes_.data(), labels});
    }
    sum_clusters(k_, batch, labels, sums);
  }

  void relocate(std::vector<merge_and_split> own_plan, std::uint64_t stream) const {
    const std::vector<merge_and_split> moves = rows_.ranks().broadcast(std::move(own_plan));
    if (!moves.empty())
      k_.for_items(std::ssize(moves), relocate_centroids<T>{state_, upload(k_, moves).data(), stream});
    broadcast(k_, rows_.ranks(), state_.centroids);
  }

  /// The axes are spent by now, and take the earlier centroids.
  void move_to_means(const matrix_ref<double>& totals) const {
    k_.for_items(clusters(), move_centroids<T>{rows_.table(), totals.read_only(), state_.centroids,
                                               axes_.ref(), sums_.data(), is_spherical_});
  }

  K k_;
  const cluster_parts<T, K>& rows_;
  const averaging_schedule& schedule_;
  bool is_spherical_;
  buffer<T> axes_;
  buffer<cluster_history> histories_;
  buffer<double> sums_;
  averages_ref<T> state_;
  std::optional<cluster_table<T>> batch_;  ///< Taken by `search_`, and not yet summed.
  rough_search<T> search_;
  rough_search<T> heirs_;
};

}  // namespace paraxis::detail
