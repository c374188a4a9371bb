#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/kmeans/cluster_parts.hpp"
#include "paraxis/kmeans/seeding_tasks.hpp"

namespace paraxis::detail {

/// D^2 sampling: draws rows with probability proportional to their "mass", which is the weight at first, and
/// then the weight times the squared distance to the nearest point so far. Draws invert the prefix sum of all
/// rows' masses, so they do not depend on how the rows are split into parts.
///
/// Kept rows cache their distances. Others recompute them in each pass.
template <class T, cluster_kernels<T> K>
class d2_sampler {
 public:
  d2_sampler(const cluster_parts<T, K>& rows, index_t most_trials, const stage& stage)
      : rows_(rows),
        k_(rows.k()),
        stage_(stage),
        masses_(k_.template allocate<double>(1 + most_trials, row_chunks::most_in(rows.part_rows()))),
        scratch_(k_.template allocate<double>(most_trials, row_chunks(rows.part_rows()).length)) {
    go_by_weights();
  }

  void go_by_weights() {
    by_distance_ = false;
    part_masses_ = rows_.part_weights();
    if (rows_.is_kept()) rows_.for_each({}, [&](const part& kept) { weigh(kept); });
  }

  /// Fills `drawn`, resident and packed, and gives the rows' `numbers` if asked.
  void draw(std::uint64_t stream, const matrix_ref<T>& drawn, std::vector<index_t>* numbers = nullptr) {
    const buffer<index_t> rows =
        numbers != nullptr ? k_.template allocate<index_t>(drawn.rows, 1) : buffer<index_t>();
    const draw_plan plan = plan_draws(stream, drawn, rows.data());
    const auto draw_from = [&](const part& next) {
      recall_masses(next);
      const buffer<double> shares =
          plan.shares.empty() ? buffer<double>() : upload(k_, plan.shares[next.number]);
      k_.for_items(drawn.rows, draw_rows<T>{next.table, mass_of(next), masses_.data(), stream, drawn,
                                            rows.data(), rows_.rows_before() + next.first_row, latest_,
                                            scratch_.ref(), shares.data()});
    };
    rows_.for_each(stage_, draw_from, plan.shares.empty() ? nullptr : &plan.has_draws);
    all_reduce_sum(k_, rows_.ranks(), drawn);
    if (numbers != nullptr) *numbers = rows_.ranks().sum(fetch(k_, rows));
  }

  /// A round of greedy k-means++. `tried` has the last of the `seeds` so far, or the very first seed, and
  /// then any candidates. The best one goes to the top of `tried`, and is appended to `seeds`.
  void keep_best(const matrix_ref<T>& tried, const matrix_ref<T>& seeds, double* mass_left) {
    start_measuring();
    T* const seed = seeds.data + seeds.rows * seeds.cols;
    if (rows_.stays_resident()) {
      const matrix_ref<double> masses = try_on({rows_.table()}, tried);
      k_.for_items(1, keep_best_trial<T>{tried, masses, seed, mass_left});
    } else {
      keep_best_among_parts(tried, seed, mass_left);
    }
    points_ = seeds.middle_rows(0, seeds.rows + 1);
    latest_ = rows_.is_kept() ? tried.data : nullptr;
    by_distance_ = true;
  }

  /// `points` holds all so far, the new ones last. Returns the total mass of all ranks' rows.
  double add_points(const matrix_ref<const T>& points) {
    const index_t known = std::exchange(points_, points).rows;
    by_distance_ = true;
    part_masses_.clear();
    rows_.for_each(stage_, [&](const part& next) {
      measure(next, rows_.is_kept() ? known : 0);
      part_masses_.push_back(sum_of(download(k_, weigh(next).read_only())));
    });
    return rows_.ranks().sum(sum_of(part_masses_));
  }

  /// For each point added, the weight of the rows that are nearest to it.
  [[nodiscard]] buffer<double> weigh_points() {
    const buffer<double> sums = k_.template allocate<double>(points_.rows, 2);
    rows_.add_up(stage_, sums.ref(), [&](const part& next) {
      recall(next);
      sum_clusters(k_, next.table.weights_alone(), owners_.data(), sums.ref());
    });
    return packed_copy(k_, sums.cref().middle_cols(1, 1));
  }

 private:
  using part = cluster_part<T>;

  static double sum_of(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
  }

  [[nodiscard]] row_masses mass_of(const part& next) const {
    return {next.table.weights, by_distance_ ? nearest_.data() : nullptr};
  }

  [[nodiscard]] matrix_ref<double> masses_of(const part& next, index_t trials) const {
    return packed_ref(masses_.data(), trials, row_chunks(next.table.rows()).count(), row_major, K::on_device);
  }

  matrix_ref<double> weigh(const part& next) {
    const row_chunks chunks(next.table.rows());
    k_.for_items(chunks.count(), weigh_chunks{chunks, mass_of(next), masses_.data()});
    return masses_of(next, 1);
  }

  void start_measuring() {
    if (nearest_.rows() == 0)
      nearest_ = filled_vector(k_, rows_.part_rows(), std::numeric_limits<double>::max());
  }

