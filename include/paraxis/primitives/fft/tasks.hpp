#pragma once

#include <cmath>
#include <numbers>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/number.hpp"

// Discrete Fourier transforms of any length.
namespace paraxis::detail {

using phasor = complex_number<double>;

/// The first pass of a length with no factors but 2, 3 and 5. One of radix 2 leaves a power of four.
constexpr index_t radix_for(index_t length) {
  if (length % 5 == 0) return 5;
  if (length % 3 == 0) return 3;
  return (length & 0x5555555555555555) != 0 ? 4 : 2;
}

/// exp(-2 pi i j / count)
PARAXIS_HOST_DEVICE inline phasor root_of_unity(index_t j, index_t count) {
  const auto nearest = static_cast<double>(2 * j > count ? j - count : j);
  const double angle = -2 * std::numbers::pi * nearest / static_cast<double>(count);
  return {std::cos(angle), std::sin(angle)};
}

struct fill_roots {
  phasor* roots;
  index_t count;

  PARAXIS_HOST_DEVICE void operator()(index_t j, index_t /*col*/) const {
    roots[j] = root_of_unity(j, count);
  }
};

/// One pass of Stockham's FFT, along the outer axis of an array of length x inner numbers.
struct fourier_pass {
  const phasor* from;
  phasor* to;
  const phasor* roots;
  index_t length;
  index_t inner;
  index_t radix;
  index_t done;  ///< The product of the earlier passes' radices.
  bool is_inverse;

  /// What a place sums: `radix` terms, each times the next power of a root.
  struct terms {
    const phasor* first;
    index_t stride;
    index_t root_step;
  };

  [[nodiscard]] constexpr terms terms_of(index_t place) const {
    const index_t span = done * radix;
    const index_t frequency = place % span;
    return {from + (place / span * done + frequency % done) * inner, length / radix * inner,
            frequency * (length / span)};
  }

  [[nodiscard]] constexpr index_t next_root(index_t root, const terms& of) const {
    return root + of.root_step - (root + of.root_step < length ? 0 : length);
  }

  [[nodiscard]] PARAXIS_HOST_DEVICE phasor sum(const terms& of, index_t lane) const {
    phasor total = of.first[lane];
    for (index_t i = 1, root = of.root_step; i < radix; ++i, root = next_root(root, of))
      total += of.first[i * of.stride + lane] * conjugate_if(is_inverse, roots[root]);
    return total;
  }

  PARAXIS_HOST_DEVICE void operator()(index_t lane, index_t place) const {
    to[place * inner + lane] = sum(terms_of(place), lane);
  }
};

}  // namespace paraxis::detail
