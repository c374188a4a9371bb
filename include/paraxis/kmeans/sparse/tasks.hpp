#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "paraxis/kmeans/seeding_tasks.hpp"
#include "paraxis/kmeans/sparse/estimates.hpp"

// The small parts of the kernels for sparse rows.
namespace paraxis::detail {

template <class T>
struct measure_points {
  cluster_table<T> frame;
  matrix_ref<const T> points;
  measured_point<T>* measured;

  [[nodiscard]] constexpr index_t length() const { return points.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t point, const Team& team) const {
    const auto found = measured_point<T>::of(frame, &points(point, 0), team);
    if (team.rank() == 0) measured[point] = found;
  }
};

/// Writes each point to a column of the panel. The grid has the panel's shape, transposed.
template <class T, class P>
struct fill_panel {
  cluster_table<T> frame;
  matrix_ref<const T> points;
  matrix_ref<P> panel;

  PARAXIS_HOST_DEVICE void operator()(index_t point, index_t col) const {
    const P value = point < points.rows ? estimated_as<P>(frame, points(point, col), frame.base_of(col)) : 0;
    panel(col, point) = std::abs(value) < distance_estimates<T, P>::negligible ? 0 : value;
  }
};

/// The squared lengths of the panel's columns.
template <class T, class P>
struct square_points {
  cluster_table<T> frame;
  matrix_ref<const T> points;
  double* squares;

  [[nodiscard]] constexpr index_t length() const { return points.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t point, const Team& team) const {
    const double square = sum_range(team, 0, points.cols, [&](index_t col) {
      const auto value = static_cast<double>(estimated_as<P>(frame, points(point, col), frame.base_of(col)));
      return value * value;
    });
    if (team.rank() == 0) squares[point] = is_finite(square) ? square : beyond_estimates;
  }
};

template <class T>
struct label_by_estimates {
  distance_estimates<T, float> rows;
  int* labels;

  [[nodiscard]] static constexpr index_t length() { return sparse_entries<T>::usual_count; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    const int label = rows.nearest(row, team, false, [](index_t /*point*/) { return true; }).label;
    if (team.rank() == 0) labels[row] = label;
  }
};

/// Takes each row's nearest point again and again, and strikes out its product.
template <class T>
struct rank_by_estimates {
  distance_estimates<T, float> rows;
  ranking<T> out;
  int* faults;  ///< For each row: 1 unless its results are finite, else 0.

  [[nodiscard]] static constexpr index_t length() { return sparse_entries<T>::usual_count; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    constexpr float taken = std::numeric_limits<float>::max();
    for (const index_t point : share(team, rows.points)) {
      if (!rows.is_estimated(row, point)) rows.products(row, point) = 0;
    }
    bool are_finite = true;
    for (index_t place = 0; place < out.labels.cols; ++place) {
      team.sync();
      const ranked_centroid next = rows.nearest(row, team, !out.distances.empty(), [&](index_t point) {
        return rows.products(row, point) != taken;
      });
      team.sync();
      if (team.rank() != 0) continue;
      if (next.label != no_cluster) rows.products(row, next.label) = taken;
      are_finite &= out.write(row, place, next, rows.table.distance_scale());
    }
    if (team.rank() == 0) faults[row] = are_finite ? 0 : 1;
  }
};

template <class T>
struct root_estimates {
  distance_estimates<T, double> rows;
  matrix_ref<T> distances;
  int* faults;  ///< As for `rank_by_estimates`.

  [[nodiscard]] static constexpr index_t length() { return sparse_entries<T>::usual_count; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    bool has_fault = false;
    for (const index_t point : share(team, rows.points)) {
      const double root = std::sqrt(rows.close_square(row, point));
      distances(row, point) = static_cast<T>(root / rows.table.distance_scale());
      has_fault = has_fault || !is_finite(distances(row, point));
    }
    has_fault = team_any(team, has_fault);
    if (team.rank() == 0) faults[row] = has_fault ? 1 : 0;
  }
};

/// `try_seeds`, for each chunk.
template <class T>
struct try_estimates {
  distance_estimates<T, double> rows;
  index_t chunk_length;
  double* nearest;
  matrix_ref<double> masses;

  [[nodiscard]] constexpr index_t length() const { return chunk_length * rows.points; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t chunk, const Team& team) const {
    const row_masses mass{rows.table.weights};
    const index_t end = std::min((chunk + 1) * chunk_length, rows.table.rows());
    for (index_t point = 0; point < rows.points; ++point) {
      const double total = sum_range(team, chunk * chunk_length, end, [&](index_t row) {
        if (rows.table.weight(row) == 0) return 0.0;
        const double square = std::min(nearest[row], rows.close_square(row, point));
        if (point == 0) nearest[row] = square;
        return mass.of(row, square);
      });
      if (team.rank() == 0) masses(point, chunk) = total;
    }
  }
};

/// Each row's squared distance to the point that it is labelled with.
template <class T>
struct measure_entries {
  cluster_table<T> table;
  const measured_point<T>* points;
  const int* labels;
  double* squares;

  [[nodiscard]] static constexpr index_t length() { return sparse_entries<T>::usual_count; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    const double square =
        labels[row] != no_cluster ? points[labels[row]].squared_distance(table, row, team) : 0;
    if (team.rank() == 0) squares[row] = square;
  }
};

}  // namespace paraxis::detail
