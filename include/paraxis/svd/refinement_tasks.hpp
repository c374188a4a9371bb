#pragma once

#include <algorithm>
#include <cmath>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail {

/// How far one column is from orthogonal to the others.
struct column_survey {
  double worst_cosine;
  double angles;          ///< The sum of those in K, in magnitude.
  index_t reach;          ///< The last column that it needs a wide angle with, or itself.
  index_t first_partner;  ///< The first column that K joins it to, if that comes before it; else itself.
};

/// Replaces the Gram matrix G of nearly orthogonal columns by the skew matrix K of the small angles that
/// would make them orthogonal: K(i, j) = G(i, j) / (G(j, j) - G(i, i)). An item is a column.
template <class S>
struct find_small_angles {
  static constexpr double widest_angle = std::same_as<real_of<S>, float> ? 2e-3 : 1e-6;

  matrix_ref<S> gram;
  const S* squares;      ///< A copy of G's diagonal.
  double least_squares;  ///< Columns with no more are noise, and are left alone.
  double least_cosine;
  column_survey* surveys;

  [[nodiscard]] index_t length() const { return gram.rows; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t col, const Team& team) const {
    const double own = real_part(squares[col]);
    double worst = 0;
    double angles = 0;
    index_t reach = col;
    index_t partner = col;
    for (const index_t row : share(team, gram.rows)) {
      const double other = real_part(squares[row]);
      const S product = gram(row, col);
      const double size = largest_part(product);
      gram(row, col) = S{};
      if (row == col || std::min(own, other) <= least_squares) continue;
      const double cosine_squared = size * size / (own * other);
      worst = std::max(worst, cosine_squared);
      if (cosine_squared <= least_cosine * least_cosine) continue;
      if (size > widest_angle * std::abs(own - other)) {
        reach = std::max(reach, row);
      } else {
        gram(row, col) = product / static_cast<real_of<S>>(own - other);
        partner = std::min(partner, row);
        angles += largest_part(gram(row, col));
      }
    }
    const column_survey survey{std::sqrt(team_max(team, worst)), team_sum(team, angles),
                               team_max(team, reach), -team_max(team, -partner)};
    if (team.rank() == 0) surveys[col] = survey;
  }
};

}  // namespace paraxis::detail
