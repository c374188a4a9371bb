#include "metric_file.hpp"

#include <algorithm>
#include <vector>

#include "console.hpp"
#include "side_table.hpp"
#include "table_columns.hpp"

namespace cli {

paraxis::metric_matrix read_metric(const std::string& path, const selection& part,
                                   paraxis::io::read_options reading) {
  constexpr const char* layout = "; give it a row and a column for each";
  reading.keep_totals = true;
  paraxis::metric_matrix metric;
  read_side_table("--metric", path, reading, [&](const paraxis::io::table& file) {
    const std::vector<index_t> columns = columns_for_variables(file, part, layout);
    // Rows without names are in the order of the file's own columns.
    const std::vector<index_t> numeric = numeric_columns(file);
    std::vector<index_t> rows;
    if (row_names(file).empty() && file.rows() == std::ssize(numeric)) {
      for (const index_t column : columns)
        rows.push_back(std::ranges::find(numeric, column) - numeric.begin());
    } else {
      rows = rows_for_variables(file, part, layout);
    }
    if (std::ranges::max(rows) >= file.rows()) refuse("a variable's column holds text, and not numbers");

    const auto values = file.numbers<double>({rows, columns});
    metric = Eigen::MatrixXd::NullaryExpr(part.variables(), part.variables(),
                                          [&](index_t row, index_t col) { return values.view(row, col); });
  });
  return metric;
}

}  // namespace cli
