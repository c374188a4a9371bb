#include "metric_file.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "console.hpp"
#include "side_table.hpp"
#include "table_columns.hpp"

namespace cli {
namespace {

using paraxis::io::table;

/// A side without names is in the order of the one that has them.
paraxis::io::selection cells_for_variables(const table& file, const selection& part) {
  constexpr const char* layout = "; give it a row and a column for each";
  const std::vector<index_t> numeric = numeric_columns(file);
  const bool is_square = file.rows() == std::ssize(numeric);
  std::vector<index_t> rows;
  std::vector<index_t> columns;
  if (is_square && !has_header(file)) {
    rows = rows_for_variables(file, part, layout);
    for (const index_t row : rows) columns.push_back(numeric[row]);
    return {rows, columns};
  }
  columns = columns_for_variables(file, part, layout);
  if (!is_square || !row_names(file).empty()) return {rows_for_variables(file, part, layout), columns};
  for (const index_t column : columns) {
    const auto place = std::ranges::find(numeric, column);
    if (place == numeric.end()) refuse("column ", quote(file.name(column)), " is not numeric");
    rows.push_back(place - numeric.begin());
  }
  return {rows, columns};
}

}  // namespace

paraxis::metric_matrix read_metric(const std::string& path, const selection& part,
                                   paraxis::io::read_options reading) {
  reading.keep_totals = true;
  paraxis::metric_matrix metric;
  read_side_table("--metric", path, reading, [&](const table& file) {
    const paraxis::io::selection cells = cells_for_variables(file, part);
    const auto found = file.numbers<double>(cells);
    const auto place = [&](index_t row, index_t col) {
      return file.locate((*cells.rows)[row], (*cells.columns)[col]);
    };
    Eigen::MatrixXd values(part.variables(), part.variables());
    for (index_t row = 0; row < values.rows(); ++row) {
      for (index_t col = 0; col < values.cols(); ++col) {
        values(row, col) = found.view(row, col);
        if (!std::isfinite(values(row, col))) refuse(place(row, col), ": the value is missing or infinite");
      }
    }
    try {
      metric = values;
    } catch (const paraxis::invalid_entry& fault) {
      refuse("it is not symmetric: compare ", place(fault.row(), fault.column()), " with ",
             place(fault.column(), fault.row()));
    }
  });
  return metric;
}

}  // namespace cli
