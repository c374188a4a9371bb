#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "paraxis/data/label_list.hpp"
#include "paraxis/plot/circle.hpp"
#include "paraxis/plot/clouds.hpp"

// Plots on a pair of principal axes. Both axes always have the same scale.
namespace paraxis::detail::drawing {

class plane {
 public:
  plane(const pca_interpretation& pca, const plot::plane_options& options) : pca_(pca), options_(options) {
    require_plane(pca, options.axes);
    require(options.named_rows.value_or(0) >= 0, "named_rows cannot be negative");
  }

  /// Coloured by the first categorical variable. `least_height` is a share of the width.
  [[nodiscard]] figure rows(double least_height = 0.6) const {
    const std::vector<layer> layers = row_layers();
    chart canvas = frame_around(spread_of(layers), least_height);
    draw_rows(canvas, layers, first_groups(pca_), {"Category centre"});
    return std::move(canvas).finish();
  }

  [[nodiscard]] figure clusters(const categorical_variable& groups, const point_set& centres) const {
    std::vector<layer> layers = row_layers();
    layers.pop_back();
    layers.push_back({centres, std::vector<index_t>(centres.size())});
    std::iota(layers.back().shown.begin(), layers.back().shown.end(), 0);
    chart canvas = frame_around(spread_of(layers), 0.6);
    draw_rows(canvas, layers, &groups, {.centre_key = "Centre", .outermost_named = 0});
    return std::move(canvas).finish();
  }

  [[nodiscard]] figure biplot() const {
    const std::vector<layer> rows = row_layers();
    std::vector<layer> arrows = variable_layers(pca_, options_);
    // Without standardising, a supplementary variable's units have nothing to do with the plane's.
    if (!pca_.standardized) arrows[1].shown.clear();
    const double longest = std::max(furthest(arrows[0]), furthest(arrows[1]));
    const double stretch = longest > 0 && furthest(rows[0]) > 0 ? 0.9 * furthest(rows[0]) / longest : 1;
    std::array<extent, 2> spread = spread_of(rows);
    for (const layer& each : arrows) include(spread, each, 1.15 * stretch);
    chart canvas = frame_around(spread, 0.6);
    const auto where = [&](const point_set& set, index_t i) {
      return canvas.at(stretch * set.coordinates(i, axis(0)), stretch * set.coordinates(i, axis(1)));
    };
    for (const label& each : draw_arrows(canvas, pca_, options_, arrows, {ink, ink}, where))
      canvas.add_label(each);
    const categorical_variable* groups = first_groups(pca_);
    // Blue names would pass for the first group's.
    draw_rows(canvas, rows, groups, {"Category centre", groups != nullptr ? grey : blue, 25});
    canvas.add_note(markup("Arrows are the variables' coordinates times ", significant(stretch, 3), '.'));
    return std::move(canvas).finish();
  }

 private:
  struct row_look {
    std::string_view centre_key;
    std::string_view name_colour = ink;
    index_t all_named = rules::all_named;  ///< Up to this many rows.
    index_t outermost_named = rules::outermost_named;
  };

  [[nodiscard]] index_t axis(int which) const { return options_.axes[which]; }
  [[nodiscard]] std::string title(int which) const { return axis_title(pca_, axis(which)); }

  [[nodiscard]] std::vector<layer> row_layers() const {
    return point_layers::of_rows(pca_).shown(options_.hidden_rows, options_.axes);
  }

  [[nodiscard]] double reach(const point_set& set, index_t i) const {
    return std::hypot(set.coordinates(i, axis(0)), set.coordinates(i, axis(1)));
  }

  [[nodiscard]] double furthest(const layer& points) const {
    double most = 0;
    for (const index_t i : points.shown) most = std::max(most, reach(points.set, i));
    return most;
  }

  void include(std::array<extent, 2>& spread, const layer& points, double stretch = 1) const {
    for (const int which : {0, 1}) {
      for (const index_t i : points.shown)
        spread[which].include(stretch * points.set.coordinates(i, axis(which)));
    }
  }

  [[nodiscard]] std::array<extent, 2> spread_of(const std::vector<layer>& layers) const {
    std::array<extent, 2> spread{{{0, 0}, {0, 0}}};
    for (const layer& each : layers) include(spread, each);
    return spread;
  }

  [[nodiscard]] chart frame_around(const std::array<extent, 2>& spread, double least_height) const {
    const double widest = std::max(spread[0].half_width(), spread[1].half_width());
    const double half = extent{-widest, widest}.padded(rules::plane_padding).high;
    const double height = std::clamp(spread[1].half_width() / half + 0.14, least_height, 1.0);
    chart canvas(linear_axis(title(0), spread[0].with_half_width(half), rules::plane_side),
                 linear_axis(title(1), spread[1].with_half_width(half * height), rules::plane_side * height));
    canvas.add_guides(0, 0);
    return canvas;
  }

