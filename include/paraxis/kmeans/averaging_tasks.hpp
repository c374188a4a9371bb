#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/random.hpp"
#include "paraxis/kmeans/cluster_table.hpp"

// The parts of a step of moving averages.
namespace paraxis::detail {

/// Deals all ranks' rows to the batches like cards, a short run at a time, and each round from a random batch
/// on. So every batch is a fair sample, even of sorted or periodic rows, and a pass meets each row once.
struct batch_deal {
  static constexpr index_t longest_run = 4;  ///< Neighbours in a column-major table share a cache line.

  index_t batches;
  index_t run;
  std::uint64_t stream;

  static constexpr batch_deal of(index_t rows, index_t batches, std::uint64_t stream) {
    return {batches, rows >= 256 * batches ? longest_run : 1, stream};
  }

  /// Among so many consecutive rows.
  [[nodiscard]] constexpr index_t most_in_a_batch(index_t rows) const {
    return std::min(rows, rows / batches + 3 * run);
  }

  [[nodiscard]] constexpr index_t start_of_run(index_t batch, index_t round) const {
    const auto turn = static_cast<index_t>((mix_bits(stream + round) >> 32U) * batches >> 32U) + batch;
    return (round * batches + (turn < batches ? turn : turn - batches)) * run;
  }

  /// A batch's rows are in ascending order.
  [[nodiscard]] constexpr index_t row_at(index_t batch, index_t place) const {
    if (run == 1) return start_of_run(batch, place);
    return start_of_run(batch, place / longest_run) + place % longest_run;
  }

  [[nodiscard]] constexpr index_t count_before(index_t batch, index_t row) const {
    const index_t round = row / (batches * run);
    return round * run + std::clamp<index_t>(row - start_of_run(batch, round), 0, run);
  }
};

/// Copies a batch's rows from its place `first` on, a few to an item.
template <class T>
struct gather_batch {
  cluster_table<T> table;
  index_t first_row;  ///< The table's, among all ranks' rows.
  batch_deal deal;
  index_t batch;
  index_t first;
  matrix_ref<T> values;
  double* weights;

  [[nodiscard]] constexpr index_t length() const {
    return std::min<index_t>(batch_deal::longest_run * values.cols, 512);
  }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t item, const Team& team) const {
    constexpr index_t count = batch_deal::longest_run;
    index_t rows[count];
    T* to[count];
    for (index_t i = 0; i < count; ++i) {
      const index_t place = std::min(item * count + i, values.rows - 1);
      rows[i] = deal.row_at(batch, first + place) - first_row;
      to[i] = &values(place, 0);
      if (weights != nullptr && team.rank() == 0) weights[place] = table.weights[rows[i]];
    }
    table.values.visit([&]<class Stored>(const matrix_ref<const Stored>& stored) {
      if constexpr (std::same_as<Team, serial_team>) {
        if (stored.col_stride == 1 && table.lengths == nullptr) {
          for (index_t i = 0; i < count; ++i) std::copy_n(&stored(rows[i], 0), stored.cols, to[i]);
          return;
        }
      }
      const auto read = [&](index_t i, index_t col) {
        return table.normalised(stored(rows[i], col), rows[i]);
      };
      for (const index_t col : share(team, values.cols)) {
        const T loaded[count] = {read(0, col), read(1, col), read(2, col), read(3, col)};
        for (index_t i = 0; i < count; ++i) to[i][col] = loaded[i];
      }
    });
  }
};

/// The largest weight that any batch of the last pass brought a cluster. It keeps a rare row in mind.
struct recent_peak {
  double weight = 0;
  double age = 0;
  double next_weight = 0;  ///< The largest since, which takes over when the peak is a pass old.
  double next_age = 0;

  [[nodiscard]] constexpr recent_peak after(double latest, double batches) const {
    if (latest >= weight) return {latest};
    const recent_peak next =
        latest >= next_weight ? recent_peak{latest} : recent_peak{next_weight, next_age + 1};
    return age + 1 >= batches ? next : recent_peak{weight, age + 1, next.weight, next.age};
  }
};

/// What moving averages know of a cluster. Weights are those of one batch.
struct cluster_history {
  double weight = 0;          ///< The moving average that the centroid stands for.
  double tracked_weight = 0;  ///< The one that its axis stands for.
  recent_peak peak{};
  double squared_axis = 0;  ///< As a squared distance.

  /// 0 once a whole pass has brought no row.
  [[nodiscard]] constexpr double usual_weight(double batches) const {
    return peak.weight > 0 ? std::max(tracked_weight, peak.weight / batches) : 0;
  }
};

/// The state of moving averages. A cluster's axis is the mean of its rows' offsets from the centroid, each
/// turned to the axis's own side. That is a power iteration for the direction in which to split it, and the
/// halves' means then lie at about the centroid plus and minus the axis.
template <class T>
struct averages_ref {
  cluster_table<T> frame;
  matrix_ref<T> centroids;
  matrix_ref<T> axes;  ///< Times the frame's `scale`.
  cluster_history* histories;
  double batches;

  /// A direction to start from, of no length to speak of.
  static constexpr T random_axis(std::uint64_t stream, index_t cluster, index_t col) {
    return static_cast<T>(1e-30 * signed_uniform(stream + cluster, col));
  }
};

template <class T>
struct forget_history {
  averages_ref<T> state;
  std::uint64_t stream;

  PARAXIS_HOST_DEVICE void operator()(index_t col, index_t cluster) const {
    state.axes(cluster, col) = state.random_axis(stream, cluster, col);
    if (col == 0) state.histories[cluster] = {};
  }
};

