#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "paraxis/plot/curves.hpp"
#include "paraxis/plot/html.hpp"
#include "paraxis/plot/planes.hpp"
#include "paraxis/plot/residuals.hpp"

// A report's sections on a PCA's axes, variables and rows.
namespace paraxis::detail::drawing {

inline std::string inertia_section(const pca_interpretation& pca) {
  html_table table("Inertia by axis." + cut_note(pca.variance_ratio.size()));
  table.add_headings({"Axis", "Variance", "Share", "Cumulative"});
  for (index_t axis = 0; axis < std::min<index_t>(pca.variance_ratio.size(), most_table_rows); ++axis) {
    table.add_row(markup("Dim ", axis + 1),
                  {to_scale(pca.variances[axis], std::min(pca.variances[0], 1e3 * pca.variances[axis]), 5),
                   percentage(pca.variance_ratio[axis]), percentage(pca.cumulative_variance_ratio[axis])});
  }
  return element(
             "p",
             markup("A PCA of ", counted(pca.rows.size(), "row"), " and ",
                    counted(pca.variables.size(), pca.standardized ? "standardised variable" : "variable"),
                    pca.standardized ? "." : ", in their own units.",
                    pca.variables.metric_shares.size() > 0
                        ? " Distances are in a full metric, so a variable's contribution can be negative."
                        : "")) +
         beside(captioned(plot::scree(pca.variance_ratio), "Each axis's share of the variance."),
                table.html());
}

/// The plane's axes, and the first others that make three.
inline std::vector<index_t> tabled_axes(const pca_interpretation& pca, axis_pair plane) {
  if (pca.axes() == 1) return {0};
  std::vector<index_t> axes{plane[0], plane[1]};
  for (index_t axis = 0; axis < pca.axes() && axes.size() < 3; ++axis) {
    if (axis != plane[0] && axis != plane[1]) axes.push_back(axis);
  }
  std::ranges::sort(axes);
  return axes;
}

/// Above 1 for a row beyond either limit.
inline double excess_of(const row_set& rows, index_t row) {
  const double residual = rows.q_residual[row] > 0 ? rows.q_residual[row] / rows.q_residual_limit : 0;
  return std::max(rows.t_squared[row] / rows.t_squared_limit, residual);
}

inline void add_point_headings(html_table& table, const std::vector<index_t>& axes, bool is_fitted,
                               bool are_rows) {
  table.add_heading("");
  for (const index_t axis : axes) table.add_heading(markup("Dim ", axis + 1), is_fitted ? 3 : 2);
  if (are_rows) table.add_heading("", 2);
  table.next_heading_row();
  table.add_heading("");
  for (std::size_t i = 0; i < axes.size(); ++i) {
    table.add_headings({"Coord.", "cos²"});
    if (is_fitted) table.add_heading("Contr. (%)");
  }
  if (are_rows) table.add_headings({"T²", "Q"});
}

/// `rows` is the same set, if it has T squared and Q.
inline std::string point_table(std::string_view caption, const point_set& set,
                               const std::vector<index_t>& axes, const row_set* rows = nullptr) {
  std::vector<index_t> listed;
  for (index_t i = 0; i < set.size(); ++i) {
    if (is_finite(set.distances[i])) listed.push_back(i);
  }
  keep_highest(listed, most_table_rows, [&](index_t i) {
    double quality = 0;
    for (const index_t axis : axes) quality += set.cosine(i, axis) * set.cosine(i, axis);
    return rows != nullptr ? excess_of(*rows, i) : quality;
  });
  const bool is_fitted = !set.masses.isZero(0);
  const Eigen::MatrixXd contributions = set.contributions();

  html_table table(markup(
      caption, cut_note(set.size(), rows != nullptr ? "The 100 most extreme" : "The 100 best represented")));
  add_point_headings(table, axes, is_fitted, rows != nullptr);
  for (const index_t i : listed) {
    table.add_row(set.name(i));
    const double scale = rows != nullptr ? rows->distances[listed.front()] : set.distances[i];
    for (const index_t axis : axes) {
      table.add_cell(to_scale(set.coordinates(i, axis), scale, 4));
      table.add_cell(decimals(set.cosine(i, axis) * set.cosine(i, axis), 3));
      if (is_fitted) table.add_cell(decimals(100 * contributions(i, axis), 2));
    }
    if (rows == nullptr) continue;
    const auto flagged = [](bool is_beyond) { return is_beyond ? R"( class="beyond")" : ""; };
    table.add_cell(decimals(rows->t_squared[i], 2), flagged(rows->t_squared[i] > rows->t_squared_limit));
    table.add_cell(to_scale(rows->q_residual[i], rows->q_residual_limit),
                   flagged(rows->q_residual[i] > rows->q_residual_limit));
  }
  return table.html();
}

inline std::string variables_section(const pca_interpretation& pca, const plot::plane_options& options) {
  const std::vector<index_t> axes = tabled_axes(pca, options.axes);
  return point_table(
             "Variables: coordinates, squared cosines (how well the axis shows the variable) and "
             "contributions (its share of the axis).",
             pca.variables, axes) +
         point_table("Supplementary variables, which had no part in the fit.", pca.supplementary_variables,
                     axes) +
         (pca.axes() > 1 ? captioned(plot::biplot(pca, options), "Biplot of the rows and the variables.")
                         : "");
}

inline std::string rows_section(const pca_interpretation& pca, const plot::plane_options& options) {
  const std::vector<index_t> axes = tabled_axes(pca, options.axes);
  const auto limits = [&](const row_set& rows) {
    return markup(" Bold figures exceed the limits at α = ", significant(pca.alpha), ": ",
                  is_finite(rows.t_squared_limit) ? decimals(rows.t_squared_limit, 2) : "none",
                  " for T² and ", to_scale(rows.q_residual_limit, 0), " for Q.");
  };
  return point_table("Rows." + limits(pca.rows), pca.rows, axes, &pca.rows) +
         point_table("Supplementary rows, which had no part in the fit." + limits(pca.supplementary_rows),
                     pca.supplementary_rows, axes, &pca.supplementary_rows) +
         point_table("Categories, each at the mean of its rows.", pca.categories, axes) +
         captioned(plot::residuals(pca, options),
                   "A large T² is far from the centre along the axes. A large Q is far from the axes.");
}

}  // namespace paraxis::detail::drawing
