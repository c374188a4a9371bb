#pragma once

#include <algorithm>
#include <cmath>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/matrix_ref.hpp"

// Column-wise reductions: norms and sign-rule phases.
namespace paraxis::detail {

template <class R>
struct column_size {
  R largest;  ///< Of any real or imaginary part; -1 if one of them is not finite.
  R norm;
};

/// The largest part and the 2-norm of a vector, scaled as in nrm2 so that squares cannot overflow.
template <class Team, class Entry>
PARAXIS_HOST_DEVICE auto size_of_entries(const Team& team, index_t count, Entry entry,
                                         bool wants_norm = true) {
  using R = real_of<decltype(entry(0))>;
  R largest = 0;
  bool finite = true;
  for (const index_t i : share(team, count)) {
    finite &= is_finite_number(entry(i));
    largest = std::max(largest, largest_part(entry(i)));
  }
  if (team_any(team, !finite)) return column_size<R>{-1, 0};
  largest = team_max(team, largest);
  if (!wants_norm) return column_size<R>{largest, 0};
  const auto scale = power_of_two<R>::to_the(-exponent_of(largest));
  R squares = 0;
  for (const index_t i : share(team, count)) squares += squared(scale.times(entry(i)));
  return column_size<R>{largest, scale.inverse().times(std::sqrt(team_sum(team, squares)))};
}

/// Only the first two give norms.
enum class measured { entries, off_diagonal, parts, magnitudes, asymmetry };

template <class T>
struct measure_columns {
  using S = working_of<T>;

  matrix_ref<const T> matrix;
  column_size<real_of<S>>* sizes;
  measured what = measured::entries;

  [[nodiscard]] index_t length() const { return matrix.rows; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t col, const Team& team) const {
    const auto size = size_of_entries(
        team, matrix.rows,
        [&](index_t row) {
          const S value = read_as<S>(matrix(row, col));
          if (what == measured::magnitudes)
            return static_cast<S>(std::hypot(real_part(value), imaginary_part(value)));
          if (what == measured::asymmetry) return value - conjugate(read_as<S>(matrix(col, row)));
          return what == measured::off_diagonal && row == col ? S{} : value;
        },
        what <= measured::off_diagonal);
    if (team.rank() == 0) sizes[col] = size;
  }
};

/// The sign rule: the factor that makes a unit vector's entry of largest magnitude real and positive. The
/// first entry wins a tie within the rounding of a `T`.
template <class T, class S, class Team>
PARAXIS_HOST_DEVICE S leading_phase(const Team& team, const S* entries, index_t count) {
  const auto magnitude = [&](index_t i) { return squared(entries[i]); };
  const S winner = entries[first_largest(team, count, magnitude, 2 * sign_tie<real_of<T>>)];
  if constexpr (is_complex<S>) {
    return conjugate(winner) / std::sqrt(squared(winner));
  } else {
    return std::copysign(S{1}, winner);
  }
}

template <class T, class S>
struct find_phases {
  matrix_ref<const S> vectors;  ///< Column-major.
  working_of<S>* phases;

  [[nodiscard]] index_t length() const { return vectors.rows; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t col, const Team& team) const {
    const S phase = leading_phase<T>(team, &vectors(0, col), vectors.rows);
    if (team.rank() == 0) write_to(phases[col], phase);
  }
};

}  // namespace paraxis::detail
