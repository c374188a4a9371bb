#include "symmetric_input.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

namespace cli {
namespace {

using paraxis::triangle;

/// A triangle without its diagonal has a blank row and a blank column, and what is left of it looks whole.
void require_diagonal(const selection& part) {
  const paraxis::io::table& table = part.table();
  for (index_t column = 0; column < table.cols(); ++column) {
    if (table.kind(column) == paraxis::io::column_kind::empty && part.would_use_numbers_in(column)) {
      refuse("column ", quote(table.name(column)),
             " is blank, but a triangle includes its diagonal; fill that in, ",
             "or if the column is not part of the matrix, pass --drop ", column + 1);
    }
  }
}

void require_square(const selection& part) {
  if (part.rows() == part.variables()) return;
  const char* hint = "";
  if (part.variables() == part.rows() + 1)
    hint = "; if a column of numbers labels the rows, leave it out with --drop";
  if (part.rows() == part.variables() + 1)
    hint = "; if the first row labels the columns, pass --header, and for any other extra row --drop-rows";
  refuse("a symmetric matrix is square, but this one has ", count_of(part.rows(), "row"), " and ",
         count_of(part.variables(), "column"), hint);
}

/// Columns in another order than the rows can still be symmetric, with other eigenvalues.
void require_same_order(const selection& part) {
  const std::vector<std::string> columns = part.variable_names();
  std::vector<std::string> rows = part.row_labels();
  if (rows.empty()) rows = numbered("", part.rows());
  const auto [row, column] = std::mismatch(rows.begin(), rows.end(), columns.begin());
  if (row == rows.end() || !std::is_permutation(row, rows.end(), column)) return;
  refuse("the rows and columns are in different orders: row ", quote(*row), " meets column ", quote(*column),
         " on the diagonal; give the columns in the rows' order with --columns");
}

/// The general advice on a missing cell would spoil the symmetry.
void require_cells_of(triangle read, const dataset& data, const char* advice) {
  const auto check = [&](index_t row, index_t col, double value) {
    if (!std::isnan(value) || (read == triangle::lower && row < col) ||
        (read == triangle::upper && row > col))
      return;
    refuse(data.part.locate(row, col), ": the value is missing", advice);
  };
  if (data.sparse) return std::visit([&](const auto& matrix) { matrix.for_each(check); }, *data.sparse);
  if (is_complex(data.values)) return;
  const auto scan = [&](const auto& matrix) {
    for (index_t row = 0; row < matrix.view.rows(); ++row) {
      for (index_t col = 0; col < matrix.view.cols(); ++col) check(row, col, matrix.view(row, col));
    }
  };
  visit_real(scan, data.values);
}

}  // namespace

void refuse_missing_rule(const table_settings& settings, const char* command_name) {
  if (settings.missing != missing_rule::refuse)
    refuse("--missing ", name_of(settings.missing), " would spoil the symmetry that ", command_name,
           " needs");
}

void require_symmetric_layout(const dataset& data, triangle read, const char* if_missing) {
  if (read != triangle::both) require_diagonal(data.part);
  require_square(data.part);
  require_same_order(data.part);
  require_cells_of(read, data, if_missing);
}

std::vector<std::string> symmetric_labels(const selection& part) {
  const std::vector<std::string> rows = part.row_labels();
  return rows.empty() ? part.variable_labels() : rows;
}

}  // namespace cli
