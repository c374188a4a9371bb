#include "supplements.hpp"

#include <cmath>
#include <map>

#include "as_eigen.hpp"
#include "console.hpp"
#include "missing.hpp"

namespace cli {
namespace {

using paraxis::io::table;

/// `mean_of(values, col)` is asked only for a column with a missing cell.
template <class MeanOf>
Eigen::MatrixXd complete_values(const table& table, const std::vector<index_t>& rows,
                                const std::vector<index_t>& columns, missing_rule rule, MeanOf mean_of) {
  if (rows.empty() || columns.empty()) return {};
  Eigen::MatrixXd values = as_eigen(table.numbers<double>({rows, columns}));
  index_t filled = 0;
  Eigen::VectorXd means = Eigen::VectorXd::Zero(values.cols());
  for (index_t col = 0; col < values.cols(); ++col) {
    for (index_t row = 0; row < values.rows(); ++row) {
      if (std::isfinite(values(row, col))) continue;
      const auto place = [&] { return table.locate(rows[row], columns[col]); };
      if (std::isinf(values(row, col))) refuse(place(), ": the value is infinite");
      if (rule == missing_rule::refuse)
        refuse(place(), ": the value is missing; pass --missing mean to fill it in");
      ++filled;
    }
    if (values.col(col).hasNaN()) means[col] = mean_of(values, col);
  }
  if (filled == 0) return values;
  print_finding(
      sentence("filled ", count_of(filled, "missing supplementary cell"), " with the column's mean"));
  return filled_with(values, means);
}

/// Levels are in the order of their first rows. Numbers are named with their column.
paraxis::categorical_variable categories_of(const table& table, const std::vector<index_t>& rows,
                                            index_t column) {
  const bool is_numeric = table.kind(column) == paraxis::io::column_kind::numeric;
  Eigen::VectorXd numbers;
  if (is_numeric) numbers = as_eigen(table.numbers<double>({rows, std::vector{column}}));
  paraxis::categorical_variable variable{table.name(column)};
  const std::string prefix = is_numeric ? spoken(variable.name) + " = " : "";
  std::map<std::string, int> known;
  for (index_t i = 0; i < std::ssize(rows); ++i) {
    if (is_numeric ? std::isnan(numbers[i]) : table.is_missing_text(rows[i], column)) {
      variable.labels.push_back(-1);
      continue;
    }
    const auto [level, is_new] = known.try_emplace(
        is_numeric ? exactly(numbers[i]) : std::string(table.text(rows[i], column)), known.size());
    if (is_new) variable.levels.push_back(prefix + level->first);
    variable.labels.push_back(level->second);
  }
  return variable;
}

}  // namespace

paraxis::interpret_options supplements_of(const selection& part, missing_rule rule,
                                          const std::vector<double>& mean) {
  const table& table = part.table();
  const std::vector<index_t> rows = part.table_rows();
  paraxis::interpret_options options{.names = part.names()};

  for (const index_t row : part.supplementary_rows())
    options.supplementary_rows.names.push_back(table.row_name(row));
  options.supplementary_rows.values =
      complete_values(table, part.supplementary_rows(), part.variable_columns(), rule,
                      [&](const Eigen::MatrixXd& /*values*/, index_t col) { return mean[col]; });

  std::vector<std::string>& names = options.supplementary_variables.names;
  for (const index_t column : part.supplementary_columns()) names.push_back(table.name(column));
  options.supplementary_variables.values = complete_values(
      table, rows, part.supplementary_columns(), rule, [&](const Eigen::MatrixXd& values, index_t col) {
        return mean_of_present(values.col(col), part, names[col]);
      });

  for (const index_t column : part.category_columns())
    options.categorical_variables.push_back(categories_of(table, rows, column));
  return options;
}

}  // namespace cli