/// Turns each label into twice itself, plus 1 if the row lies on the side that its cluster's axis points to.
template <class T>
struct take_sides {
  cluster_table<T> table;
  const T* centroids;
  const T* axes;
  int* labels;

  static constexpr index_t rows_in_item = 4;  ///< They hide the latency of each other's loads and additions.

  [[nodiscard]] constexpr index_t length() const {
    return std::min<index_t>(rows_in_item * table.cols(), 512);
  }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t item, const Team& team) const {
    const auto row_at = [&](index_t i) { return std::min(item * rows_in_item + i, table.rows() - 1); };
    const int own[] = {labels[row_at(0)], labels[row_at(1)], labels[row_at(2)], labels[row_at(3)]};
    double along[rows_in_item] = {};
    table.values.visit([&](const auto& stored) {
      const auto term = [&](index_t i, index_t col) {
        const index_t entry = std::max(own[i], 0) * table.cols() + col;
        return static_cast<double>(table.normalised(stored(row_at(i), col), row_at(i)) - centroids[entry]) *
               axes[entry];
      };
      for (const index_t col : share(team, table.cols())) {
        along[0] += term(0, col);
        along[1] += term(1, col);
        along[2] += term(2, col);
        along[3] += term(3, col);
      }
    });
    team.sync();
    for (index_t i = 0; i < rows_in_item; ++i) {
      const int side = team_sum(team, along[i]) > 0 ? 1 : 0;
      if (team.rank() == 0 && own[i] != no_cluster) labels[row_at(i)] = 2 * own[i] + side;
    }
  }
};

/// How much of an average stays, and how much of a batch joins it.
struct averaging_rate {
  double kept;
  double added;

  static constexpr averaging_rate of(double rate) { return {1 - rate, rate}; }
  constexpr double operator()(double average, double value) const { return kept * average + added * value; }
};

/// Moves each centroid towards the mean of its rows in a batch.
template <class T>
struct average_batch {
  averages_ref<T> state;
  matrix_ref<const double>
      sums;  ///< A row for each cluster, or one for each side of it to update its axis too.
  bool to_unit_length;
  averaging_rate rate;
  averaging_rate tracking{};
  matrix_ref<double> totals{};  ///< If set, the sums of earlier batches, which these ones join.

  [[nodiscard]] constexpr index_t length() const { return state.centroids.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t cluster, const Team& team) const {
    const index_t cols = length();
    const bool has_sides = sums.rows > state.centroids.rows;
    const double* behind = &sums(has_sides ? 2 * cluster : cluster, 0);
    const double* ahead = has_sides ? behind + sums.row_stride : nullptr;
    const auto total = [&](index_t col) { return behind[col] + (has_sides ? ahead[col] : 0); };
    const double weight = total(cols);
    const cluster_history before = state.histories[cluster];
    cluster_history after{rate(before.weight, weight), tracking(before.tracked_weight, weight),
                          before.peak.after(weight, state.batches), before.squared_axis};

    if (weight > 0) {
      const double step =
          rate.added * weight / std::max(after.weight, after.peak.weight * rate.added / state.batches);
      const double inverse = 1 / weight;
      for (const index_t col : share(team, cols))
        move(state.centroids(cluster, col), total(col) * inverse, step, col);
      if (has_sides)
        after.squared_axis =
            turn_axis(cluster, team, behind, ahead, before.tracked_weight, after.tracked_weight);
    }
    if (to_unit_length) normalise(cluster, team);
    if (!totals.empty()) {
      for (const index_t col : share(team, cols + 1)) totals(cluster, col) += total(col);
    }
    team.sync();
    if (team.rank() == 0) state.histories[cluster] = after;
  }

  PARAXIS_HOST_DEVICE void move(T& coordinate, double mean, double step, index_t col) const {
    const double from = step < 1 ? state.frame.summand(coordinate, col) : mean;
    coordinate = static_cast<T>(state.frame.from_summand(from + step * (mean - from), col));
  }

  template <class Team>
  PARAXIS_HOST_DEVICE double turn_axis(index_t cluster, const Team& team, const double* behind,
                                       const double* ahead, double weight_before, double weight_after) const {
    const index_t cols = length();
    const cluster_table<T>& frame = state.frame;
    const double kept = tracking.kept * weight_before / weight_after;
    const double added = tracking.added / weight_after * frame.scale;
    const double weights[] = {behind[cols], ahead[cols]};
    const double inverses[] = {1 / weights[0], 1 / weights[1]};
    double squares = 0;
    for (const index_t col : share(team, cols)) {
      const auto offsets = [&](int side, double sum) {
        return weights[side] > 0 ? weights[side] * (frame.from_summand(sum * inverses[side], col) -
                                                    state.centroids(cluster, col))
                                 : 0;
      };
      const double axis =
          kept * state.axes(cluster, col) + added * (offsets(1, ahead[col]) - offsets(0, behind[col]));
      state.axes(cluster, col) = static_cast<T>(axis);
      squares += axis * axis;
    }
    const double unit = frame.distance_scale() / frame.scale;
    return team_sum(team, squares) * unit * unit;
  }

  template <class Team>
  PARAXIS_HOST_DEVICE void normalise(index_t cluster, const Team& team) const {
    T* centroid = &state.centroids(cluster, 0);
    double squares = 0;
    for (const index_t col : share(team, length()))
      squares += static_cast<double>(centroid[col]) * centroid[col];
    const double norm = std::sqrt(team_sum(team, squares));
    for (const index_t col : share(team, length()))
      centroid[col] = static_cast<T>(norm > 0 ? centroid[col] / norm : col == 0 ? 1 : 0);
  }
};

}  // namespace paraxis::detail
