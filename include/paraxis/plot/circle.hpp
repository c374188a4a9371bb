#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <vector>

#include "paraxis/plot/clouds.hpp"

// The variables as arrows, and their correlation circle.
namespace paraxis::detail::drawing {

/// Tells which arrows' names need a column beside the circle: those that end in a crowd, and their neighbours
/// on that side. Spots are correlations.
class crowds {
 public:
  explicit crowds(const std::vector<label>& tips) : tips_(tips) {
    for (const label& each : tips) has_crowd_[each.anchor.x < 0 ? 0 : 1] |= is_crowded(each.anchor);
  }

  [[nodiscard]] bool sends_aside(spot tip) const {
    return has_crowd_[tip.x < 0 ? 0 : 1] && (std::abs(tip.x) > rules::aside_beyond || is_crowded(tip));
  }

 private:
  [[nodiscard]] bool is_crowded(spot tip) const {
    const auto is_near = [&](const label& other) {
      return std::hypot(other.anchor.x - tip.x, other.anchor.y - tip.y) < rules::crowd_radius;
    };
    return std::ranges::count_if(tips_, is_near) >= rules::crowd_size;
  }

  const std::vector<label>& tips_;
  std::array<bool, 2> has_crowd_{};
};

inline std::vector<layer> variable_layers(const pca_interpretation& pca, const plot::plane_options& options) {
  return point_layers::of_variables(pca).shown(options.hidden_variables, options.axes, usual_arrows);
}

template <class Where>
std::vector<label> draw_arrows(chart& canvas, const pca_interpretation& pca,
                               const plot::plane_options& options, const std::vector<layer>& layers,
                               std::array<std::string_view, 2> colours, Where where) {
  std::vector<label> labels;
  for (const int which : {0, 1}) {
    const auto tip = [&](index_t i) { return where(layers[which].set, i); };
    std::ranges::move(draw_variables(canvas, layers[which], tip, colours[which], which == 1),
                      std::back_inserter(labels));
  }
  const index_t top = options.hidden_variables.top.value_or(usual_arrows);
  if (const auto note = point_layers::of_variables(pca).omission(layers[0], top)) canvas.add_note(*note);
  return labels;
}

/// The frame widens for any column of names.
inline figure circle(const pca_interpretation& pca, const plot::plane_options& options) {
  require_plane(pca, options.axes);
  constexpr double edge = rules::circle_extent;
  constexpr double radius = rules::plane_side / 2 / edge;
  const std::vector<layer> layers = variable_layers(pca, options);
  const auto tip = [&](const point_set& set, index_t i) {
    return spot{set.cosine(i, options.axes[0]), set.cosine(i, options.axes[1])};
  };
  std::vector<label> tips;
  for (const layer& each : layers) {
    if (each.is_dense()) continue;
    for (const index_t i : each.shown) tips.push_back({tip(each.set, i), each.set.name(i)});
  }
  const crowds crowded(tips);
  extent across{-edge, edge};
  for (const label& each : tips) {
    const double reach = rules::column_margin + text_width(shortened(each.text), small_size) / radius;
    if (crowded.sends_aside(each.anchor)) across.include(each.anchor.x < 0 ? -reach : reach);
  }

  axis wide = linear_axis(axis_title(pca, options.axes[0]), across, 2 * across.half_width() * radius, 0.5);
  std::erase_if(wide.ticks, [](const tick& each) { return std::abs(each.value) > edge; });
  chart canvas(std::move(wide),
               linear_axis(axis_title(pca, options.axes[1]), {-edge, edge}, rules::plane_side, 0.5));
  const spot centre = canvas.at(0, 0);
  canvas.add(guide_line(canvas.at(-edge, 0), canvas.at(edge, 0)) +
             guide_line(canvas.at(0, -edge), canvas.at(0, edge)));
  canvas.add(markup("<circle cx=\"", centre.x, "\" cy=\"", centre.y, "\" r=\"", radius, '"', stroked("#aaa"),
                    "/>\n"));
  const auto where = [&](const point_set& set, index_t i) { return canvas.at(tip(set, i).x, tip(set, i).y); };
  std::array<std::vector<label>, 2> columns;
  for (const label& each : draw_arrows(canvas, pca, options, layers, {ink, blue}, where)) {
    const spot at{(each.anchor.x - centre.x) / radius, (centre.y - each.anchor.y) / radius};
    if (crowded.sends_aside(at)) {
      columns[at.x < 0 ? 0 : 1].push_back(each);
    } else {
      canvas.add_label(each);
    }
  }
  for (const int side : {-1, 1})
    canvas.add_label_column(columns[side < 0 ? 0 : 1], centre.x + side * rules::column_start * radius, side);
  return std::move(canvas).finish();
}

}  // namespace paraxis::detail::drawing