  /// Brings the rows up to date with the points from `first` on.
  void measure(const part& next, index_t first) {
    const index_t rows = next.table.rows();
    if (first == 0) {
      nearest_ = {};
      start_measuring();
      owners_ = filled_vector(k_, rows, no_cluster);
    }
    const matrix_ref<const T> points = points_.middle_rows(first, points_.rows - first);
    if (points.rows == 0) return;
    const buffer<double> distances = k_.template allocate<double>(rows, 1);
    const buffer<int> labels = k_.template allocate<int>(rows, 1);
    // The points come in batches of one size, so kept rows can reuse one search.
    if (!search_ || !rows_.is_kept()) search_ = search_nearest(k_, next.table, points.rows, false);
    search_->run({points, labels.data()}, {});
    measure_rows(k_, next.table, points, labels.data(), distances.data());
    k_.for_entries(rows, 1,
                   adopt_nearer{distances.data(), labels.data(), static_cast<int>(first), nearest_.data(),
                                owners_.data()});
  }

  void recall(const part& next) {
    if (!rows_.is_kept()) measure(next, 0);
  }

  matrix_ref<double> try_on(const part& next, const matrix_ref<T>& tried) {
    const matrix_ref<double> masses = masses_of(next, tried.rows);
    try_seeds(k_, next.table, seed_trials<T>{tried, nearest_.data(), masses});
    return masses;
  }

  void keep_best_among_parts(const matrix_ref<T>& tried, T* seed, double* mass_left) {
    std::vector<std::vector<double>> by_trial(tried.rows);
    matrix_ref<double> masses;
    rows_.for_each(stage_, [&](const part& next) {
      recall(next);
      masses = try_on(next, tried);
      const std::vector<double> found = download(k_, masses.read_only());
      for (index_t trial = 0; trial < tried.rows; ++trial) {
        const auto first = found.begin() + trial * masses.cols;
        by_trial[trial].push_back(std::accumulate(first, first + masses.cols, 0.0));
      }
    });
    std::vector<double> totals(tried.rows);
    std::ranges::transform(by_trial, totals.begin(), sum_of);
    totals = rows_.ranks().sum(std::move(totals));

    const index_t best = best_trial(tried.rows, [&](index_t trial) { return totals[trial]; });
    part_masses_ = std::move(by_trial[best]);
    k_.for_entries(1, 1, fill_values<double>{mass_left, totals[best]});
    const matrix_ref<const T> chosen = tried.middle_rows(best, 1);
    k_.copy(chosen, packed_ref(seed, 1, tried.cols, row_major, K::on_device));
    if (best == 0) return;
    k_.copy(chosen, tried.middle_rows(0, 1));
    if (!masses.empty()) k_.copy(masses.middle_rows(best, 1).read_only(), masses.middle_rows(0, 1));
  }

  void recall_masses(const part& next) {
    if (by_distance_) recall(next);
    if (!rows_.is_kept()) weigh(next);
  }

  /// Which part each draw falls in. It is empty if there is only one part in all.
  struct draw_plan {
    std::vector<bool> has_draws;
    std::vector<std::vector<double>> shares;  ///< By part: how far into its mass each draw falls, or -1.
  };

  /// Also zeroes the results: each rank fills in only its own draws, and an all-reduce sums them.
  [[nodiscard]] draw_plan plan_draws(std::uint64_t stream, const matrix_ref<T>& drawn, index_t* rows) const {
    if (rows_.stays_resident()) return {};
    k_.for_entries(drawn.rows * drawn.cols, 1, fill_values<T>{drawn.data, 0});
    if (rows != nullptr) k_.for_entries(drawn.rows, 1, fill_values<index_t>{rows, 0});

    const std::vector<double> rank_masses = rows_.ranks().all_gather(std::vector{sum_of(part_masses_)});
    const auto locate = [](const std::vector<double>& masses, double& target) {
      return locate_mass(
          serial_team{}, std::ssize(masses), [&](index_t i) { return masses[i]; }, target);
    };
    const std::size_t parts = std::max<std::size_t>(part_masses_.size(), 1);
    draw_plan plan{std::vector<bool>(parts, false), std::vector(parts, std::vector<double>())};
    for (index_t draw = 0; draw < drawn.rows; ++draw) {
      double target = unit_uniform(stream, draw) * sum_of(rank_masses);
      if (locate(rank_masses, target) != rows_.ranks().rank() || part_masses_.empty()) continue;
      const index_t number = locate(part_masses_, target);
      plan.has_draws[number] = true;
      plan.shares[number].resize(drawn.rows, -1);
      plan.shares[number][draw] = part_masses_[number] > 0 ? target / part_masses_[number] : 0;
    }
    return plan;
  }

  const cluster_parts<T, K>& rows_;
  K k_;
  stage stage_;
  bool by_distance_ = false;
  matrix_ref<const T> points_;
  const T* latest_ = nullptr;  ///< The last seed, if the chunks' masses count it and `nearest_` does not yet.
  std::vector<double> part_masses_;  ///< Unused for a whole table.

  // Of the kept rows, or of the part in hand.
  buffer<double> masses_;
  buffer<double> scratch_;
  buffer<double> nearest_;
  buffer<int> owners_;
  std::unique_ptr<nearest_search<T>> search_;
};

}  // namespace paraxis::detail
