#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "paraxis/cmace/correntropy_tasks.hpp"
#include "paraxis/cmace/images.hpp"
#include "paraxis/cmace/options.hpp"

// Factors the Gaussian kernel of peak 1: exp(-(a - b)^2 / 2 sigma^2) = gain * sum over r of f_r(a) f_r(b).
namespace paraxis::detail {

inline level_grid bumps_on(level_grid levels, double sharpness, const kernel_width& width) {
  levels.sharpness = std::min(sharpness, 1e300);
  levels.reach = std::sqrt(width.log_accuracy() / levels.sharpness);
  levels.decay = std::exp(-2 * levels.sharpness);
  return levels;
}

/// Two sets of bumps on the same levels. The kernel is the gain times the sum of their products.
struct bump_factors {
  level_grid of_training;
  level_grid of_probes;
  double gain = 1;
};

/// A Gaussian is the convolution of two narrower ones, and the trapezoid rule takes that integral to any
/// accuracy with a few steps to a width. It holds for one value in the range and the other anywhere. There is
/// none where it would take over 65,536 levels.
inline std::optional<bump_factors> quadrature(const pixel_range& range, const kernel_width& width) {
  const double step_in_sigmas = std::numbers::pi / std::sqrt(2 * width.log_accuracy());
  level_grid grid = bumps_on({.origin = range.minimum, .step = step_in_sigmas * width.sigma},
                             step_in_sigmas * step_in_sigmas, width);
  grid.origin_place = std::floor(grid.reach);
  const double count = std::floor(grid.place_of(range.maximum) + grid.reach) + 1;
  if (count > 0x1p16) return std::nullopt;
  grid.count = static_cast<index_t>(count);
  return bump_factors{grid, grid, step_in_sigmas * std::numbers::sqrt2 * std::numbers::inv_sqrtpi};
}

/// The quadrature or, if that takes more levels, the kernel itself on each grey level.
inline std::optional<bump_factors> fewest_bumps(const pixel_range& range, const kernel_width& width) {
  const std::optional<bump_factors> narrow = quadrature(range, width);
  if (!range.is_grey_levels) return narrow;
  const level_grid greys{.origin = range.minimum,
                         .count = static_cast<index_t>(range.maximum - range.minimum) + 1};
  if (narrow && narrow->of_probes.count < greys.count) return narrow;
  return bump_factors{greys, bumps_on(greys, 0.5 / width.sigma / width.sigma, width)};
}

/// The pivoted Cholesky factor of the kernel between the grey levels in a range, as a `channel_map` wants it.
/// No entry of what it leaves out exceeds the tolerance, since none on the diagonal does.
inline std::vector<double> factor_grey_levels(const pixel_range& range, const kernel_width& width) {
  std::vector<double> table;
  std::vector<double> in_range(grey_levels);
  std::fill(in_range.begin() + static_cast<index_t>(range.minimum),
            in_range.begin() + static_cast<index_t>(range.maximum) + 1, 1.0);
  std::vector<double> left = in_range;
  std::array<double, grey_levels> channel{};
  while (true) {
    const index_t pivot = std::ranges::max_element(left) - left.begin();
    if (left[pivot] <= width.tolerance) return table;
    for (index_t grey = 0; grey < grey_levels; ++grey)
      channel[grey] = in_range[grey] * unit_gaussian(static_cast<double>(grey - pivot) / width.sigma);
    for (index_t first = 0; first < std::ssize(table); first += grey_levels) {
      for (index_t grey = 0; grey < grey_levels; ++grey)
        channel[grey] -= table[first + pivot] * table[first + grey];
    }
    for (double& value : channel) value /= std::sqrt(left[pivot]);
    table.insert(table.end(), channel.begin(), channel.end());
    for (index_t grey = 0; grey < grey_levels; ++grey) left[grey] -= squared(channel[grey]);
    left[pivot] = 0;
  }
}

/// The functions f_r, for both values in a range.
class kernel_features {
 public:
  /// A range of other than grey levels must have a quadrature.
  template <any_executor K>
  kernel_features(const K& k, const pixel_range& range, const kernel_width& width) {
    if (range.is_grey_levels) {
      table_ = upload(k, factor_grey_levels(range, width));
      map_.table = table_.data();
      rank_ = table_.cols() / grey_levels;
    } else if (const std::optional<bump_factors> bumps = quadrature(range, width)) {
      map_.grid = bumps->of_training;
      rank_ = map_.grid.count;
      gain_ = bumps->gain;
    }
  }

  [[nodiscard]] index_t rank() const { return rank_; }
  [[nodiscard]] double gain() const { return gain_; }
  [[nodiscard]] signal_set of(const matrix_ref<const double>& images) const { return {images, map_, rank_}; }

 private:
  buffer<double> table_;
  channel_map map_;
  index_t rank_ = 0;
  double gain_ = 1;
};

}  // namespace paraxis::detail
