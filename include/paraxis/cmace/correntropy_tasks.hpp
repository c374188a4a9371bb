#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/cmace/pixel_tasks.hpp"
#include "paraxis/primitives/fft/signals.hpp"

// Sums of a Gaussian kernel over images, one a row. Here the kernel's peak is 1.
namespace paraxis::detail {

/// The Gaussian at a distance of `gap` sigmas. Values below a double's rounding of the peak are flushed to 0.
PARAXIS_HOST_DEVICE inline double unit_gaussian(double gap) {
  constexpr double negligible_square = 90;
  return gap * gap < negligible_square ? std::exp(-0.5 * gap * gap) : 0;
}

/// The mean of the kernel over two signals' entries, and the mean of 1 - kernel. It has one item.
struct compare_signal_pair {
  const double* a;
  const double* b;
  index_t count;
  double sigma;
  double* means;

  [[nodiscard]] constexpr index_t length() const { return count; }

  PARAXIS_HOST_DEVICE void put(double kernel, double lack) const {
    means[0] = kernel / static_cast<double>(count);
    means[1] = lack / static_cast<double>(count);
  }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t /*item*/, const Team& team) const {
    double kernel = 0;
    double lack = 0;
    for (const index_t i : share(team, count)) {
      const double exponent = -0.5 * squared((a[i] - b[i]) / sigma);
      const double value = std::exp(exponent);
      kernel += value;
      lack += value < 0.9 ? 1 - value : -std::expm1(exponent);
    }
    kernel = team_sum(team, kernel);
    lack = team_sum(team, lack);
    if (team.rank() == 0) put(kernel, lack);
  }
};

/// For each lag from `first` on, the kernel's sum over all the images' pixels that far apart.
struct sum_kernel_by_lag {
  matrix_ref<const double> images;
  double per_sigma;
  index_t first;
  double* sums;

  [[nodiscard]] constexpr index_t length() const { return images.rows * images.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t item, const Team& team) const {
    const index_t lag = first + item;
    double sum = 0;
    for (index_t row = 0; row < images.rows; ++row) {
      double own = 0;
      for (const index_t col : share(team, images.cols - lag))
        own += unit_gaussian((images(row, col) - images(row, col + lag)) * per_sigma);
      sum += own;
    }
    sum = team_sum(team, sum);
    if (team.rank() == 0) sums[lag] = sum;
  }
};

/// T(a, b) as it is defined, for one image against several. An item is one image's share of the diagonals of
/// V's inverse, whose entries are running sums of `factors` and so are never stored.
struct sum_kernel_by_diagonal {
  static constexpr index_t diagonals_each = 256;

  matrix_ref<const double> factors;
  matrix_ref<const double> a;
  matrix_ref<const double> b;
  double per_sigma;
  index_t shares;
  double* sums;  ///< By row of `a`, then by row of `b`, then by share.

  [[nodiscard]] constexpr index_t length() const { return diagonals_each * a.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t item, const Team& team) const {
    const double* x = &a(item / shares / b.rows, 0);
    const double* y = &b(item / shares % b.rows, 0);
    const double* lower = &factors(0, 0);
    const double* upper = &factors(1, 0);
    const index_t first = item % shares * diagonals_each;
    double sum = 0;
    for (const index_t i : share(team, std::min(+diagonals_each, a.cols - first))) {
      const index_t lag = first + i;
      double entry = 0;
      double own = 0;
      for (index_t k = 0, l = lag; l < a.cols; ++k, ++l) {
        entry += lower[k] * lower[l] - upper[k] * upper[l];
        own += entry * (unit_gaussian((x[k] - y[l]) * per_sigma) + unit_gaussian((x[l] - y[k]) * per_sigma));
      }
      sum += lag == 0 ? own / 2 : own;
    }
    sum = team_sum(team, sum);
    if (team.rank() == 0) sums[item] = sum;
  }
};

/// For each pixel and level, the weighted sum over the images of that level's bump. An item is a band of
/// pixels.
struct gather_bumps {
  static constexpr index_t band = 64;

  matrix_ref<const double> images;
  const double* weights;
  level_grid grid;
  matrix_ref<double> sums;

  [[nodiscard]] constexpr index_t length() const { return band * images.rows; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t item, const Team& team) const {
    for (const index_t i : share(team, std::min(+band, images.cols - item * band))) {
      const index_t pixel = item * band + i;
      double* const own = &sums(pixel, 0);
      for (index_t level = 0; level < grid.count; ++level) own[level] = 0;
      for (index_t row = 0; row < images.rows; ++row) {
        const double weight = weights[row];
        grid.for_each_bump(images(row, pixel),
                           [&](index_t level, double height) { own[level] += weight * height; });
      }
    }
  }
};

/// Each level's bump at each grey level.
struct tabulate_bumps {
  level_grid grid;
  matrix_ref<double> table;

  PARAXIS_HOST_DEVICE void operator()(index_t grey, index_t level) const {
    table(level, grey) = grid.bump(level, static_cast<double>(grey));
  }
};

/// An image's score: the sum over its pixels of each pixel's own mixture of bumps.
template <class P>
struct sum_responses {
  matrix_ref<const P> images;
  const double* table;  ///< Each pixel's mixture at each of the `grey_levels`.
  level_grid grid;
  const double* mixtures;  ///< Each pixel's weight for each of the grid's bumps.
  double* scores;

  [[nodiscard]] constexpr index_t length() const { return images.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    double sum = 0;
    for (const index_t pixel : share(team, images.cols)) {
      const P value = images(row, pixel);
      if (std::same_as<P, std::uint8_t> || is_grey_level(value)) {
        sum += table[pixel * grey_levels + static_cast<int>(value)];
        continue;
      }
      const double* mixture = mixtures + pixel * grid.count;
      double response = 0;
      grid.for_each_bump(value, [&](index_t level, double height) { response += mixture[level] * height; });
      sum += response;
    }
    sum = team_sum(team, sum);
    if (team.rank() == 0) scores[row] = sum;
  }
};

}  // namespace paraxis::detail
