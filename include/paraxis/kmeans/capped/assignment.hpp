#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/kmeans/capped/flow.hpp"
#include "paraxis/kmeans/capped/prices.hpp"
#include "paraxis/kmeans/capped/seating.hpp"
#include "paraxis/kmeans/capped/shortlists.hpp"

namespace paraxis::detail {

/// Assigns rows to clusters of at most `cap` rows. Prices bring the sizes close, on the back end, and a flow
/// among the rows nearest to changing their minds settles the rest exactly.
///
/// Each row's list always has its cluster in the latest settled assignment, so the lists always allow one.
/// Rows of weight 0 have no cluster until the end.
template <class T, cluster_kernels<T> K>
class capped_assignment {
 public:
  /// This rank's `labels` may exceed the cap, but leave no cluster empty. The `inertia` is only a scale.
  capped_assignment(const cluster_parts<T, K>& rows, index_t cap, const matrix_ref<const T>& centroids,
                    const matrix_ref<const int>& labels, double inertia, const stage& stage)
      : k_(rows.k()),
        rows_(rows),
        cap_(cap),
        centroids_(centroids),
        stage_(stage),
        mean_weight_(
            rows.ranks().sum(std::accumulate(rows.part_weights().begin(), rows.part_weights().end(), 0.0)) /
            static_cast<double>(rows.positive_rows())),
        lists_(rows, centroids.rows),
        prices_(centroids.rows, cap, inertia / static_cast<double>(rows.positive_rows())) {
    k_.copy(labels, lists_.labels());
    lists_.renew(centroids_, {}, stage_);
    settled_ = on_host(k_, labels);
    spill_overflow();
  }

  /// Resident.
  [[nodiscard]] matrix_ref<const int> labels() const { return lists_.labels(); }

  [[nodiscard]] const std::vector<double>& prices() const { return prices_.values(); }

  /// Collective, after an exact run: the worth of each cluster's places, and its rows' margins.
  [[nodiscard]] std::vector<double> removal_costs() const {
    const std::vector<double> margins = lists_.margins();
    std::vector<double> costs(centroids_.rows);
    for (index_t row = 0; row < std::ssize(settled_); ++row) {
      if (settled_[row] != no_cluster) costs[settled_[row]] += margins[row] + prices()[settled_[row]];
    }
    return rows_.ranks().sum(std::move(costs));
  }

  /// Looks at all centroids again.
  void renew_lists() {
    std::vector<double> for_mean_weight = prices_.values();
    for (double& price : for_mean_weight) price /= mean_weight_;
    assign(k_, settled_, lists_.labels());
    lists_.renew(centroids_, for_mean_weight, stage_);
  }

  void follow_centroids() const { lists_.measure_again(centroids_, stage_); }

  /// Labels the rows. Unless it must be exact, it may leave a few in a hundred beyond the caps, and returns
  /// what keeping to them would add to the inertia, to first order.
  double run(bool must_be_exact) {
    constexpr index_t most_adjustments = 60;
    const index_t rows = rows_.positive_rows();
    const index_t close = rows / 200 + centroids_.rows / 8;
    prices_.restart();
    std::vector<index_t> sizes = lists_.choose(prices_.values());
    for (index_t i = 0; i < most_adjustments && prices_.total_imbalance(sizes) > close; ++i) {
      prices_.adjust(sizes);
      sizes = lists_.choose(prices_.values());
    }
    if (!must_be_exact && prices_.total_imbalance(sizes) <= rows / 20) return prices_.value_of_excess(sizes);
    settle(sizes);
    return 0;
  }

  /// Gives the rows of weight 0 the places that are left. Returns this rank's labels.
  [[nodiscard]] std::vector<int> finish() {
    std::vector<index_t> waiting;
    for (index_t row = 0; row < std::ssize(settled_); ++row) {
      if (settled_[row] == no_cluster) waiting.push_back(row);
    }
    if (rows_.ranks().all(waiting.empty())) return std::move(settled_);
    std::vector<index_t> room = sizes_of(settled_);
    for (index_t& places : room) places = cap_ - places;
    lists_.renew(centroids_, {}, stage_);
    with_seating(std::move(room), [&](seating<T>& seats) { seat(waiting, seats); });
    return std::move(settled_);
  }

  /// Collective.
  [[nodiscard]] std::vector<index_t> sizes_of(const std::vector<int>& labels) const {
    std::vector<index_t> sizes(centroids_.rows);
    for (const int label : labels) {
      if (label != no_cluster) ++sizes[label];
    }
    return rows_.ranks().sum(std::move(sizes));
  }

