#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "paraxis/core/scalar.hpp"
#include "paraxis/core/value_range.hpp"
#include "paraxis/plot/shapes.hpp"

namespace paraxis::detail::drawing {

/// The range of the values that it has been shown. Widths are halved, so that they cannot overflow.
struct extent {
  double low = std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::lowest();

  void include(double value) {
    require(is_finite(value), "a plot cannot show NaN or infinity");
    low = std::min(low, value);
    high = std::max(high, value);
  }

  [[nodiscard]] double middle() const { return low / 2 + high / 2; }
  [[nodiscard]] double half_width() const { return high / 2 - low / 2; }

  [[nodiscard]] extent with_half_width(double half) const {
    constexpr double largest = std::numeric_limits<double>::max();
    return {std::max(middle() - half, -largest), std::min(middle() + half, largest)};
  }

  /// Wider by `share`, and never a single value.
  [[nodiscard]] extent padded(double share) const {
    const double size = std::abs(middle());
    if (half_width() > std::max(size * 1e-15, 1e-305)) return with_half_width(half_width() * (1 + share));
    return with_half_width(size > 1e-300 ? size / 10 : 1);
  }
};

struct tick {
  double value;
  std::string text;
};

struct axis {
  std::string title;
  extent range;
  double length;  ///< In pixels.
  std::vector<tick> ticks{};

  [[nodiscard]] double pixels_to(double value) const {
    return (value / 2 - range.low / 2) / range.half_width() * length;
  }

  [[nodiscard]] double widest_tick() const {
    double widest = 0;
    for (const tick& each : ticks) widest = std::max(widest, text_width(each.text, small_size));
    return widest;
  }
};

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
inline double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= least * (1 - 1e-9)) return factor * power;
  }
  return 10 * power;
}

inline std::vector<tick> ticks_by(double step, const extent& range) {
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  const auto step_place = static_cast<int>(std::floor(std::log10(step) + 1e-9));
  const int digits = std::clamp(static_cast<int>(std::floor(std::log10(size))) - step_place + 1, 1, 17);
  const bool is_plain = step_place >= -5 && step_place <= 5;
  const double first = std::ceil(range.low / step - 1e-9);
  std::vector<tick> ticks;
  for (int i = 0; i < 100 && first + i <= range.high / step + 1e-9; ++i) {
    const double value = (first + i) * step;
    ticks.push_back(
        {value, is_plain ? decimals(value, std::max(-step_place, 0)) : significant(value, digits)});
  }
  return ticks;
}

/// With round ticks, `least_step` or more apart, whose numbers do not touch.
inline axis linear_axis(std::string title, const extent& range, double length, double least_step = 0) {
  axis made{std::move(title), range, length};
  const auto space_by = [&](double pixels) {
    made.ticks = ticks_by(round_step(std::max(range.half_width() / length * 2 * pixels, least_step)), range);
  };
  space_by(42);
  if (made.widest_tick() > 32) space_by(made.widest_tick() + 10);
  return made;
}

/// `range` holds logarithms.
inline axis logarithmic_axis(std::string title, const extent& range, double length) {
  axis made = linear_axis(std::move(title), range, length, 1);
  for (tick& each : made.ticks) {
    each.text = significant(std::pow(10.0, each.value), 5);
    if (const std::string_view times_one = "1×"; each.text.starts_with(times_one))
      each.text.erase(0, times_one.size());
  }
  return made;
}

}  // namespace paraxis::detail::drawing
