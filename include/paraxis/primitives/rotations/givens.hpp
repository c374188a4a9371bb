#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/rotations/entry_points.hpp"

// Plane rotations of real matrices.
namespace paraxis {

/// Turns (x, y) into (cosine x + sine y, cosine y - sine x).
template <std::floating_point T>
struct givens {
  T cosine = 1;
  T sine = 0;

  /// The rotation that undoes this one.
  [[nodiscard]] constexpr givens inverse() const { return {cosine, -sine}; }
};

namespace detail {

template <class T, class S>
givens<T> rounded_givens(const rotation<S>& turn) {
  return {static_cast<T>(turn.cosine), static_cast<T>(turn.sine)};
}

/// Two pairs that shared an index would race.
inline void require_disjoint(const std::vector<index_pair>& pairs, index_t size, const char* lines) {
  std::vector<bool> is_taken(size);
  for (const index_pair& pair : pairs) {
    for (const index_t index : {pair.first, pair.second}) {
      require(index >= 0 && index < size, "a pair names index ", index, ", and there are ", size, " ", lines);
      require(!is_taken[index], "the pairs must be disjoint, and index ", index, " comes twice");
      is_taken[index] = true;
    }
  }
}

template <class T, class K>
void rotate_checked(const K& k, const matrix_ref<T>& a, const std::vector<index_pair>& pairs,
                    const std::vector<givens<T>>& rotations, const char* lines) {
  require(pairs.size() == rotations.size(), "there are ", rotations.size(), " rotations for ", pairs.size(),
          " pairs");
  require_disjoint(pairs, a.cols, lines);
  std::vector<rotation<working_of<T>>> turns;
  for (const givens<T>& turn : rotations) {
    require(is_finite_number(turn.cosine) && is_finite_number(turn.sine), "rotation ", turns.size(),
            " is not finite");
    turns.push_back({turn.cosine, turn.sine});
  }
  apply_givens(k, a, pairs, turns);
}

}  // namespace detail

/// The rotation that turns (x, y) into (r, 0), with r >= 0. Neither square needs to be in range. Throws
/// `invalid_input` for a NaN or an infinity.
template <std::floating_point T>
givens<T> make_givens(T x, T y) {
  detail::require(detail::is_finite_number(x) && detail::is_finite_number(y),
                  "a rotation needs finite numbers");
  return detail::rounded_givens<T>(detail::givens_rotation<detail::working_of<T>>(x, y));
}

/// The smallest rotation that makes [a b; b d] diagonal when it turns both the rows and the columns. Throws
/// `invalid_input` for a NaN or an infinity.
template <std::floating_point T>
givens<T> make_jacobi_rotation(T a, T b, T d) {
  using S = detail::working_of<T>;
  detail::require(detail::is_finite_number(a) && detail::is_finite_number(b) && detail::is_finite_number(d),
                  "a rotation needs finite numbers");
  const auto scale = detail::power_of_two<S>::to_the(
      -detail::exponent_of(std::max({std::abs(a), std::abs(b), std::abs(d)})));
  return detail::rounded_givens<T>(
      detail::solve_hermitian_plane<S>(scale.times(S{a}), scale.times(S{b}), scale.times(S{d})).right);
}

/// For each pair of a's rows, the rotation that clears the second one's entry in `column`. Throws
/// `invalid_input` if an index is out of range, or a row is in two pairs.
template <detail::any_backend Backend, detail::matrix_input X>
std::vector<givens<detail::scalar_of<X>>> make_givens(const Backend& backend, const X& a,
                                                      const std::vector<index_pair>& pairs, index_t column) {
  using T = detail::decomposed_scalar<X, Backend>;
  detail::require(column >= 0 && column < a.cols(), "there is no column ", column, " among ", a.cols());
  detail::require_disjoint(pairs, a.rows(), "rows");
  const detail::any_input<T, Backend> matrix(a);
  std::vector<T> entries(a.rows());
  detail::executor_for(backend).copy(matrix.ref().middle_cols(column, 1),
                                     detail::packed_ref(entries.data(), a.rows(), 1));
  std::vector<givens<T>> rotations;
  for (const index_pair& pair : pairs) {
    for (const index_t row : {pair.first, pair.second}) {
      if (!detail::is_finite_number(entries[row])) throw non_finite_value(row, column);
    }
    rotations.push_back(make_givens(entries[pair.first], entries[pair.second]));
  }
  return rotations;
}

/// Turns each pair of a's columns by its rotation, all at once and in place. Throws `invalid_input` if an
/// index is out of range or in two pairs, or unless each pair has one finite rotation. It does not check `a`
/// for NaN.
template <detail::any_backend Backend, detail::matrix_output A, class T>
void rotate_columns(const Backend& backend, A&& a, const std::vector<index_pair>& pairs,
                    const std::vector<givens<T>>& rotations) {
  detail::rotate_checked(detail::executor_for(backend), detail::output<T, Backend>(a), pairs, rotations,
                         "columns");
}

/// As `rotate_columns`, for pairs of rows.
template <detail::any_backend Backend, detail::matrix_output A, class T>
void rotate_rows(const Backend& backend, A&& a, const std::vector<index_pair>& pairs,
                 const std::vector<givens<T>>& rotations) {
  detail::rotate_checked(detail::executor_for(backend), detail::output<T, Backend>(a).transposed(), pairs,
                         rotations, "rows");
}

}  // namespace paraxis
