#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/random.hpp"
#include "paraxis/kmeans/cluster_table.hpp"
#include "paraxis/kmeans/sparse/distance.hpp"

// Drawing rows of a table. A row's mass is its weight, times its squared distance to the nearest seed if
// there are seeds yet.
namespace paraxis::detail {

struct row_masses {
  const double* weights = nullptr;
  const double* nearest = nullptr;

  [[nodiscard]] constexpr double of(index_t row, double distance) const {
    if (weights == nullptr) return distance;
    return weights[row] > 0 ? weights[row] * distance : 0;
  }

  constexpr double operator()(index_t row) const { return of(row, nearest != nullptr ? nearest[row] : 1); }
};

template <class Team, class Term>
PARAXIS_HOST_DEVICE double sum_range(const Team& team, index_t first, index_t end, const Term& term) {
  double sum = 0;
  for (const index_t i : share(team, end - first)) sum += term(first + i);
  return team_sum(team, sum);
}

/// Inverse-CDF search: the index in [0, count) where the prefix sum of `mass` passes `target`, which is left
/// as the remainder. Rounding cannot select an index of zero mass, unless all are zero.
template <class Team, class Mass>
PARAXIS_HOST_DEVICE index_t locate_mass(const Team& team, index_t count, const Mass& mass, double& target) {
  index_t first = 0;
  for (index_t end = count; end - first > 1;) {
    const index_t middle = (first + end) / 2;
    const double left = sum_range(team, first, middle, mass);
    if (left > 0 && (target < left || sum_range(team, middle, end, mass) == 0)) {
      end = middle;
    } else {
      first = middle;
      target -= left;
    }
  }
  return first;
}

/// Each chunk's mass.
struct weigh_chunks {
  row_chunks chunks;
  row_masses mass;
  double* totals;

  [[nodiscard]] constexpr index_t length() const { return chunks.length; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t chunk, const Team& team) const {
    const double total = sum_range(team, chunks.first(chunk), chunks.first(chunk) + chunks.size(chunk), mass);
    if (team.rank() == 0) totals[chunk] = total;
  }
};

/// Draws a row for each item, with probability proportional to its mass.
template <class T>
struct draw_rows {
  cluster_table<T> table;
  row_masses mass;
  const double* chunk_masses;
  std::uint64_t stream;
  matrix_ref<T> drawn;
  index_t* rows = nullptr;         ///< If set, gets their numbers.
  index_t first_row = 0;           ///< What those numbers count from.
  const T* latest = nullptr;       ///< A seed that the chunks' masses count, but `mass` does not yet.
  matrix_ref<double> scratch{};    ///< With `latest`: a chunk's length for each item.
  const double* shares = nullptr;  ///< If set, how far into the mass each draw falls, or -1 to skip it.

  [[nodiscard]] constexpr index_t length() const { return 4 * row_chunks(table.rows()).length; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t draw, const Team& team) const {
    if (shares != nullptr && shares[draw] < 0) return;
    const row_chunks chunks(table.rows());
    const auto chunk_mass = [&](index_t chunk) { return chunk_masses[chunk]; };
    double target = (shares != nullptr ? shares[draw] : unit_uniform(stream, draw)) *
                    sum_range(team, 0, chunks.count(), chunk_mass);
    const index_t chunk = locate_mass(team, chunks.count(), chunk_mass, target);
    const index_t first = chunks.first(chunk);

    if (latest != nullptr) {
      const auto seed = table.is_sparse() ? measured_point<T>::of(table, latest, team) : measured_point<T>{};
      for (const index_t i : share(team, chunks.size(chunk))) {
        const double distance = table.is_sparse() ? seed.squared_distance(table, first + i, serial_team{})
                                                  : table.squared_distance(first + i, latest);
        scratch(draw, i) = mass.of(first + i, std::min(mass.nearest[first + i], distance));
      }
      team.sync();
    }
    const auto row_mass = [&](index_t i) { return latest != nullptr ? scratch(draw, i) : mass(first + i); };
    const index_t row = first + locate_mass(team, chunks.size(chunk), row_mass, target);
    table.copy_row(row, &drawn(draw, 0), team);
    if (rows != nullptr && team.rank() == 0) rows[draw] = first_row + row;
  }
};

/// Two seeds or starts often give the very same inertia, and rounding should not pick between them.
constexpr bool is_clearly_less(double inertia, double other) {
  return inertia < other * (1 - 1e-11);
}

/// The candidate that leaves the least mass. Trial 0 is the seed before, unless it is the only one.
template <class MassLeft>
PARAXIS_HOST_DEVICE index_t best_trial(index_t trials, const MassLeft& left_by) {
  index_t best = 0;
  double least = std::numeric_limits<double>::max();
  for (index_t trial = std::min<index_t>(1, trials - 1); trial < trials; ++trial) {
    const double left = left_by(trial);
    if (!is_clearly_less(left, least)) continue;
    best = trial;
    least = left;
  }
  return best;
}

/// Keeps the trial that leaves the least mass: its point and its masses become the first of `trials`.
/// There is one item.
template <class T>
struct keep_best_trial {
  matrix_ref<T> points;
  matrix_ref<double> masses;
  T* seed;
  double* mass_left;

