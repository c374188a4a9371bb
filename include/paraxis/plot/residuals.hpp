#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "paraxis/plot/clouds.hpp"

namespace paraxis::detail::drawing {

/// Of the rows beyond a limit, the `count` that stand out most, in T squared and in Q by turns.
inline layer rows_beyond(const layer& points, const row_set& rows, const row_set& limits, index_t count) {
  const auto highest = [&](const Eigen::VectorXd& values, double limit) {
    std::vector<index_t> beyond = points.shown;
    std::erase_if(beyond, [&](index_t i) { return values[i] <= limit; });
    rank_highest(beyond, count, [&](index_t i) { return values[i]; });
    return beyond;
  };
  const std::array lists{highest(rows.t_squared, limits.t_squared_limit),
                         highest(rows.q_residual, limits.q_residual_limit)};
  layer picked{points.set};
  for (std::size_t rank = 0; rank < std::max(lists[0].size(), lists[1].size()); ++rank) {
    for (const std::vector<index_t>& list : lists) {
      if (rank < list.size() && picked.size() < count && std::ranges::count(picked.shown, list[rank]) == 0)
        picked.shown.push_back(list[rank]);
    }
  }
  return picked;
}

inline figure residuals_figure(const pca_interpretation& pca, const plot::plane_options& options) {
  const std::vector<layer> layers =
      point_layers::of_rows(pca).shown(options.hidden_rows, pca.axes() > 1 ? options.axes : axis_pair{0, 0});
  const std::array<const row_set*, 2> sets{&pca.rows, &pca.supplementary_rows};
  // Axes that hold all the variance leave no residuals, so the rows' order takes their place.
  const bool by_order = pca.rows.q_residual_limit == 0 && pca.supplementary_rows.q_residual.isZero(0);
  const auto across = [&](int which, index_t i) {
    return by_order ? static_cast<double>(which * pca.rows.size() + i + 1) : sets[which]->q_residual[i];
  };
  const auto within = [](double limit) { return extent{0, is_finite(limit) ? limit : 0}; };
  extent x = within(pca.rows.q_residual_limit);
  extent y = within(pca.rows.t_squared_limit);
  for (const int which : {0, 1}) {
    for (const index_t i : layers[which].shown) {
      x.include(across(which, i));
      y.include(sets[which]->t_squared[i]);
    }
  }

  const std::string kept = markup(", ", pca.axes(), pca.axes() == 1 ? " axis" : " axes");
  chart canvas(linear_axis(by_order ? "Place among the rows in use" : "Q residual" + kept, x.padded(0.1), 480,
                           by_order ? 1 : 0),
               linear_axis("Hotelling's T²" + kept, y.padded(0.1), 340));
  canvas.add_guides(by_order ? std::numeric_limits<double>::max() : pca.rows.q_residual_limit,
                    pca.rows.t_squared_limit, true);
  canvas.add_key(line({-9, 0}, {9, 0}, markup(stroked(vermilion), dashed)),
                 markup("Limit at α = ", significant(pca.alpha)));
  const auto where = [&](int which) {
    return [&, which](index_t i) { return canvas.at(across(which, i), sets[which]->t_squared[i]); };
  };
  draw_fitted_rows(canvas, layers[0], where(0), nullptr);
  draw_supplementary_rows(canvas, layers[1], where(1));
  for (const int which : {1, 0}) {
    const index_t count = std::min(options.named_rows.value_or(15), rules::most_names);
    for (const index_t i : rows_beyond(layers[which], *sets[which], pca.rows, count).shown)
      name_point(canvas, layers[which],
                 {where(which)(i), sets[which]->name(i), std::string(which == 1 ? italic : "")});
  }
  if (const auto note = point_layers::of_rows(pca).omission(layers[0], options.hidden_rows.top))
    canvas.add_note(*note);
  return std::move(canvas).finish();
}

}  // namespace paraxis::detail::drawing

namespace paraxis::plot {

/// Hotelling's T squared against the Q residual, with the fitted rows' limits. Rows beyond them are named.
inline std::string residuals(const pca_interpretation& pca, const plane_options& options = {}) {
  detail::require(options.named_rows.value_or(0) >= 0, "named_rows cannot be negative");
  if (pca.axes() > 1) detail::drawing::require_plane(pca, options.axes);
  return svg_document(detail::drawing::residuals_figure(pca, options), "T squared and Q residuals",
                      options.title);
}

}  // namespace paraxis::plot
