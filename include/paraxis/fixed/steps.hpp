#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "paraxis/core/batch_status.hpp"
#include "paraxis/fixed/matrix.hpp"
#include "paraxis/primitives/rotations/rotation.hpp"

// What the fixed-size decompositions share.
namespace paraxis::detail {

template <class T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

/// std::bit_cast, which a kernel cannot call without --expt-relaxed-constexpr.
template <class To, class From>
PARAXIS_HOST_DEVICE To same_bits(From from) {
  To to = 0;
  std::memcpy(&to, &from, sizeof(from));
  return to;
}

/// Magnitudes as integers, which order NaN above infinity whatever the compiler's flags.
template <class T>
struct magnitude_bits {
  using word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

  static constexpr word exponent_step = word{1} << (std::numeric_limits<T>::digits - 1);
  static constexpr word infinity = (~word{0} >> 1U) - exponent_step + 1;

  word largest = 0;

  PARAXIS_HOST_DEVICE void include(T x) {
    largest = greater_of(largest, same_bits<word>(x) & (~word{0} >> 1U));
  }

  [[nodiscard]] PARAXIS_HOST_DEVICE bool is_finite() const { return largest < infinity; }
  [[nodiscard]] PARAXIS_HOST_DEVICE T value() const { return same_bits<T>(largest); }

  /// What brings the largest to 2^`sweep_exponent`, or 0 to 0.
  [[nodiscard]] PARAXIS_HOST_DEVICE power_of_two<T> scale() const {
    const T first = inverse_unit();
    if (largest >= exponent_step && largest < infinity - exponent_step) return {first, 1 << sweep_exponent};
    magnitude_bits rest;
    rest.include(largest == 0 ? 1 : value() * first);
    return {first, rest.inverse_unit() * (1 << sweep_exponent)};
  }

  /// Of a power of two. -ffast-math would approximate a division.
  PARAXIS_HOST_DEVICE static T inverse(T power) {
    return same_bits<T>(infinity - exponent_step - same_bits<word>(power));
  }

 private:
  /// A normal number, as is its inverse.
  [[nodiscard]] PARAXIS_HOST_DEVICE T inverse_unit() const {
    const word exponent = greater_of(largest & infinity, +exponent_step);
    return same_bits<T>(greater_of(infinity - exponent_step - exponent, +exponent_step));
  }
};

/// Brings scaled values back, and says whether they are in range.
template <class T, int N>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE batch_status unscale_values(T (&values)[N], power_of_two<T> scale) {
  const power_of_two<T> back{magnitude_bits<T>::inverse(scale.second),
                             magnitude_bits<T>::inverse(scale.first)};
  magnitude_bits<T> size;
  unrolled<N>([&](int i) { size.include(values[i] = back.times(values[i])); });
  return size.is_finite() ? batch_status::done : batch_status::out_of_range;
}

/// Calls `rotate(i, j)` on every pair, until it has returned false for all. Returns whether that happened.
template <int N, class Rotate>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE bool sweep_pairs_of(int most_sweeps, Rotate rotate) {
  bool rotated = true;
  for (int sweep = 0; rotated && sweep < most_sweeps; ++sweep) {
    rotated = false;
    unrolled<N, N>([&](int i, int j) PARAXIS_INLINE_LAMBDA {
      if (i < j) rotated |= rotate(i, j);
    });
  }
  return !rotated;
}

template <class T, int Rows, int Cols>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE void turn_columns(fixed_matrix<T, Rows, Cols>& a, int i, int j,
                                                            rotation<T> rot) {
  unrolled<Rows>([&](int row) { rot.apply(a(row, i), a(row, j)); });
}

template <class T, int Rows, int Cols>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE T column_product(const fixed_matrix<T, Rows, Cols>& a, int i,
                                                           int j) {
  T sum = 0;
  unrolled<Rows>([&](int row) { sum += a(row, i) * a(row, j); });
  return sum;
}

template <class T, int Rows, int Cols>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE void scale_column(fixed_matrix<T, Rows, Cols>& a, int col,
                                                            T factor) {
  unrolled<Rows>([&](int row) { a(row, col) *= factor; });
}

template <class T, int N>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE fixed_matrix<T, N> fixed_identity() {
  return fixed_from<T, N, N>([](int row, int col) { return static_cast<T>(row == col); });
}

/// A stable sort, which takes the matrices' columns along.
template <class T, int N, int... Rows>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE void sort_columns(T (&values)[N],
                                                            fixed_matrix<T, Rows, N>&... matrices) {
  unrolled<N - 1, N - 1>([&](int round, int i) PARAXIS_INLINE_LAMBDA {
    if (round + i + 1 >= N) return;
    const bool swaps = values[i] < values[i + 1];
    const auto order = [&](T* pair) {
      const T first = pair[0];
      pair[0] = swaps ? pair[1] : first;
      pair[1] = swaps ? first : pair[1];
    };
    order(values + i);
    (unrolled<Rows>([&](int row) { order(&matrices(row, i)); }), ...);
  });
}

/// The sign rule of `leading_phase`.
template <class T, int Rows, int Cols>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE T leading_sign(const fixed_matrix<T, Rows, Cols>& a, int col) {
  T largest = 0;
  unrolled<Rows>([&](int row) { largest = greater_of(largest, std::abs(a(row, col))); });
  const T contender = largest * (1 - static_cast<T>(sign_tie<T>));
  T winner = 0;
  unrolled<Rows>([&](int i) {
    const T entry = a(Rows - 1 - i, col);
    winner = std::abs(entry) >= contender ? entry : winner;
  });
  return std::copysign(T{1}, winner);
}

template <class T, int Rows, int Cols>
PARAXIS_HOST_DEVICE void spoil(fixed_matrix<T, Rows, Cols>& a) {
  unrolled<Rows, Cols>([&](int row, int col) { a(row, col) = not_a_number<T>; });
}

template <class T, int N>
PARAXIS_HOST_DEVICE void spoil(T (&values)[N]) {
  unrolled<N>([&](int i) { values[i] = not_a_number<T>; });
}

/// A result whose `parts` are all NaN.
template <class Result, class... Parts>
PARAXIS_HOST_DEVICE Result failure(batch_status status, Parts Result::*... parts) {
  Result result;
  (spoil(result.*parts), ...);
  result.status = status;
  return result;
}

}  // namespace paraxis::detail
