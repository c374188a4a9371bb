#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/kmeans/cluster_table.hpp"

// The distance that defines a sparse row's label, at the cost of the row's entries alone.
namespace paraxis::detail {

/// A sum of some of a point's squares. Its whole units are exact, so that taking one sum from another loses
/// nothing to a huge square that is in both.
struct square_sum {
  std::int64_t units = 0;
  double fractions = 0;
  index_t nonzeros = 0;

  /// The square is in units.
  constexpr void add(double square) {
    const auto whole = static_cast<std::int64_t>(square);
    units += whole;
    fractions += square - static_cast<double>(whole);
    nonzeros += square > 0 ? 1 : 0;
  }

  template <class Team>
  [[nodiscard]] PARAXIS_HOST_DEVICE square_sum over(const Team& team) const {
    return {team_sum(team, units), team_sum(team, fractions), team_sum(team, nonzeros)};
  }
};

/// A dense point, as sparse rows meet it. In the columns that a row lacks, their squared distance is the sum
/// of all the point's squares, less those in the columns that the row has.
template <class T>
struct measured_point {
  const T* values = nullptr;
  double per_square = 0;  ///< Units: a power of two, or 0 if the squares overflow.
  square_sum all{};

  template <class Team>
  PARAXIS_HOST_DEVICE static measured_point of(const cluster_table<T>& frame, const T* values,
                                               const Team& team) {
    double rough = 0;
    for (const index_t col : share(team, frame.cols())) rough += frame.squared_gap(values[col], 0);
    rough = team_sum(team, rough);
    if (!is_finite(rough)) return {values};
    const double per_square = std::ldexp(1.0, 61 - std::ilogb(std::max(rough, 0x1p-900)));
    square_sum all;
    for (const index_t col : share(team, frame.cols()))
      all.add(frame.squared_gap(values[col], 0) * per_square);
    return {values, per_square, all.over(team)};
  }

  template <class Team>
  [[nodiscard]] PARAXIS_HOST_DEVICE double squared_distance(const cluster_table<T>& table, index_t row,
                                                            const Team& team) const {
    double gaps = 0;
    square_sum met;
    table.for_stored(row, team, [&](index_t col, T value) {
      gaps += table.squared_gap(value, values[col]);
      if (per_square > 0) met.add(table.squared_gap(values[col], 0) * per_square);
    });
    gaps = team_sum(team, gaps);
    met = met.over(team);
    if (per_square > 0) {
      if (met.nonzeros == all.nonzeros) return gaps;
      const double lacking = static_cast<double>(all.units - met.units) + (all.fractions - met.fractions);
      const double square = gaps + lacking / per_square;
      if (256 * square >= all.fractions / per_square) return square;  // Else the fractions have cancelled.
    }
    return gaps + squares_between_entries(table, row, team);
  }

 private:
  template <class Team>
  [[nodiscard]] PARAXIS_HOST_DEVICE double squares_between_entries(const cluster_table<T>& table, index_t row,
                                                                   const Team& team) const {
    const index_t begin = table.sparse.begins[row];
    const index_t count = table.sparse.count(row);
    double squares = 0;
    for (const index_t i : share(team, count + 1)) {
      const index_t end = i < count ? table.sparse.columns[begin + i] : table.cols();
      for (index_t col = i > 0 ? table.sparse.columns[begin + i - 1] + 1 : 0; col < end; ++col)
        squares += table.squared_gap(values[col], 0);
    }
    return team_sum(team, squares);
  }
};

}  // namespace paraxis::detail