 private:
  template <class Use>
  void with_seating(std::vector<index_t> room, Use use) const {
    const std::vector<T> points = on_host(k_, centroids_);
    seating<T> seats(
        {.values = packed_ref(points.data(), centroids_.rows, centroids_.cols), .scale = rows_.table().scale},
        std::move(room));
    use(seats);
  }

  void seat(const std::vector<index_t>& waiting, seating<T>& seats) {
    const std::vector<candidate> lists = lists_.of(waiting);
    const auto width = static_cast<std::size_t>(lists_.width());
    seats.in_turn(rows_.ranks(), [&] {
      for (std::size_t i = 0; i < waiting.size(); ++i)
        settled_[waiting[i]] = seats.take_best({&lists[i * width], width});
    });
  }

  /// The first settled assignment need not be good: each cluster keeps its first rows, and the rest go
  /// nearby.
  void spill_overflow() {
    static_cast<void>(lists_.choose(prices_.values()));
    const std::vector<int> chosen = on_host(k_, labels());
    with_seating(std::vector(centroids_.rows, cap_), [&](seating<T>& seats) {
      std::vector<index_t> waiting;
      seats.in_turn(rows_.ranks(), [&] {
        for (index_t row = 0; row < std::ssize(settled_); ++row) {
          if (chosen[row] == no_cluster) {
            settled_[row] = no_cluster;
          } else if (!seats.take(settled_[row])) {
            waiting.push_back(row);
          }
        }
      });
      seat(waiting, seats);
    });
    assign(k_, settled_, lists_.labels());
    lists_.list_labels();
    follow_centroids();
  }

  /// How many rows of each cluster a flow should need: for its own imbalance, and for others' that pass
  /// through.
  [[nodiscard]] index_t first_quota(const std::vector<index_t>& sizes) const {
    index_t worst = 0;
    for (index_t cluster = 0; cluster < std::ssize(sizes); ++cluster)
      worst = std::max(worst, std::abs(prices_.imbalance(cluster, sizes[cluster])));
    const double through =
        static_cast<double>(prices_.total_imbalance(sizes)) / std::sqrt(static_cast<double>(sizes.size()));
    return 32 + 2 * (worst + static_cast<index_t>(through));
  }

  /// Up to `quota` of this rank's rows in each cluster: those of least margin.
  [[nodiscard]] std::vector<index_t> marginal_rows(const std::vector<int>& labels, index_t quota) const {
    const std::vector<double> margins = lists_.margins();
    std::vector<std::vector<std::pair<double, index_t>>> members(centroids_.rows);
    for (index_t row = 0; row < std::ssize(labels); ++row) {
      if (labels[row] != no_cluster) members[labels[row]].emplace_back(margins[row], row);
    }
    std::vector<index_t> rows;
    for (auto& cluster : members) {
      const auto end = cluster.begin() + std::min<index_t>(quota, std::ssize(cluster));
      std::nth_element(cluster.begin(), end, cluster.end());
      std::transform(cluster.begin(), end, std::back_inserter(rows),
                     [](const auto& member) { return member.second; });
    }
    std::ranges::sort(rows);
    return rows;
  }

  /// Every rank solves the same flow, with more rows each time until there is a solution.
  void settle(const std::vector<index_t>& sizes) {
    const rank_group& ranks = rows_.ranks();
    settled_ = on_host(k_, labels());
    for (index_t quota = first_quota(sizes);; quota *= 4) {
      const std::vector<index_t> offered = marginal_rows(settled_, quota);
      std::vector<int> own(offered.size());
      std::ranges::transform(offered, own.begin(), [&](index_t row) { return settled_[row]; });
      capped_flow flow(ranks.all_gather(std::move(own)), ranks.all_gather(lists_.of(offered)), sizes, cap_,
                       prices_.values());
      if (!flow.solve()) {
        if (quota >= rows_.all_rows()) throw error("no assignment was found within the cap on cluster size");
        continue;
      }
      const index_t before = rank_rows(ranks, std::ssize(offered)).before;
      for (index_t i = 0; i < std::ssize(offered); ++i) settled_[offered[i]] = flow.labels()[before + i];
      prices_.assign(flow.prices());
      return assign(k_, settled_, lists_.labels());
    }
  }

  K k_;
  const cluster_parts<T, K>& rows_;
  index_t cap_;
  matrix_ref<const T> centroids_;
  stage stage_;
  double mean_weight_;
  shortlists<T, K> lists_;
  cluster_prices prices_;
  std::vector<int> settled_;
};

}  // namespace paraxis::detail
