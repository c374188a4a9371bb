#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "paraxis/plot/density.hpp"
#include "paraxis/plot/point_layers.hpp"

// Draws a layer of points on a chart: as marks or arrows, or as a density if they are many.
namespace paraxis::detail::drawing {

/// Where a point of a layer lies on the chart.
using locator = std::function<spot(index_t)>;

inline constexpr std::string_view italic = R"( font-style="italic")";

/// `groups` may be null.
inline void draw_fitted_rows(chart& canvas, const layer& rows, const locator& where,
                             const categorical_variable* groups) {
  const auto group_of = [&](index_t row) { return groups != nullptr ? groups->labels[row] : 0; };
  const bool is_dense = rows.is_dense();
  const index_t levels = groups != nullptr ? std::ssize(groups->levels) : 0;
  std::vector<bool> is_used(levels + 1);
  for (index_t i = 0; levels > 0 && i < rows.size(); ++i) is_used[group_of(rows.shown[i]) + 1] = true;
  // A density has no shapes to tell groups of one colour apart.
  const bool is_ambiguous = is_dense && levels > std::ssize(palette);
  if (is_ambiguous) canvas.add_note(markup("The ", levels, " groups share ", palette.size(), " colours."));
  const bool has_legend = !is_ambiguous && std::ranges::count(is_used, true) <= 20;
  for (index_t level = 0; has_legend && level < levels; ++level) {
    if (!is_used[level + 1]) continue;
    canvas.add_key(mark({}, is_dense ? centre_symbol : symbol_of(level), filled(colour_of(level))),
                   groups->levels[level]);
  }
  if (is_dense) {
    density cloud(canvas.size());
    for (const index_t row : rows.shown) cloud.add(where(row), group_of(row));
    return cloud.draw(canvas, "Rows per square:", groups != nullptr ? ink : blue);
  }
  const char* opacity = rows.size() > 300 ? R"( fill-opacity=".6")" : "";
  for (const index_t row : rows.shown) {
    canvas.add_mark(where(row), symbol_of(group_of(row)), filled(colour_of(group_of(row))) + opacity,
                    rows.set.name(row));
  }
}

inline void draw_supplementary_rows(chart& canvas, const layer& rows, const locator& where) {
  if (rows.shown.empty()) return;
  if (rows.is_dense()) {
    density cloud(canvas.size());
    for (const index_t row : rows.shown) cloud.add(where(row), -1);
    return cloud.draw(canvas, "Supplementary rows:", grey);
  }
  const std::string hollow = stroked(ink, 1, "#fff");
  for (const index_t row : rows.shown) canvas.add_mark(where(row), symbols[0], hollow, rows.set.name(row));
  canvas.add_key(mark({}, symbols[0], hollow), "Supplementary row");
}

/// In a density, the point has no mark until it is named.
inline void name_point(chart& canvas, const layer& points, label name) {
  if (points.is_dense())
    canvas.add_mark(name.anchor, "m-1.5 0a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0z", filled(ink));
  canvas.add_label(std::move(name));
}

/// Names the `count` points of the highest score.
template <class Score, class StyleOf>
void name_points(chart& canvas, const layer& points, const locator& where, index_t count, Score score,
                 StyleOf style_of) {
  std::vector<index_t> named = points.shown;
  keep_highest(named, std::min(count, rules::most_names), score);
  for (const index_t i : named) name_point(canvas, points, {where(i), points.set.name(i), style_of(i)});
}

inline void draw_centres(chart& canvas, const layer& centres, const locator& where, std::string_view key) {
  if (centres.size() > most_centres)
    return canvas.add_note(markup("The ", centres.size(), " centres are not drawn."));
  const std::string hollow = stroked(ink, 1.5, "#fff");
  for (const index_t centre : centres.shown) {
    canvas.add_mark(where(centre), centre_symbol, hollow, centres.set.name(centre));
    canvas.add_label({where(centre), centres.set.name(centre), R"( font-weight="bold")",
                      -std::numbers::pi / 2, rules::of_centre});
  }
  if (centres.size() > 0) canvas.add_key(mark({}, centre_symbol, hollow), key);
}

/// Returns the labels of the hundred longest arrows, for the caller to place.
inline std::vector<label> draw_variables(chart& canvas, const layer& variables, const locator& where,
                                         std::string_view colour, bool are_supplementary) {
  if (variables.is_dense()) {
    density cloud(canvas.size());
    for (const index_t variable : variables.shown) cloud.add(where(variable), -1);
    cloud.draw(canvas, "Variables per square:", grey);
    return {};
  }
  const spot origin = canvas.at(0, 0);
  for (const index_t variable : variables.shown)
    canvas.add_arrow(where(variable), colour, are_supplementary, variables.set.name(variable));
  if (are_supplementary && variables.size() > 0)
    canvas.add_key(arrow({-9, 0}, {9, 0}, colour, true), "Supplementary variable");

  std::vector<index_t> named = variables.shown;
  keep_highest(named, rules::longest_named,
               [&](index_t i) { return std::hypot(where(i).x - origin.x, where(i).y - origin.y); });
  std::vector<label> labels;
  for (const index_t variable : named) {
    const spot tip = where(variable);
    labels.push_back({tip, variables.set.name(variable),
                      markup(filled(colour), are_supplementary ? italic : ""),
                      std::atan2(tip.y - origin.y, tip.x - origin.x), rules::of_arrow});
  }
  return labels;
}

}  // namespace paraxis::detail::drawing
