#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/kmeans/cluster_table.hpp"

// The small parts of Lloyd's iteration. `sums` has a row for each cluster, with its weight last.
namespace paraxis::detail {

template <class V>
struct fill_values {
  V* to;
  V value;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t /*col*/) const { to[row] = value; }
};

/// Turns squared, scaled distances into plain ones.
template <class T>
struct take_roots {
  const double* squares;
  double scale;
  T* roots;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t /*col*/) const {
    roots[row] = static_cast<T>(std::sqrt(squares[row]) / scale);
  }
};

/// Each row's Euclidean length.
template <class T>
struct measure_lengths {
  widening_ref<T> values;
  T* lengths;
  sparse_entries<T> sparse{};

  [[nodiscard]] constexpr index_t length() const {
    return sparse.begins != nullptr ? sparse.usual_count : values.cols;
  }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    if (sparse.begins != nullptr) {
      measure(sparse.values + sparse.begins[row], sparse.count(row), 1, row, team);
    } else {
      values.visit(
          [&](const auto& stored) { measure(&stored(row, 0), stored.cols, stored.col_stride, row, team); });
    }
  }

  template <class Stored, class Team>
  PARAXIS_HOST_DEVICE void measure(const Stored* stored, index_t count, index_t stride, index_t row,
                                   const Team& team) const {
    const auto value = [&](index_t col) { return static_cast<T>(stored[col * stride]); };
    double largest = std::numeric_limits<double>::min();
    for (const index_t col : share(team, count)) largest = std::max<double>(largest, std::abs(value(col)));
    const double unit = std::ldexp(1.0, -std::ilogb(std::min(team_max(team, largest), 0x1p1000)));
    double squares = 0;
    for (const index_t col : share(team, count)) squares += (value(col) * unit) * (value(col) * unit);
    squares = team_sum(team, squares);
    if (team.rank() == 0) lengths[row] = static_cast<T>(std::sqrt(squares) / unit);
  }
};

/// For each chunk, its first row of positive weight whose value is outside [low, high], or the row count.
template <class V>
struct find_outside {
  widening_ref<V> column;
  const double* weights;
  V low;
  V high;
  index_t* firsts;

  [[nodiscard]] constexpr index_t length() const { return row_chunks(column.rows).length; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t chunk, const Team& team) const {
    const row_chunks chunks(column.rows);
    index_t first = column.rows;
    for (const index_t i : share(team, chunks.size(chunk))) {
      const index_t row = chunks.first(chunk) + i;
      const bool is_inside = column(row, 0) >= low && column(row, 0) <= high;
      if (!is_inside && (weights == nullptr || weights[row] > 0)) first = std::min(first, row);
    }
    first = -team_max(team, -first);
    if (team.rank() == 0) firsts[chunk] = first;
  }
};

/// Moves each centroid to the mean of its cluster. An empty cluster's centroid stays where it is.
template <class T>
struct move_centroids {
  cluster_table<T> table;
  matrix_ref<const double> sums;
  matrix_ref<T> centroids;
  matrix_ref<T> previous;  ///< Gets them as they were.
  double* shifts;          ///< Gets how far each one moved, as a squared distance.
  bool to_unit_length;
  const lloyd_status* status = nullptr;

  [[nodiscard]] constexpr index_t length() const { return centroids.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t cluster, const Team& team) const {
    if (status != nullptr && status->state != lloyd_state::running) return;
    const index_t cols = centroids.cols;
    const double* total = &sums(cluster, 0);
    const double weight = total[cols];
    const auto middle = [&](index_t col) { return table.from_summand(total[col] / weight, col); };
    double divisor = weight > 0 ? 1 : 0;
    if (to_unit_length && weight > 0) {
      double squares = 0;
      for (const index_t col : share(team, cols)) squares += middle(col) * middle(col);
      divisor = std::sqrt(team_sum(team, squares));
    }

    double shift = 0;
    for (const index_t col : share(team, cols)) {
      previous(cluster, col) = centroids(cluster, col);
      if (divisor > 0) centroids(cluster, col) = static_cast<T>(middle(col) / divisor);
      shift += table.squared_gap(centroids(cluster, col), previous(cluster, col));
    }
    shift = team_sum(team, shift);
    if (team.rank() == 0) shifts[cluster] = shift;
  }
};

