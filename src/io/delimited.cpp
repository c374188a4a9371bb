#include "delimited.hpp"

#include <algorithm>
#include <limits>
#include <unordered_set>
#include <utility>

#include "dialect.hpp"
#include "layout.hpp"
#include "paraxis/core/memory.hpp"
#include "records.hpp"
#include "totals.hpp"

namespace paraxis::detail {
namespace {

using io::column_kind;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// How many of a column's cells are meant as numbers, and how many as text.
struct tally {
  index_t numbers = 0;
  index_t words = 0;

  void add(std::string_view cell) {
    if (!is_missing(cell)) ++(resembles_number(cell) || holds_several_numbers(cell) ? numbers : words);
  }

  [[nodiscard]] column_kind kind() const {
    if (numbers + words == 0) return column_kind::empty;
    return numbers >= words ? column_kind::numeric : column_kind::category;
  }
};

std::vector<column_kind> judge_columns(const layout& table, const std::vector<tally>& tallies) {
  std::vector<column_kind> kinds(tallies.size());
  std::transform(tallies.begin(), tallies.end(), kinds.begin(),
                 [](const tally& seen) { return seen.kind(); });
  // R and pandas leave their row names unnamed; pandas calls them "Unnamed: 0" when it saves them again.
  const bool has_index = table.width > 1 && !table.names.empty() &&
                         (table.names.front().empty() || table.names.front() == "Unnamed: 0");
  if (has_index && kinds.front() == column_kind::numeric) kinds.front() = column_kind::row_names;
  return kinds;
}

std::vector<tally> tally_sample(const layout& table) {
  std::vector<tally> tallies(table.width);
  for (const record& row : table.rows) {
    if (!table.fits(row)) continue;
    for (std::size_t i = 0; i < table.width; ++i) tallies[i].add(row.cells[i]);
  }
  return tallies;
}

/// One pass over the rows, storing each column as the kind that it is taken for.
class body_reader {
 public:
  body_reader(const layout& table, char separator, number_format format,
              const std::vector<column_kind>& kinds)
      : table_(table), format_(format), columns_(table.width), tallies_(table.width) {
    for (std::size_t i = 0; i < table.width; ++i) {
      columns_[i].kind = kinds[i];
      if (kinds[i] == column_kind::numeric) columns_[i].slot = numeric_columns_++;
      if (!table.names.empty()) columns_[i].name = table.names[i];
    }
    reserve();
    read_rows(separator);
  }

  [[nodiscard]] const std::vector<tally>& tallies() const { return tallies_; }

  table_data finish(std::vector<std::string> notes) && {
    if (comments_ > 0) {
      notes.push_back(concat("skipped ", count_of(comments_, "comment line"), " starting with #"));
    }
    if (empty_rows_ > 0) {
      notes.push_back(concat("skipped ", count_of(empty_rows_, "empty row"),
                             " within the table; row numbers and results leave such rows out"));
    }
    return {.values = share_matrix(std::move(values_), std::ssize(lines_), numeric_columns_, row_major),
            .columns = std::move(columns_),
            .lines = std::move(lines_),
            .format = format_,
            .bad_cells = std::move(bad_cells_),
            .notes = std::move(notes)};
  }

 private:
  /// Room for the most rows that the text could hold, so that the matrix is never moved.
  void reserve() {
    const std::string_view text = table_.rows.front().start.rest;
    const index_t rows = std::min(count_lines(text), std::ssize(text) / std::ssize(columns_) + 1);
    with_host_memory(bytes_of<double>(rows, numeric_columns_),
                     [&] { values_.reserve(static_cast<std::size_t>(rows * numeric_columns_)); });
  }

