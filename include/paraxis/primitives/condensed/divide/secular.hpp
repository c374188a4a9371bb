#pragma once

#include <cmath>

#include "paraxis/backend/common/team.hpp"

namespace paraxis::detail {

enum class spectral_problem {
  eigenvalues,      ///< Of a tridiagonal matrix. A merge finds those of diag(poles) + z z'.
  singular_values,  ///< Of a bidiagonal one. A merge has diag(poles), with z for its first row.
};

/// A root as an offset from its nearer pole, so that its distance from every pole is accurate.
template <class R>
struct secular_root {
  R origin;
  R step;
};

/// 1 + sum of z^2 / (pole - x) = 0. The poles ascend, and may repeat. Only a repeat can have a z of 0. For
/// singular values the first pole is 0, and all count squared.
template <class R>
struct secular_equation {
  using root = secular_root<R>;

  bool is_squared;
  int size;
  const R* poles;
  const R* z;

  [[nodiscard]] constexpr R gap(R a, R b) const { return is_squared ? (a - b) * (a + b) : a - b; }
  [[nodiscard]] constexpr R distance(int pole, root x) const { return gap(poles[pole], x.origin) - x.step; }

  [[nodiscard]] PARAXIS_HOST_DEVICE R value_at(root x) const {
    return is_squared ? std::sqrt(x.origin * x.origin + x.step) : x.origin + x.step;
  }

  /// Whether a root lies just above pole j. One that is repeated next has none.
  [[nodiscard]] constexpr bool has_root(int j) const {
    return j + 1 == size || (j < size && poles[j] != poles[j + 1]);
  }

  /// Where the run of poles that equal pole j starts.
  [[nodiscard]] constexpr int first_equal(int j) const {
    int low = 0;
    while (low < j) {
      const int middle = (low + j) / 2;
      poles[middle] < poles[j] ? low = middle + 1 : j = middle;
    }
    return j;
  }

  /// Finds the root between poles j and j + 1, or beyond the last. Returns whether that converged.
  template <class Team>
  PARAXIS_HOST_DEVICE bool find_root(const Team& team, int j, root& x) const {
    const bool is_last = j + 1 == size;
    R low = 0;
    R high = is_last ? 2 * squares_of_z(team) : gap(poles[j + 1], poles[j]);
    x = {poles[j], high / 2};
    for (int round = 0; round < 400; ++round) {
      const terms below = terms_of(team, 0, j + 1, x);
      const terms above = terms_of(team, j + 1, size, x);
      const R value = 1 + below.sum + above.sum;
      if (std::abs(value) <= 2 * epsilon_of<R> * (1 - below.sum + above.sum)) return true;
      const R change = modelled_step(j, x, value, below, above);
      if (round == 0 && value < 0 && !is_last) {
        x = {poles[j + 1], -x.step};
        high = 0;
      }
      (value < 0 ? low : high) = x.step;
      const R next = x.step + change;
      if (next == x.step || high - low <= 2 * epsilon_of<R> * std::abs(x.step)) return true;
      // Falls back to bisection if the interpolation leaves the bracket, or converges slowly.
      x.step = next > low && next < high && (round < 16 || round % 2 == 0) ? next : (low + high) / 2;
    }
    return false;
  }

  /// The entry of the z for which these roots are exact. Its vectors are orthogonal (Gu and Eisenstat). A
  /// pole without a root has a step of 0.
  template <class Team>
  PARAXIS_HOST_DEVICE R exact_z(const Team& team, int i, const root* roots) const {
    R product = 1;
    R own_squares = 0;
    for (auto j = static_cast<int>(team.rank()); j < size; j += static_cast<int>(team.size())) {
      const bool is_own = poles[j] == poles[i];
      if (is_own) own_squares += z[j] * z[j];
      if (roots[j].step != 0) product *= distance(i, roots[j]) / (is_own ? -1 : gap(poles[i], poles[j]));
    }
    return z[i] *
           std::sqrt(team.reduce(product, [](R a, R b) { return a * b; }) / team_sum(team, own_squares));
  }

 private:
  /// Some of the terms, and their slope times the root's step. The slope alone can overflow a float.
  struct terms {
    R sum = 0;
    R slope = 0;
  };

  template <class Team>
  [[nodiscard]] PARAXIS_HOST_DEVICE R squares_of_z(const Team& team) const {
    R squares = 0;
    for (const index_t i : share(team, size)) squares += z[i] * z[i];
    return team_sum(team, squares);
  }

  template <class Team>
  [[nodiscard]] PARAXIS_HOST_DEVICE terms terms_of(const Team& team, int first, int last, root x) const {
    terms own;
    for (int i = first + static_cast<int>(team.rank()); i < last; i += static_cast<int>(team.size())) {
      const R ratio = quick_quotient(z[i], distance(i, x));
      own.sum += z[i] * ratio;
      own.slope += ratio * (ratio * x.step);
    }
    return {team_sum(team, own.sum), team_sum(team, own.slope)};
  }

  /// The step to the root of a rational interpolant that has one pole for all the terms on each side.
  [[nodiscard]] PARAXIS_HOST_DEVICE R modelled_step(int j, root x, R value, terms below, terms above) const {
    const R left = distance(j, x);
    const R left_term = left / x.step * below.slope;
    if (j + 1 == size) return left * value / (value - left_term);
    const R right = distance(j + 1, x);
    const R right_term = right / x.step * above.slope;
    // In units of the poles' gap.
    const R width = right - left;
    const R near = left / width;
    const R far = right / width;
    const R a = value - left_term - right_term;
    const R b = (near + far) * value - far * left_term - near * right_term;
    const R c = near * far * value;
    const R radical = std::sqrt(std::abs(b * b - 4 * a * c));
    return width * (b > 0 ? 2 * c / (b + radical) : (b - radical) / (2 * a));
  }
};

}  // namespace paraxis::detail
