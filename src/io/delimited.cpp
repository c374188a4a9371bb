#include "delimited.hpp"

#include <algorithm>
#include <future>
#include <optional>
#include <unordered_set>
#include <utility>

#include "body.hpp"
#include "dialect.hpp"
#include "layout.hpp"
#include "records.hpp"
#include "totals.hpp"

namespace paraxis::detail {
namespace {

using io::column_kind;

/// Each search is a pass over the rows, so for a long table they run side by side.
void find_names_and_totals(table_data& data, const io::read_options& options) {
  const bool in_parallel = options.threads != 1 && data.lines.size() > 100'000;
  auto totals = std::async(in_parallel ? std::launch::async : std::launch::deferred, [&] {
    return options.keep_totals ? std::vector<index_t>() : find_total_rows(data);
  });
  const auto first_text = first_text_column(data.columns);
  const bool has_names = first_text != data.columns.end() &&
                         (first_text->kind == column_kind::row_names || all_distinct(first_text->text));
  data.total_rows = totals.get();
  if (!has_names) return;
  first_text->kind = column_kind::row_names;
  data.names_column = first_text - data.columns.begin();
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
      concat("read line ", data.lines[0], " as data; if it names the columns, pass --header"));
}

table_data read_rows(const shared_bytes& file, line_cursor start, const io::read_options& options) {
  std::vector<std::string> notes;
  const char separator = find_separator(start, options);
  const std::vector<record> sample = read_sample(start, separator);
  const layout table = find_layout(start, sample, separator, options, notes);
  const number_format format = find_number_format(table.rows, separator, options, notes);
  note_repeated_name(table.names, notes);

  table_data data = read_body({file, table, separator, format, options.threads}, std::move(notes));
  find_names_and_totals(data, options);
  if (table.names.empty() && !options.header.has_value()) {
    refuse_size_line(table, data);
    note_missing_header(data);
  }
  return data;
}

/// The table below a first line of "rows columns", if it has just that size. Above two columns, such a line
/// could as well be a row.
std::optional<table_data> read_below_size_line(const shared_bytes& file, line_cursor start,
                                               const io::read_options& options) {
  const std::string_view line = trim(start.take());
  const std::string_view rows = line.substr(0, line.find_first_of(" \t,;"));
  std::string_view cols = trim(line.substr(std::min(rows.size() + 1, line.size())));
  cols = cols.substr(0, cols.find_last_not_of(",;") + 1);
  if (!all_digits(rows) || !all_digits(cols) || cols == "2") return std::nullopt;
  try {
    line_cursor below = start;
    const char separator = find_separator(below, options);
    const std::vector<record> sample = read_sample(below, separator);
    if (sample.empty() || sample.back().filled() == 2) return std::nullopt;
    table_data data = read_rows(file, start, options);
    const auto numbers = std::get<io::shared_matrix<double>>(data.values).view;
    const bool is_as_wide =
        cols == std::to_string(numbers.cols()) || cols == std::to_string(data.columns.size());
    if (rows != std::to_string(numbers.rows()) || !is_as_wide) return std::nullopt;
    data.notes.insert(data.notes.begin(),
                      concat("skipped line ", start.line - 1, ", which gives the table's size"));
    return data;
  } catch (const invalid_input&) {
    return std::nullopt;  // Reading it with that line reports the fault.
  }
}

}  // namespace

table_data read_delimited(const shared_bytes& file, line_cursor start, const io::read_options& options) {
  std::optional<table_data> sized = read_below_size_line(file, start, options);
  return sized ? std::move(*sized) : read_rows(file, start, options);
}

}  // namespace paraxis::detail
