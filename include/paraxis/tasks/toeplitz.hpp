#pragma once

#include <cmath>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/tasks/team.hpp"

namespace paraxis::detail {

/// (x, y) <- (x + k y, y + k x). Loading several first lets a CPU use vectors, and a GPU wait only once.
template <class Team>
PARAXIS_HOST_DEVICE void mix_pairs(const Team& team, double* x, double* y, index_t count, double k) {
  const index_t step = team.size();
  index_t i = team.rank();
  for (; i + step < count; i += 2 * step) {
    const double x0 = x[i];
    const double x1 = x[i + step];
    const double y0 = y[i];
    const double y1 = y[i + step];
    x[i] = x0 + k * y0;
    x[i + step] = x1 + k * y1;
    y[i] = y0 + k * x0;
    y[i + step] = y1 + k * x1;
  }
  if (i >= count) return;
  const double x0 = x[i];
  x[i] = x0 + k * y[i];
  y[i] += k * x0;
}

/// Writes the inverse of a symmetric Toeplitz matrix as L L' - U U' (Gohberg and Semencul, 1972), where L and
/// U are lower triangular Toeplitz matrices. Schur's recursion finds each reflection, and Levinson's applies
/// it. There is one item.
struct invert_toeplitz {
  const double* column;
  double diagonal_gain;        ///< What the matrix's diagonal is multiplied by.
  matrix_ref<double> scratch;  ///< Four rows.
  /// The first columns of L and of U, as rows. L's diagonal is 0 unless the matrix is positive definite.
  matrix_ref<double> factors;

  [[nodiscard]] constexpr index_t length() const { return factors.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t /*item*/, const Team& team) const {
    const index_t size = length();
    const double diagonal = column[0] * diagonal_gain;
    double* const ahead = &scratch(0, 0);
    double* const behind = &scratch(1, 0);
    double* const predictor = &scratch(2, 0);
    double* const reversed = &scratch(3, 0);
    for (const index_t i : share(team, size)) {
      ahead[i] = behind[i] = column[i] / diagonal;
      predictor[i] = i == 0 ? 1 : 0;
      reversed[i] = i == size - 1 ? 1 : 0;
    }
    team.sync();

    constexpr double least_error = 1e-14;
    double error = diagonal > 0 ? 1 : 0;
    for (index_t order = 1; order < size && error > least_error; ++order) {
      const double reflection = -ahead[order] / error;
      error *= (1 - reflection) * (1 + reflection);
      mix_pairs(team, ahead + order + 1, behind + 1, size - 1 - order, reflection);
      mix_pairs(team, predictor, reversed + size - 1 - order, order + 1, reflection);
      team.sync();
    }

    const double scale = error > least_error ? 1 / std::sqrt(error * diagonal) : 0;
    for (const index_t i : share(team, size)) {
      factors(0, i) = predictor[i] * scale;
      factors(1, i) = i == 0 ? 0 : predictor[size - i] * scale;
    }
  }
};

}  // namespace paraxis::detail
