#include "interpretation.hpp"

#include <algorithm>

#include "any_matrix.hpp"
#include "console.hpp"
#include "text_table.hpp"

namespace cli {
namespace {

using paraxis::point_set;
using paraxis::row_set;

json point_keys(const point_set& set, bool is_fitted) {
  json keys{{"names", set.names.empty() ? numbered("", set.size()) : set.names},
            {"coordinates", rows_of(set.coordinates)},
            {"squared_cosines", rows_of(set.squared_cosines())}};
  if (is_fitted) keys["contributions"] = rows_of(set.contributions());
  return keys;
}

json variable_keys(const point_set& set, bool is_fitted) {
  json keys = point_keys(set, is_fitted);
  keys["correlations"] = rows_of(set.cosines());
  return keys;
}

json row_keys(const row_set& set, bool is_fitted) {
  json keys = point_keys(set, is_fitted);
  keys.update({{"t_squared", widen(set.t_squared)},
               {"t_squared_limit", set.t_squared_limit},
               {"q_residual", widen(set.q_residual)},
               {"q_residual_limit", set.q_residual_limit}});
  return keys;
}

std::string point_table(const std::string& title, const point_set& set, bool is_fitted, index_t most = 20) {
  if (set.size() == 0) return "";
  const index_t shown = std::min(set.size(), most);
  const Eigen::MatrixXd contributions = set.contributions();
  const double size = set.distances.head(shown).maxCoeff();
  std::vector<text_column> columns{
      flush_left(column_of(title, shown, [&](index_t i) { return printable(set.name(i)); }))};
  for (index_t axis = 0; axis < std::min<index_t>(set.coordinates.cols(), 3); ++axis) {
    columns.push_back(column_of(sentence("    PC", axis + 1), shown, [&](index_t i) {
      const double value = set.coordinates(i, axis);
      return size > 0.1 && size < 1e6 ? fixed_figure(value, 3) : figure(value, 4);
    }));
    columns.push_back(column_of(
        "cos2", shown, [&](index_t i) { return fixed_figure(std::pow(set.cosine(i, axis), 2), 3); }));
    if (is_fitted)
      columns.push_back(
          column_of("Contr.", shown, [&](index_t i) { return percent(contributions(i, axis)); }));
  }
  return '\n' + side_by_side(columns) + cut_notice(shown, set.size(), "points");
}

std::string rows_beyond(const std::string& measure, const row_set& rows, const Eigen::VectorXd& values,
                        double limit) {
  if (limit == 0 || !std::isfinite(limit)) return "";
  std::vector<std::string> names;
  for (index_t i = 0; i < rows.size(); ++i) {
    if (values[i] > limit) names.push_back(printable(rows.name(i)));
  }
  return sentence(measure, " exceeds its limit of ", figure(limit, 4), " in ",
                  count_of(std::ssize(names), "row"), names.empty() ? "" : ": ", some_of(names), '\n');
}

}  // namespace

json interpretation_keys(const paraxis::pca_interpretation& pca) {
  return {{"axes", pca.axes()},
          {"alpha", pca.alpha},
          {"rows", row_keys(pca.rows, true)},
          {"variables", variable_keys(pca.variables, true)},
          {"supplementary_rows", row_keys(pca.supplementary_rows, false)},
          {"supplementary_variables", variable_keys(pca.supplementary_variables, false)},
          {"categories", point_keys(pca.categories, false)}};
}

std::string summarize_interpretation(const paraxis::pca_interpretation& pca) {
  const row_set& rows = pca.rows;
  return sentence(point_table("Variable", pca.variables, true),
                  point_table("Supplementary variable", pca.supplementary_variables, false),
                  point_table("Row", rows, true, 10),
                  point_table("Supplementary row", pca.supplementary_rows, false, 10),
                  point_table("Category", pca.categories, false), "\nOn ", pca.axes(),
                  pca.axes() == 1 ? " axis" : " axes", ", at alpha ", pca.alpha, ":\n",
                  rows_beyond("Hotelling's T2", rows, rows.t_squared, rows.t_squared_limit),
                  rows_beyond("The Q residual", rows, rows.q_residual, rows.q_residual_limit));
}

}  // namespace cli
