#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "paraxis/plot/axis.hpp"
#include "paraxis/plot/labels.hpp"

namespace paraxis::detail::drawing {

/// A frame with two axes, what is drawn in it, and a legend and notes below.
class chart {
 public:
  chart(axis x, axis y)
      : x_(std::move(x)),
        y_(std::move(y)),
        scene_{{{x_.length / 2, y_.length / 2},
                x_.length / 2 - rules::frame_inset,
                y_.length / 2 - rules::frame_inset}} {}

  [[nodiscard]] spot at(double x, double y) const { return {x_.pixels_to(x), y_.length - y_.pixels_to(y)}; }
  [[nodiscard]] spot size() const { return {x_.length, y_.length}; }

  void add(std::string_view markup) { body_ += markup; }

  void add_mark(spot where, std::string_view symbol, std::string_view style, std::string_view tip = {}) {
    add(mark(where, symbol, style, tip));
    const double radius = symbol == centre_symbol ? rules::centre_radius : rules::mark_radius;
    scene_.marks.push_back({where, radius, radius});
  }

  void add_arrow(spot to, std::string_view colour, bool is_dashed, std::string_view tip) {
    add(arrow(at(0, 0), to, colour, is_dashed, tip));
    scene_.arrows.push_back({at(0, 0), to});
    scene_.marks.push_back({to, rules::tip_radius, rules::tip_radius});
  }

  /// Dashed lines across the frame, each only if it is in range. Labels keep off them only if they are
  /// limits.
  void add_guides(double x, double y, bool are_limits = false) {
    const auto add_guide = [&](spot from, spot to) {
      add(are_limits ? line(from, to, markup(stroked(vermilion), dashed)) : guide_line(from, to));
      if (are_limits) scene_.arrows.push_back({from, to});
    };
    if (x > x_.range.low && x < x_.range.high) add_guide(at(x, y_.range.low), at(x, y_.range.high));
    if (y > y_.range.low && y < y_.range.high) add_guide(at(x_.range.low, y), at(x_.range.high, y));
  }

  /// Leaves out points too close to the last one to be seen, so that any length makes a small file.
  void add_curve(const std::vector<spot>& points, std::string_view style) {
    if (points.empty()) return;
    spot last = points.front();
    std::string steps = move_to(last);
    for (const spot& next : points) {
      if (std::hypot(next.x - last.x, next.y - last.y) < 0.25) continue;
      steps += markup('L', next.x, ' ', next.y);
      last = next;
    }
    add(path(steps, markup(style, R"( stroke-linejoin="round")")));
  }

  /// Placed at the end, when all marks are known.
  void add_label(label wanted) {
    wanted.text = shortened(wanted.text);
    labels_.push_back(std::move(wanted));
  }

  /// Stacks labels right (side 1) or left (-1) of `x`, in the order of their points' heights.
  void add_label_column(std::vector<label> labels, double x, int side) {
    constexpr double pitch = rules::column_pitch;
    std::ranges::stable_sort(labels, {}, [](const label& each) { return each.anchor.y; });
    const auto room = static_cast<std::size_t>(y_.length / pitch) - 1;
    unplaced_ += labels.size() > room ? static_cast<index_t>(labels.size() - room) : 0;
    labels.resize(std::min(labels.size(), room));
    double middle = 0;
    for (const label& each : labels) middle += each.anchor.y / static_cast<double>(labels.size());
    const double span = pitch * static_cast<double>(labels.size() - 1);
    double y = std::min(std::max(middle - span / 2, pitch), y_.length - pitch - span);
    for (const label& each : labels) {
      const std::string text = shortened(each.text);
      const double half_width = text_width(text, small_size) / 2;
      add(line(each.anchor, {x - 2 * side, y}, stroked("#999", 0.5)));
      add(text_at({x, y}, text, side > 0 ? "start" : "end", small_size, each.style));
      scene_.texts.push_back({{x + side * half_width, y}, half_width, pitch / 2});
      y += pitch;
    }
  }

  /// `swatch` is drawn around the origin.
  void add_key(std::string swatch, std::string_view text) {
    keys_.emplace_back(std::move(swatch), shortened(text));
  }
  void add_note(std::string text) { notes_.push_back(std::move(text)); }

  figure finish() && {
    draw_labels();
    const double left = y_.widest_tick() + 38;
    draw_axes(left);
    double bottom = draw_legend(y_.length + 46);
    for (const std::string& note : notes_) {
      add(text_at({0, bottom + 8}, note, "start", small_size, filled("#555")));
      bottom += 15;
    }
    constexpr double top = 12;
    return {shifted({left, top}, body_), left + x_.length + std::max(16.0, x_.widest_tick() / 2),
            top + bottom + 6};
  }

 private:
  void draw_labels() {
    const std::vector<placement> places = place_labels(labels_, scene_);
    for (std::size_t i = 0; i < places.size(); ++i) add(places[i].draw(labels_[i]));
    const index_t left_out =
        unplaced_ + std::ranges::count_if(places, [](const placement& place) { return !place.room; });
    if (left_out > 0) add_note(counted(left_out, "name") + " had no room.");
  }

  void draw_axes(double left) {
    std::string steps;
    for (const tick& each : x_.ticks) {
      steps += move_to({x_.pixels_to(each.value), y_.length}) + "v4";
      add(text_at({x_.pixels_to(each.value), y_.length + 13}, each.text, "middle"));
    }
    for (const tick& each : y_.ticks) {
      steps += move_to({0, y_.length - y_.pixels_to(each.value)}) + "h-4";
      add(text_at({-7, y_.length - y_.pixels_to(each.value)}, each.text, "end"));
    }
    add(path(steps, stroked(ink, 0.8)) + rectangle({}, x_.length, y_.length, stroked(ink, 0.8)));
    add(text_at({x_.length / 2, y_.length + 33}, x_.title, "middle", text_size));
    add(text_at({-y_.length / 2, 16 - left}, y_.title, "middle", text_size,
                R"svg( transform="rotate(-90)")svg"));
  }

  /// Returns where it ends.
  double draw_legend(double top) {
    spot next{0, top + 8};
    for (const auto& [swatch, text] : keys_) {
      const double width = (swatch.empty() ? 0 : 21) + text_width(text, small_size);
      if (next.x > 0 && next.x + width > x_.length) next = {0, next.y + 17};
      if (!swatch.empty()) add(shifted({next.x + 9, next.y}, swatch));
      add(text_at({next.x + (swatch.empty() ? 0 : 21), next.y}, text, "start"));
      next.x += width + 8;
    }
    return keys_.empty() ? top : next.y + 10;
  }

  axis x_;
  axis y_;
  obstacles scene_;
  std::string body_;
  std::vector<label> labels_;
  index_t unplaced_ = 0;
  std::vector<std::pair<std::string, std::string>> keys_;
  std::vector<std::string> notes_;
};

}  // namespace paraxis::detail::drawing
