#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "paraxis/plot/boxes.hpp"
#include "paraxis/plot/html.hpp"
#include "paraxis/plot/point_layers.hpp"
#include "paraxis/stats/outlier_words.hpp"

// A report's sections on statistics and outliers.
namespace paraxis::detail::drawing {

inline std::string statistics_table(const column_statistics& found, const std::vector<std::string>& names) {
  const index_t cols = found.mean.size();
  const bool is_weighted = found.weight != static_cast<double>(found.rows);
  html_table table(markup("Over ", counted(found.rows, "row"),
                          is_weighted ? " of total weight " + significant(found.weight, 7) : "", '.',
                          cut_note(cols)));
  table.add_headings({"Variable", "Mean", "SD", "Minimum", "Q1", "Median", "Q3", "Maximum", "IQR"});
  const Eigen::VectorXd spread = found.interquartile_range();
  for (index_t col = 0; col < std::min(cols, most_table_rows); ++col) {
    table.add_row(name_at(names, col));
    const double scale = spread[col] > 0 ? std::min(spread[col], found.deviation[col]) : found.deviation[col];
    for (const Eigen::VectorXd* each : {&found.mean, &found.deviation, &found.minimum, &found.lower_quartile,
                                        &found.median, &found.upper_quartile, &found.maximum, &spread})
      table.add_cell(to_scale((*each)[col], scale));
  }
  return table.html();
}

inline std::string correlation_table(const column_statistics& found, const std::vector<std::string>& names) {
  const index_t cols = found.correlation.cols();
  const index_t shown = std::min<index_t>(cols, 30);
  if (cols < 2) return {};
  html_table table(markup("Pearson's correlations", shown < cols ? " of the first 30 variables" : "",
                          ". Blue is positive, and orange negative."));
  table.add_heading("");
  for (index_t col = 0; col < shown; ++col) table.add_heading(shortened(name_at(names, col), 14));
  for (index_t row = 0; row < shown; ++row) {
    table.add_row(name_at(names, row));
    for (index_t col = 0; col < shown; ++col) {
      const double r = found.correlation(row, col);
      const bool exists = found.deviation[row] > 0 && found.deviation[col] > 0;
      table.add_cell(exists ? decimals(r, 2) : "–",
                     markup(" style=\"background:rgba(", r > 0 ? "86,180,233," : "230,159,0,",
                            row == col ? 0 : 0.8 * std::abs(r), ")\""));
    }
  }
  return table.html();
}

inline std::string statistics_section(const host_table& x, const column_statistics& found,
                                      const plot::box_options& options) {
  const bool shows_none = std::ssize(options.hidden_variables) >= x.cols();
  require_names(options.names, found.mean.size(), "variable");
  return statistics_table(found, options.names) +
         (shows_none ? ""
                     : captioned(plot::boxes(x, found, options),
                                 markup("Boxes span the quartiles. Whiskers reach the last value within ",
                                        significant(options.factor), " interquartile ranges of them."))) +
         correlation_table(found, options.names);
}

inline std::string outliers_section(const host_table& x, const outlier_list& found,
                                    const table_names& names) {
  const bool by_distance = found.rule == outlier_rule::mahalanobis;
  require(by_distance
              ? found.squared_distances.size() == x.rows()
              : std::ssize(found.fences) == x.cols() && (found.rows.empty() || found.rows.back() < x.rows()),
          "these outliers were not found in this table");
  require_names(names, x.rows(), x.cols());
  const index_t count = std::ssize(found.rows);
  std::vector<index_t> listed(count);
  std::iota(listed.begin(), listed.end(), 0);
  const auto oddness = [&](index_t i) {
    return by_distance ? found.squared_distances[found.rows[i]] : static_cast<double>(found.counts[i]);
  };
  rank_highest(listed, most_table_rows, oddness);

  html_table table((by_distance ? "The farthest first." : "Those with the most odd cells first.") +
                   cut_note(count, "100"));
  table.add_headings({"Row", by_distance ? "Squared distance" : "Odd cells"});
  if (!by_distance) table.add_heading("");
  for (const index_t i : listed) {
    table.add_row(name_at(names.rows, found.rows[i]), {decimals(oddness(i), by_distance ? 2 : 0)});
    if (by_distance) continue;
    const auto list = [&](const auto& values) {
      return odd_cells_of(found, values, found.rows[i], names.variables);
    };
    table.add_cell(shortened(x.visit(list), 150), R"( class="text")");
  }
  std::string text = element("p", summary_of(found, x.rows()) + '.');
  for (const warning& each : found.warnings) text += element("p", "Note: " + each.message + '.');
  return text + table.html();
}

}  // namespace paraxis::detail::drawing