/// Counts a step and tests for convergence. There is one item.
struct conclude_step {
  matrix_ref<const double> sums;
  const double* shifts;
  double tolerance;      ///< For the sum of the shifts.
  const double* limits;  ///< For each one.
  bool allows_empty_clusters;
  lloyd_status* status;

  [[nodiscard]] constexpr index_t length() const { return sums.rows; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t /*item*/, const Team& team) const {
    const lloyd_status before = *status;
    double shift = 0;
    index_t empty = 0;
    bool any_exceeds_limit = false;
    for (const index_t cluster : share(team, sums.rows)) {
      shift += shifts[cluster];
      any_exceeds_limit = any_exceeds_limit || shifts[cluster] > limits[cluster];
      empty += sums(cluster, sums.cols - 1) > 0 ? 0 : 1;
    }
    shift = team_sum(team, shift);
    empty = team_sum(team, empty);
    any_exceeds_limit = team_any(team, any_exceeds_limit);
    team.sync();
    if (team.rank() != 0 || before.state != lloyd_state::running) return;
    if (empty > 0 && !allows_empty_clusters) {
      status->state = lloyd_state::has_empty_cluster;
      return;
    }
    // Unchanged labels give bitwise equal sums, so label changes need no test of their own.
    const bool is_quiet = shift <= tolerance && !any_exceeds_limit && empty < sums.rows;
    *status = {is_quiet ? lloyd_state::converged : lloyd_state::running, before.steps + 1};
  }
};

/// Sets each centroid's limit to `share_of_gap` of its squared distance to the nearest other one. One that
/// has not moved is within any limit, and keeps the one that it has.
template <class T>
struct limit_shifts {
  cluster_table<T> centroids;
  const double* shifts;
  double share_of_gap;
  double* limits;

  [[nodiscard]] constexpr index_t length() const { return centroids.rows() * centroids.cols(); }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t cluster, const Team& team) const {
    if (shifts[cluster] == 0 || centroids.rows() == 1) return;
    double gap = std::numeric_limits<double>::max();
    for (const index_t other : share(team, centroids.rows())) {
      if (other != cluster)
        gap = std::min(gap, centroids.squared_distance(other, &centroids.values.wide()(cluster, 0)));
    }
    gap = -team_max(team, -gap);
    if (team.rank() == 0) limits[cluster] = share_of_gap * gap;
  }
};

struct row_distance {
  double distance;
  index_t row;
};

/// Finds each chunk's row of positive weight that lies farthest from its centroid.
struct find_farthest {
  row_chunks chunks;
  const double* weights;
  double* distances;
  row_distance* farthest;
  bool counts_weight;  ///< Whether a distance is multiplied by its row's weight.

  [[nodiscard]] constexpr index_t length() const { return chunks.length; }

  [[nodiscard]] constexpr double distance(index_t row) const {
    if (weights == nullptr) return distances[row];
    return weights[row] > 0 ? distances[row] * (counts_weight ? weights[row] : 1) : 0;
  }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t chunk, const Team& team) const {
    const index_t first = chunks.first(chunk);
    const index_t row =
        first_largest(team, chunks.size(chunk), [&](index_t i) { return distance(first + i); });
    if (team.rank() == 0) farthest[chunk] = {distance(first + row), first + row};
  }
};

/// Lists the farthest rows in order, one for each row of `values`. There is one item.
template <class T>
struct take_farthest {
  cluster_table<T> table;
  find_farthest search;  ///< Already run on every chunk.
  row_distance* taken;
  matrix_ref<T> values;

  [[nodiscard]] constexpr index_t length() const { return std::max(search.chunks.count(), search.length()); }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t /*item*/, const Team& team) const {
    for (index_t place = 0; place < values.rows; ++place) {
      const index_t chunk =
          first_largest(team, search.chunks.count(), [&](index_t i) { return search.farthest[i].distance; });
      const index_t row = search.farthest[chunk].row;
      table.copy_row(row, &values(place, 0), team);
      team.sync();
      if (team.rank() == 0) {
        taken[place] = search.farthest[chunk];
        search.distances[row] = 0;
      }
      team.sync();
      search(chunk, team);
      team.sync();
    }
  }
};

}  // namespace paraxis::detail
