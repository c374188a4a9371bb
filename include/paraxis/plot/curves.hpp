#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "paraxis/kmeans/scores/count_score.hpp"
#include "paraxis/plot/chart.hpp"
#include "paraxis/plot/options.hpp"
#include "paraxis/roc_curve.hpp"

// Plots of a short list of results.
namespace paraxis::detail::drawing {

/// `points` are in the chart's units. Only a few get marks.
inline void draw_series(chart& canvas, std::vector<spot> points, std::string_view colour) {
  for (spot& point : points) point = canvas.at(point.x, point.y);
  canvas.add_curve(points, stroked(colour, 1.5));
  if (points.size() > 60) return;
  for (const spot point : points) canvas.add_mark(point, symbols[0], filled(colour));
}

inline std::array<extent, 2> spread_of(const std::vector<spot>& points) {
  std::array<extent, 2> spread;
  for (const spot point : points) {
    spread[0].include(point.x);
    spread[1].include(point.y);
  }
  return spread;
}

inline axis counting_axis(std::string title, const extent& range, double length) {
  return linear_axis(std::move(title), range.with_half_width(range.half_width() * 1.04 + 0.3), length, 1);
}

inline figure scree_figure(const std::vector<double>& shares) {
  require(!shares.empty(), "a scree plot needs at least one axis");
  const index_t bars = std::min<index_t>(std::ssize(shares), 20);
  const extent across{0.4, static_cast<double>(bars) + 0.6};
  chart canvas({"Axis", across, 480, ticks_by(1, across)},
               linear_axis("Share of the variance (%)", {0, 104}, 300));
  const double width = std::min(0.72 * (canvas.at(2, 0).x - canvas.at(1, 0).x), 70.0);
  std::vector<spot> cumulative;
  for (index_t axis = 0; axis < bars; ++axis) {
    const double percent = 100 * shares[axis];
    require(percent >= 0 && percent <= 100.01, "a scree plot takes shares from 0 to 1, not ", shares[axis]);
    cumulative.push_back({static_cast<double>(axis + 1), percent + (axis > 0 ? cumulative.back().y : 0)});
    const spot top = canvas.at(cumulative.back().x, percent);
    const double height = canvas.size().y - top.y;
    canvas.add(rectangle({top.x - width / 2, top.y}, width, height, filled(blue)));
    if (bars > 14) continue;
    const bool is_inside = height > 22;
    canvas.add(text_at({top.x, top.y + (is_inside ? 12 : -9)}, decimals(percent, 1), "middle", small_size,
                       is_inside ? filled("#fff") : ""));
  }
  draw_series(canvas, cumulative, vermilion);
  canvas.add_key(mark({}, centre_symbol, filled(blue)), "Each axis");
  canvas.add_key(line({-9, 0}, {9, 0}, stroked(vermilion, 1.5)) + mark({}, symbols[0], filled(vermilion)),
                 "Cumulative");
  if (bars < std::ssize(shares)) canvas.add_note(markup("The first ", bars, " of ", shares.size(), " axes."));
  return std::move(canvas).finish();
}

inline figure singular_values_figure(const std::vector<double>& values) {
  require(!values.empty(), "there are no singular values to plot");
  std::vector<spot> all;
  std::vector<spot> logarithms;
  for (const double value : values) {
    require(value >= 0, "singular values are 0 or more, not ", value);
    all.push_back({static_cast<double>(all.size() + 1), value});
    if (value > 0) logarithms.push_back({all.back().x, std::log10(value)});
  }
  const auto [across, up] = spread_of(all);
  const extent decades = spread_of(logarithms)[1];
  const bool is_steep = decades.half_width() > 1;
  chart canvas(counting_axis("Index", across, 480),
               is_steep ? logarithmic_axis("Singular value", decades.padded(0.1), 300)
                        : linear_axis("Singular value", {0, extent{0, up.high}.padded(0.1).high}, 300));
  draw_series(canvas, is_steep ? logarithms : all, blue);
  if (is_steep && logarithms.size() < all.size())
    canvas.add_note(
        markup("Not shown: ", counted(std::ssize(all) - std::ssize(logarithms), "value"), " of 0."));
  return std::move(canvas).finish();
}

inline figure cluster_counts_figure(const std::vector<cluster_count_score>& table) {
  require(!table.empty(), "there are no cluster counts to plot");
  std::vector<spot> inertia;
  std::vector<spot> silhouette;
  for (const cluster_count_score& row : table) {
    inertia.push_back({static_cast<double>(row.clusters), row.inertia});
    if (row.silhouette) silhouette.push_back({inertia.back().x, *row.silhouette});
  }
  const axis across = counting_axis("Number of clusters, k", spread_of(inertia)[0], 340);
  chart elbow(across,
              linear_axis("Inertia", {0, extent{0, spread_of(inertia)[1].high}.padded(0.1).high}, 280));
  draw_series(elbow, inertia, blue);
  if (silhouette.empty()) return std::move(elbow).finish();

  chart scores(across, linear_axis("Mean silhouette", spread_of(silhouette)[1].padded(0.3), 280));
  draw_series(scores, silhouette, vermilion);
  const spot best = *std::ranges::max_element(silhouette, {}, &spot::y);
  scores.add_label({scores.at(best.x, best.y), markup("best: k = ", best.x)});
  return side_by_side(std::move(elbow).finish(), std::move(scores).finish());
}

inline chart roc_axes() {
  const extent unit{-0.02, 1.02};
  chart canvas(linear_axis("False-accept rate", unit, 380), linear_axis("True-accept rate", unit, 380));
  canvas.add(line(canvas.at(0, 0), canvas.at(1, 1), markup(stroked("#aaa"), dashed)));
  return canvas;
}

inline void draw_roc(chart& canvas, const roc_curve& curve, const std::string& stroke,
                     const std::string& name) {
  std::vector<spot> points;
  for (const roc_point& at : curve.points())
    points.push_back(canvas.at(at.false_accept_rate, at.true_accept_rate));
  canvas.add_curve(points, stroke);
  canvas.add_key(line({-9, 0}, {9, 0}, stroke), name + decimals(curve.area(), 4));
}

inline figure roc_figure(const roc_curve& curve) {
  chart canvas = roc_axes();
  draw_roc(canvas, curve, stroked(blue, 2), "AUC ");
  const double equal = curve.equal_error_rate();
  canvas.add_mark(canvas.at(equal, 1 - equal), symbols[3], filled(vermilion));
  canvas.add_key(mark({}, symbols[3], filled(vermilion)), "Equal error rate " + percentage(equal));
  return std::move(canvas).finish();
}

}  // namespace paraxis::detail::drawing