  void read_rows(char separator) {
    record_reader reader(table_.rows.front().start, separator);
    for (record row; reader.next(row);) {
      if (table_.fits(row)) {
        for (std::size_t i = 0; i < table_.width; ++i) store(row.cells[i], i);
        lines_.push_back(row.start.line);
        empty_rows_ = reader.empty_rows_skipped();
      } else if (row.cells[0].starts_with('#') && row.filled() == 1) {
        ++comments_;
      } else {
        refuse("line ", row.start.line, " (", excerpt(line_cursor(row.start).take()), ") has ",
               count_of(row.cells.size(), "cell"), ", but the table has ", table_.width,
               " columns; correct or remove the line, or check --separator and --decimal");
      }
    }
    comments_ += table_.comments_above + reader.comments_skipped();
  }

  void store(std::string_view cell, std::size_t column) {
    if (columns_[column].kind != column_kind::numeric) {
      columns_[column].text.push_back(cell);
      tallies_[column].add(cell);
    } else if (const auto value = parse_number(cell, format_)) {
      values_.push_back(*value);
      ++tallies_[column].numbers;
    } else {
      values_.push_back(not_a_number);
      tallies_[column].add(cell);
      if (is_missing(cell)) return;
      bad_cells_.push_back({std::ssize(lines_), static_cast<index_t>(column), std::string(cell)});
    }
  }

  const layout& table_;
  number_format format_;
  std::vector<table_column> columns_;
  std::vector<tally> tallies_;
  index_t numeric_columns_ = 0;
  index_t comments_ = 0;
  index_t empty_rows_ = 0;  // Before the last row of data.
  std::vector<double> values_;
  std::vector<index_t> lines_;
  std::vector<bad_cell> bad_cells_;
};

/// Takes the kinds from the sample, and reads again in the rare case that the whole file overturns one.
table_data read_body(const layout& table, char separator, number_format format,
                     std::vector<std::string> notes) {
  std::vector<column_kind> kinds = judge_columns(table, tally_sample(table));
  {
    body_reader body(table, separator, format, kinds);
    std::vector<column_kind> found = judge_columns(table, body.tallies());
    if (found == kinds) return std::move(body).finish(std::move(notes));
    kinds = std::move(found);
  }
  return body_reader(table, separator, format, kinds).finish(std::move(notes));
}

void find_row_names(std::vector<table_column>& columns) {
  const auto first_text = first_text_column(columns);
  if (first_text != columns.end() && all_distinct(first_text->text))
    first_text->kind = column_kind::row_names;
}

void note_repeated_name(const std::vector<std::string>& names, std::vector<std::string>& notes) {
  std::unordered_set<std::string_view> seen;
  const auto repeat = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
    return !name.empty() && !seen.insert(name).second;
  });
  if (repeat != names.end()) notes.push_back("more than one column is named " + excerpt(*repeat));
}

/// A first line of "rows columns" is as wide as the rows of a table that has two columns.
void refuse_size_line(const layout& table, const table_data& data) {
  const record& first = table.rows.front();
  if (data.lines.size() == 2) return;  // The matrix 1 2, 3 4 is far likelier than a table of one row.
  if (table.width != 2 || first.cells[0] != std::to_string(data.lines.size() - 1) || first.cells[1] != "2")
    return;
  refuse("line ", first.start.line, " could be the table's size or data; pass --skip-rows ", first.start.line,
         " or --no-header");
}

/// Names such as 25, 10 and 70 look just like one more row.
void note_missing_header(table_data& data) {
  data.notes.push_back(
      concat("read line ", data.lines.front(), " as data; if it names the columns, pass --header"));
}

}  // namespace

table_data read_delimited(line_cursor start, const io::read_options& options) {
  std::vector<std::string> notes;
  const char separator = find_separator(start, options);
  const std::vector<record> sample = read_sample(start, separator);
  const layout table = find_layout(start, sample, separator, options, notes);
  const number_format format = find_number_format(table.rows, separator, options, notes);
  note_repeated_name(table.names, notes);

  table_data data = read_body(table, separator, format, std::move(notes));
  find_row_names(data.columns);
  if (table.names.empty() && !options.header.has_value()) {
    refuse_size_line(table, data);
    note_missing_header(data);
  }
  if (!options.keep_totals) data.total_rows = find_total_rows(data);
  return data;
}

}  // namespace paraxis::detail
