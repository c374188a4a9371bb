#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>

#include "paraxis/core/buffer.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/number.hpp"

// What the correlation kernels are given. Every pointer is resident.
namespace paraxis::detail {

inline constexpr index_t grey_levels = 256;

/// Gaussian bumps of height 1, one on each of some evenly spaced levels.
struct level_grid {
  double origin = 0;
  double origin_place = 0;  ///< How many steps it lies above the first level.
  double step = 1;
  index_t count = 0;
  double sharpness = 0;  ///< A bump is exp(-sharpness * gap^2), with the gap in steps.
  double reach = 0;      ///< Beyond this gap it counts as 0.
  double decay = 0;      ///< exp(-2 * sharpness)

  [[nodiscard]] constexpr double place_of(double value) const {
    return (value - origin) / step + origin_place;
  }

  [[nodiscard]] PARAXIS_HOST_DEVICE double bump(index_t level, double value) const {
    const double gap = place_of(value) - static_cast<double>(level);
    return std::abs(gap) <= reach ? std::exp(-sharpness * gap * gap) : 0;
  }

  /// Calls `visit(level, height)` for each bump that reaches `value`. It takes two exponentials in all.
  template <class Visit>
  PARAXIS_HOST_DEVICE void for_each_bump(double value, Visit visit) const {
    const double place = place_of(value);
    const double first = std::max(std::ceil(place - reach), 0.0);
    const double last = std::min(std::floor(place + reach), static_cast<double>(count - 1));
    if (first > last) return;
    const double gap = place - first;
    double height = std::exp(-sharpness * gap * gap);
    double ratio = std::exp(sharpness * (2 * gap - 1));
    for (auto level = static_cast<index_t>(first); level <= static_cast<index_t>(last); ++level) {
      visit(level, height);
      height *= ratio;
      ratio *= decay;
    }
  }
};

/// Maps a value to its feature in each channel: by table look-up, by Gaussian bumps, or else as it is.
struct channel_map {
  const double* table =
      nullptr;  ///< A channel's values at each of the `grey_levels`, and then the next one's.
  level_grid grid{};

  PARAXIS_HOST_DEVICE double operator()(index_t channel, double value) const {
    if (table != nullptr) return table[channel * grey_levels + static_cast<int>(value)];
    return grid.count > 0 ? grid.bump(channel, value) : value;
  }
};

/// Real signals that are computed on the fly: each row of a matrix, mapped by each of some channels in turn.
struct signal_set {
  matrix_ref<const double> values;
  channel_map map{};
  index_t channels = 1;
  index_t first_channel = 0;

  struct signal {
    const double* values;
    index_t channel;
  };

  [[nodiscard]] constexpr index_t count() const { return values.rows * channels; }
  [[nodiscard]] constexpr index_t length() const { return values.cols; }

  constexpr signal operator[](index_t number) const {
    return {&values(number / channels, 0), first_channel + number % channels};
  }

  [[nodiscard]] PARAXIS_HOST_DEVICE double sample(const signal& of, index_t at) const {
    return map(of.channel, of.values[at * values.col_stride]);
  }
};

/// The shortest FFT in which no product of a correlation at `lags` lags wraps round.
inline index_t unwrapped_length(index_t filter_length, index_t signal_length, index_t lags) {
  return std::max(signal_length, filter_length + lags - 1);
}

inline index_t power_of_two_from(index_t least) {
  return static_cast<index_t>(std::bit_ceil(static_cast<std::size_t>(least)));
}

/// One or two filters, prepared for signals of one length. Only their back end reads the members.
struct filter_spectra {
  index_t least_length = 0;
  buffer<double> gains;  ///< A row for each filter.
  buffer<double> roots{};
  buffer<double> scratch{};
};

/// out[f](s, lag) is the sum over n of filter f at n * signal s at n + lag, which is 0 past its end. A filter
/// whose `out` is empty is skipped.
struct filtering {
  signal_set signals;
  std::array<matrix_ref<double>, 2> out;
};

/// out[lag] is the sum over s and n of filter s at n * signal s at n + lag.
struct summed_correlation {
  signal_set filters;
  signal_set signals;
  bool is_auto = false;  ///< Whether the two are the same.
  index_t lags = 0;
  double* out = nullptr;

  [[nodiscard]] index_t least_length() const {
    return unwrapped_length(filters.length(), signals.length(), lags);
  }
};

}  // namespace paraxis::detail
