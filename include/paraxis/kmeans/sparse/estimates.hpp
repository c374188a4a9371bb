#pragma once

#include <algorithm>
#include <concepts>
#include <limits>
#include <type_traits>

#include "paraxis/kmeans/centroid_panels.hpp"
#include "paraxis/kmeans/sparse/distance.hpp"

// Squared distances between sparse rows x and dense points c, as |x|^2 + |c|^2 - 2 x . c with the product in
// `P`. Both are taken from the table's base, which is 0 except in columns that every row stores.
namespace paraxis::detail {

/// The squared length of a row or a point of which there are no estimates.
inline constexpr double beyond_estimates = std::numeric_limits<double>::max() / 4;

/// Estimates in double have the scale of distances. Those in float only get compared.
template <class P, class T>
constexpr auto estimate_scale(const cluster_table<T>& table) {
  return static_cast<std::common_type_t<P, T>>(std::same_as<P, float> ? table.scale : table.distance_scale());
}

template <class P, class T>
constexpr P estimated_as(const cluster_table<T>& table, T value, T base) {
  return static_cast<P>((static_cast<std::common_type_t<P, T>>(value) - base) * estimate_scale<P>(table));
}

/// What `multiply_rows` reads and writes. Both matrices are packed, and padded to whole cache lines.
template <class P>
struct row_products {
  static constexpr index_t line = 64 / sizeof(P);

  matrix_ref<const P> panel;  ///< A column for each point.
  index_t points;
  matrix_ref<P> products;  ///< A row for each of the table's.
  double* squares;         ///< Each row's squared length.

  /// `based` counts the row's entries in columns that have a base.
  template <class T>
  PARAXIS_HOST_DEVICE void put_square(const cluster_table<T>& table, index_t row, double square,
                                      index_t based) const {
    squares[row] = is_finite(square) && based == table.based_cols ? square : beyond_estimates;
  }
};

struct square_bounds {
  double low;
  double high;
};

/// Some rows, after `multiply_rows`.
template <class T, class P>
struct distance_estimates : row_products<P> {
  /// Smaller coordinates of a point count as 0, since subnormal products are slow.
  static constexpr P negligible = static_cast<P>(std::same_as<P, float> ? 0x1p-60 : 0x1p-480);
  static constexpr double unbounded = std::numeric_limits<double>::max();

  cluster_table<T> table;
  const measured_point<T>* measured;
  const double* point_squares;

  /// If not, their product may have overflowed.
  [[nodiscard]] constexpr bool is_estimated(index_t row, index_t point) const {
    return this->squares[row] + point_squares[point] < std::numeric_limits<P>::max() * 0x1p-8;
  }

  /// What rounding can do to a sum of this row's length, as a share of |x|^2 + |c|^2.
  [[nodiscard]] constexpr double error_of(index_t row) const {
    const auto terms = static_cast<double>(table.sparse.count(row) + 8);
    const double error = 2 * terms * std::numeric_limits<P>::epsilon();
    return error < 1 ? error : 0x1p60;
  }

  [[nodiscard]] constexpr square_bounds bounds(index_t row, index_t point, double error) const {
    if (!is_estimated(row, point)) return {0, unbounded};
    const double both = this->squares[row] + point_squares[point];
    const double middle = both - 2 * static_cast<double>(this->products(row, point));
    const double margin = error * both + 0x1p32 * negligible * negligible;
    return {middle - margin, middle + margin};
  }

  /// The squared distance, nearly to `T`'s last digit: the estimate, unless too much of it has cancelled.
  [[nodiscard]] PARAXIS_HOST_DEVICE double close_square(index_t row, index_t point) const {
    static_assert(std::same_as<P, double>);
    if (is_estimated(row, point)) {
      const double both = this->squares[row] + point_squares[point];
      const double square = both - 2 * this->products(row, point);
      if (square > both * (std::same_as<T, float> ? 0x1p-16 : 0x1p-5) + negligible) return square;
    }
    return measured[point].squared_distance(table, row, serial_team{});
  }

  /// Exactly the nearest of the points that `is_open`, and the first among equals. Its key is only measured
  /// if it has rivals, or if one `needs_key`.
  template <class Team, class Open>
  [[nodiscard]] PARAXIS_HOST_DEVICE ranked_centroid nearest(index_t row, const Team& team, bool needs_key,
                                                            const Open& is_open) const {
    const double error = error_of(row);
    double limit = unbounded;
    for (const index_t point : share(team, this->points)) {
      if (is_open(point)) limit = std::min(limit, bounds(row, point, error).high);
    }
    limit = -team_max(team, -limit);
    const auto contends = [&](index_t point) {
      return is_open(point) && bounds(row, point, error).low <= limit;
    };
    index_t first = this->points;
    index_t last = -1;
    for (const index_t point : share(team, this->points)) {
      if (!contends(point)) continue;
      first = std::min(first, point);
      last = point;
    }
    first = -team_max(team, -first);
    last = team_max(team, last);
    if (first == last && limit < unbounded && !needs_key) return {limit, static_cast<int>(first)};

    ranked_centroid best{unbounded, no_cluster};
    for (index_t point = first; point <= last; ++point) {
      if (!contends(point)) continue;
      const double square = measured[point].squared_distance(table, row, team);
      if (is_finite(square) && square < best.key) best = {square, static_cast<int>(point)};
    }
    return best;
  }
};

}  // namespace paraxis::detail