  [[nodiscard]] constexpr index_t length() const { return std::max(masses.cols, points.cols); }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t /*item*/, const Team& team) const {
    const auto left_by = [&](index_t trial) {
      return sum_range(team, 0, masses.cols, [&](index_t chunk) { return masses(trial, chunk); });
    };
    const index_t best = best_trial(points.rows, left_by);
    const double least = left_by(best);
    team.sync();
    for (const index_t col : share(team, points.cols)) seed[col] = points(0, col) = points(best, col);
    for (const index_t chunk : share(team, masses.cols)) masses(0, chunk) = masses(best, chunk);
    if (team.rank() == 0) *mass_left = least;
  }
};

/// Updates each row's nearest candidate from a new batch of them.
struct adopt_nearer {
  const double* distances;
  const int* labels;
  int first_label;
  double* nearest;
  int* owners;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t /*col*/) const {
    if (labels[row] == no_cluster || distances[row] >= nearest[row]) return;
    nearest[row] = distances[row];
    owners[row] = first_label + labels[row];
  }
};

/// This rank's interval of the prefix sum of all rows' importances.
struct importance_range {
  double begin;
  double end;
  double total;
  const double* running_sums = nullptr;  ///< From `begin`, to each row's end. Null if all are 1.

  [[nodiscard]] constexpr double importance_of(index_t row) const {
    return running_sums == nullptr ? 1 : running_sums[row] - (row > 0 ? running_sums[row - 1] : 0);
  }
};

/// Draws a row for each entry of a column. A draw that falls to another rank picks -1, of weight 0.
struct pick_rows {
  index_t rows;
  const double* row_weights;
  importance_range own;
  std::uint64_t stream;
  index_t* picks;
  double* weights;

  PARAXIS_HOST_DEVICE void operator()(index_t draw, index_t /*col*/) const {
    const double place = unit_uniform(stream, draw) * own.total;
    const bool is_here = place >= own.begin && place < own.end;
    picks[draw] = is_here ? row_at(place - own.begin) : -1;
    const double weight = !is_here ? 0 : row_weights != nullptr ? row_weights[picks[draw]] : 1;
    weights[draw] = weight > 0 ? weight / own.importance_of(picks[draw]) : 0;
  }

  [[nodiscard]] constexpr index_t row_at(double place) const {
    if (own.running_sums == nullptr) return static_cast<index_t>(place);
    index_t first = 0;
    for (index_t last = rows - 1; first < last;) {
      const index_t middle = (first + last) / 2;
      if (own.running_sums[middle] > place) {
        last = middle;
      } else {
        first = middle + 1;
      }
    }
    return first;
  }
};

/// Copies the rows that were picked, and zeros for -1. The grid has a column for each pick.
template <class T>
struct gather_rows {
  cluster_table<T> table;
  const index_t* picks;
  matrix_ref<T> values;

  PARAXIS_HOST_DEVICE void operator()(index_t col, index_t draw) const {
    values(draw, col) = picks[draw] >= 0 ? table(picks[draw], col) : 0;
  }
};

}  // namespace paraxis::detail
