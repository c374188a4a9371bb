#include "transpose.hpp"

#include <cmath>
#include <map>

namespace paraxis::detail {
namespace {

using io::column_kind;

/// Each numeric column of the file is a row, so its name joins the row names.
void take_row_names(const table_data& file, table_data& turned) {
  table_column names{.kind = column_kind::row_names};
  bool has_header = false;
  for (const table_column& column : file.columns) {
    const index_t place = &column - file.columns.data();
    if (column.kind != column_kind::numeric && place != file.names_column)
      turned.notes.push_back(
          compose("left out ", describe_column(column.name, place), ", which has no numbers to transpose"));
    if (column.kind != column_kind::numeric) continue;
    names.text.push_back(column.name);
    turned.numbers.push_back(turned.numbers.size() + 1);
    has_header = has_header || !column.name.empty();
  }
  if (!has_header) return;
  if (!file.names_column) {
    turned.notes.push_back(compose("read ", describe_column(file.columns[0].name, 0),
                                   " as an observation; if it names the variables, give it to ",
                                   hint_kind::row_names));
  }
  turned.names_column = 0;
  turned.columns.push_back(std::move(names));
}

/// A line of the file that is mostly words is a category.
void take_words(const table_data& file, index_t first_column, table_data& turned) {
  std::map<index_t, std::map<index_t, std::string>> words;
  for (const bad_cell& cell : file.bad_cells) words[cell.row][file.columns[cell.column].slot] = cell.text;
  for (const auto& [line, cells] : words) {
    const index_t rows = turned.numbers.size();
    index_t numbers = 0;
    for (index_t row = 0; row < rows; ++row) numbers += std::isnan(turned.number_at(row, line)) ? 0 : 1;
    table_column& column = turned.columns[first_column + line];
    if (std::ssize(cells) <= numbers) {
      for (const auto& [row, text] : cells) turned.bad_cells.push_back({row, first_column + line, text});
      continue;
    }
    column.kind = column_kind::category;
    for (index_t row = 0; row < rows; ++row)
      column.text.push_back(cells.contains(row) ? cells.at(row) : concat(turned.number_at(row, line)));
  }
  std::ranges::stable_sort(turned.bad_cells, {}, &bad_cell::row);
}

template <class T>
io::shared_matrix<T> transposed_values(const io::shared_matrix<T>& values) {
  const auto& view = values.view;
  return {host_view(view.data(), view.cols(), view.rows(),
                    view.order() == row_major ? column_major : row_major, view.stride()),
          values.owner};
}

template <class T>
io::shared_sparse<T> transposed_values(const io::shared_sparse<T>& values) {
  return transposed(values);
}

}  // namespace

table_data transposed(table_data file) {
  const auto turn = [](const auto& values) -> decltype(table_data::values) {
    return transposed_values(values);
  };
  table_data turned{.values = std::visit(turn, file.values),
                    .mapped_file = std::move(file.mapped_file),
                    .is_declared = file.is_declared,
                    .format = file.format,
                    .notes = std::move(file.notes)};
  if (file.columns.empty()) return turned;
  if (!file.names_column && file.columns[0].is_text()) file.names_column = 0;  // Names may repeat.
  take_row_names(file, turned);
  if (turned.numbers.empty()) refuse("the table has no column of numbers to transpose");
  const index_t first_column = std::ssize(turned.columns);
  for (index_t line = 0; line < file.lines.size(); ++line) {
    const std::string_view name = file.names_column ? file.columns[*file.names_column].text[line] : "";
    turned.columns.push_back({std::string(name), column_kind::numeric, line});
  }
  take_words(file, first_column, turned);
  return turned;
}

}  // namespace paraxis::detail