namespace paraxis::plot {

/// The first 20 axes' shares of the variance, such as `pca::variance_ratio()`, and their running sum. Throws
/// `invalid_input` if there are none, or one is not from 0 to 1.
template <class Shares = std::vector<double>>
std::string scree(const Shares& shares, const chart_options& options = {}) {
  return svg_document(detail::drawing::scree_figure({shares.begin(), shares.end()}), "Scree plot",
                      options.title);
}

/// The values in order, on a logarithmic scale if they span more than two decades. Throws `invalid_input` if
/// there are none, or one is negative or not finite.
template <class Values = std::vector<double>>
std::string singular_values(const Values& values, const chart_options& options = {}) {
  return svg_document(detail::drawing::singular_values_figure({values.begin(), values.end()}),
                      "Singular values", options.title);
}

/// Inertia and silhouette against k, from `score_cluster_counts`. Throws `invalid_input` for an empty list.
inline std::string cluster_counts(const std::vector<cluster_count_score>& table,
                                  const chart_options& options = {}) {
  return svg_document(detail::drawing::cluster_counts_figure(table), "Choosing the number of clusters",
                      options.title);
}

/// The curve, with its area and equal error rate.
inline std::string roc(const roc_curve& curve, const chart_options& options = {}) {
  return svg_document(detail::drawing::roc_figure(curve), "ROC curve", options.title);
}

/// A curve for `roc_curves`.
struct named_curve {
  std::string name;  ///< For the key.
  roc_curve curve;   ///< Of one filter.
};

/// Several curves on the same axes, with their areas. Throws `invalid_input` unless there are from one to
/// seven.
inline std::string roc_curves(const std::vector<named_curve>& curves, const chart_options& options = {}) {
  namespace drawing = detail::drawing;
  detail::require(!curves.empty() && curves.size() <= drawing::palette.size(), "a plot has room for 1 to ",
                  drawing::palette.size(), " ROC curves, not ", curves.size());
  drawing::chart canvas = drawing::roc_axes();
  for (std::size_t i = 0; i < curves.size(); ++i)
    drawing::draw_roc(canvas, curves[i].curve, drawing::stroked(drawing::palette[i], 2),
                      drawing::shortened(curves[i].name, 16) + ": ");
  return svg_document(std::move(canvas).finish(), "ROC curves", options.title);
}

}  // namespace paraxis::plot