  void draw_rows(chart& canvas, const std::vector<layer>& layers, const categorical_variable* groups,
                 const row_look& look) const {
    const auto where = [&](const layer& points) {
      return [&](index_t i) {
        return canvas.at(points.set.coordinates(i, axis(0)), points.set.coordinates(i, axis(1)));
      };
    };
    draw_fitted_rows(canvas, layers[0], where(layers[0]), groups);
    draw_supplementary_rows(canvas, layers[1], where(layers[1]));
    draw_centres(canvas, layers[2], where(layers[2]), look.centre_key);
    // The palette's later colours are too pale for letters.
    const bool by_group =
        groups != nullptr && groups->levels.size() <= 4 && layers[0].size() <= rules::all_named;
    for (const int which : {1, 0}) {
      const layer& rows = layers[which];
      const auto style_of = [&](index_t i) {
        if (which == 1) return std::string(italic);
        return filled(by_group ? colour_of(groups->labels[i]) : look.name_colour);
      };
      name_points(
          canvas, rows, where(rows),
          options_.named_rows.value_or(rows.size() <= look.all_named ? rows.size() : look.outermost_named),
          [&](index_t i) { return reach(rows.set, i); }, style_of);
    }
    if (const auto note = point_layers::of_rows(pca_).omission(layers[0], options_.hidden_rows.top))
      canvas.add_note(*note);
  }

  const pca_interpretation& pca_;
  const plot::plane_options& options_;
};

/// The weighted mean of each group that has any weight.
inline point_set centres_of(const row_set& rows, const categorical_variable& groups) {
  const index_t count = std::ssize(groups.levels);
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(count, rows.coordinates.cols());
  Eigen::VectorXd masses = Eigen::VectorXd::Zero(count);
  for (index_t row = 0; row < rows.size(); ++row) {
    if (groups.labels[row] < 0 || rows.masses[row] == 0) continue;
    sums.row(groups.labels[row]) += rows.masses[row] * rows.coordinates.row(row);
    masses[groups.labels[row]] += rows.masses[row];
  }
  point_set centres{{}, Eigen::MatrixXd((masses.array() > 0).count(), sums.cols())};
  for (index_t group = 0; group < count; ++group) {
    if (masses[group] == 0) continue;
    centres.coordinates.row(std::ssize(centres.names)) = sums.row(group) / masses[group];
    centres.names.push_back(groups.levels[group]);
  }
  return centres;
}

}  // namespace paraxis::detail::drawing

namespace paraxis::plot {

/// The rows on two axes, coloured by the first categorical variable if there is one.
inline std::string principal_plane(const pca_interpretation& pca, const plane_options& options = {}) {
  return svg_document(detail::drawing::plane(pca, options).rows(), "Principal plane", options.title);
}

/// Each variable's correlations with the two axes.
inline std::string correlation_circle(const pca_interpretation& pca, const plane_options& options = {}) {
  return svg_document(detail::drawing::circle(pca, options), "Correlation circle", options.title);
}

/// The principal plane and the correlation circle, side by side.
inline std::string overview(const pca_interpretation& pca, const plane_options& options = {}) {
  const detail::drawing::plane plane(pca, options);
  return svg_document(side_by_side(plane.rows(1), detail::drawing::circle(pca, options)),
                      "Principal plane and correlation circle", options.title);
}

/// The rows, with the variables as arrows that are stretched to match them.
inline std::string biplot(const pca_interpretation& pca, const plane_options& options = {}) {
  return svg_document(detail::drawing::plane(pca, options).biplot(), "Biplot", options.title);
}

/// Labels, such as those of k-means, as a variable whose levels are "Cluster 0" and so on. A label of -1 is
/// no cluster. Throws `invalid_input` for one below that, or not below the number of labels.
inline categorical_variable as_clusters(const detail::label_list& labels) {
  const std::span<const int> given = labels.on_host();
  categorical_variable clusters{"Cluster", {}, {given.begin(), given.end()}};
  for (const int label : given) {
    detail::require(label >= -1 && label < std::ssize(given), "labels run from 0, with -1 for none, not ",
                    label);
    while (std::ssize(clusters.levels) <= label)
      clusters.levels.push_back("Cluster " + std::to_string(clusters.levels.size()));
  }
  return clusters;
}

/// The rows coloured by their labels, with each cluster's centre. There is a label for each row, as
/// `as_clusters` takes them.
inline std::string clusters(const pca_interpretation& pca, const detail::label_list& labels,
                            const plane_options& options = {}) {
  const categorical_variable groups = as_clusters(labels);
  detail::require(std::ssize(groups.labels) == pca.rows.size(), "there are ", groups.labels.size(),
                  " labels for ", pca.rows.size(), " rows");
  const point_set centres = detail::drawing::centres_of(pca.rows, groups);
  return svg_document(detail::drawing::plane(pca, options).clusters(groups, centres),
                      "Clusters on the principal plane", options.title);
}

}  // namespace paraxis::plot
