#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "paraxis/plot/chart.hpp"

namespace paraxis::detail::drawing {

/// Counts points in small squares. A square takes the colour of the group that has most of its points.
class density {
 public:
  explicit density(spot size)
      : across_(static_cast<index_t>(size.x / side) + 1),
        squares_(across_ * (static_cast<index_t>(size.y / side) + 1)) {}

  void add(spot at, index_t group) {
    square& seen = squares_[static_cast<index_t>(at.y / side) * across_ + static_cast<index_t>(at.x / side)];
    ++seen.count;
    if (seen.lead == 0) seen.group = group;  // Boyer and Moore's vote.
    seen.lead += group == seen.group ? 1 : -1;
  }

  /// Shades go by powers, so that a lone point shows beside a million.
  void draw(chart& canvas, std::string_view key_title, std::string_view key_colour) const {
    index_t most = 1;
    for (const square& each : squares_) most = std::max(most, each.count);
    std::vector<index_t> floors{1};
    const auto ratio = static_cast<index_t>(std::pow(static_cast<double>(most), 1.0 / shades)) + 1;
    while (floors.back() * ratio <= most) floors.push_back(floors.back() * ratio);
    const auto style = [&](std::string_view colour, index_t shade) {
      const auto steps = static_cast<double>(std::max<index_t>(std::ssize(floors) - 1, 1));
      return markup(filled(colour), " fill-opacity=\"", 0.25 + 0.75 * static_cast<double>(shade) / steps,
                    '"');
    };

    std::map<std::pair<std::string_view, index_t>, std::string> layers;
    for (index_t i = 0; i < std::ssize(squares_); ++i) {
      if (squares_[i].count == 0) continue;
      const index_t shade = std::ranges::upper_bound(floors, squares_[i].count) - floors.begin() - 1;
      layers[{colour_of(squares_[i].group), shade}] +=
          markup('M', i % across_ * side, ' ', i / across_ * side, 'h', side, 'v', side, 'h', -side, 'z');
    }
    for (const auto& [look, steps] : layers) canvas.add(path(steps, style(look.first, look.second)));
    canvas.add_key("", key_title);
    for (index_t shade = 0; shade < std::ssize(floors); ++shade)
      canvas.add_key(mark({}, centre_symbol, style(key_colour, shade)), markup(floors[shade], '+'));
  }

 private:
  static constexpr int side = 4;
  static constexpr int shades = 6;

  struct square {
    index_t count = 0;
    index_t group = 0;
    index_t lead = 0;
  };

  index_t across_;
  std::vector<square> squares_;
};

}  // namespace paraxis::detail::drawing
