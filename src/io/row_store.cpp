#include "row_store.hpp"

#include <algorithm>
#include <limits>

#include "plain_rows.hpp"

namespace paraxis::detail {

using io::column_kind;

void row_store::read(const body_source& source, line_cursor start) {
  const layout& table = source.table;
  plain_row_splitter plain(columns, source.separator, source.format);
  record_reader reader(start, source.separator);
  const auto end_row = [&](index_t line) {
    lines.push_back(line);
    numbers.push_back(++census.rows + reader.empty_rows_skipped());
    census.empty_rows_within = reader.empty_rows_skipped();
  };
  const char* released = start.rest.data();
  for (record row;;) {
    require_room(1);
    line_cursor after = reader.position();
    if (constexpr index_t stretch = 1 << 22; after.rest.data() - released > stretch) {
      source.file.release({released, stretch});
      released += stretch;
    }
    if (!after.rest.empty() && plain.split(after.take(), next_row())) {
      for (const auto& [column, text] : plain.others()) store(text, column, source.format);
      end_row(reader.position().line);
      reader.move_to(after);
    } else if (!reader.next(row)) {
      break;
    } else if (table.fits(row)) {
      for (std::size_t i = 0; i < table.width; ++i) store(row.cells[i], i, source.format);
      end_row(row.start.line);
    } else if (row.cells[0].starts_with('#') && row.filled() == 1) {
      ++census.comments;
    } else {
      refuse(line_and_text(row), " has ", count_of(row.cells.size(), "cell"), ", but the table has ",
             table.width, " columns; correct or remove the line, or check ", hint_kind::separator, " and ",
             hint_kind::decimal);
    }
  }
  census.comments += reader.comments_skipped();
  census.empty_rows = reader.empty_rows_skipped();
}

void row_store::store(std::string_view cell, std::size_t column, number_format format) {
  if (columns[column].kind != column_kind::numeric) {
    columns[column].text.push_back(cell);
    return census.tallies[column].add(cell);
  }
  const std::optional<double> value = parse_number(cell, format);
  next_row()[columns[column].slot] = value.value_or(std::numeric_limits<double>::quiet_NaN());
  if (value && is_rounded_integer(cell, *value)) census.tallies[column].has_rounded = true;
  if (value) return;
  census.tallies[column].add(cell);
  if (!is_missing(cell)) bad_cells.push_back({lines.size(), static_cast<index_t>(column), std::string(cell)});
}

void row_store::require_room(index_t rows) const {
  if (rows * slots > limit - next_row()) refuse("the text changed while it was being read");
}

void row_store::append(const row_store& later) {
  require_room(later.lines.size());
  if (later.values != next_row()) std::copy(later.values, later.next_row(), next_row());
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i].text.append(later.columns[i].text);
  for (const bad_cell& cell : later.bad_cells)
    bad_cells.push_back({lines.size() + cell.row, cell.column, cell.text});
  lines.append(later.lines);
  numbers.append(later.numbers, census.rows + census.empty_rows);
  census.append(later.census);
}

}  // namespace paraxis::detail
