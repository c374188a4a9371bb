#pragma once

#include <cmath>

#include "paraxis/plot/shapes.hpp"

namespace paraxis::detail::drawing {

struct segment {
  spot from;
  spot to;

  /// Positive on one side of the line, and negative on the other.
  [[nodiscard]] double side_of(spot point) const {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
  }

  /// Whether the other's ends lie on either side of this line, by more than rounding.
  [[nodiscard]] bool parts(const segment& other) const {
    return side_of(other.from) * side_of(other.to) < -1e-9;
  }

  [[nodiscard]] bool crosses(const segment& other) const { return parts(other) && other.parts(*this); }
};

struct box {
  spot centre;
  double half_width;
  double half_height;

  [[nodiscard]] bool overlaps(const box& other, double gap = 0) const {
    return std::abs(centre.x - other.centre.x) < half_width + other.half_width + gap &&
           std::abs(centre.y - other.centre.y) < half_height + other.half_height + gap;
  }

  [[nodiscard]] bool holds(const box& other) const {
    return overlaps({other.centre, -other.half_width, -other.half_height});
  }

  [[nodiscard]] bool meets(const segment& line) const {
    const spot half{(line.to.x - line.from.x) / 2, (line.to.y - line.from.y) / 2};
    return overlaps({{line.from.x + half.x, line.from.y + half.y}, std::abs(half.x), std::abs(half.y)}) &&
           std::abs(line.side_of(centre)) <
               2 * (std::abs(half.x) * half_height + std::abs(half.y) * half_width);
  }
};

}  // namespace paraxis::detail::drawing
