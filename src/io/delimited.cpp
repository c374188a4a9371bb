#include "delimited.hpp"

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "body.hpp"
#include "decimal_mark.hpp"
#include "dialect.hpp"
#include "distinct.hpp"
#include "layout.hpp"
#include "records.hpp"

namespace paraxis::detail {
namespace {

using io::column_kind;

void find_names_column(table_data& data, int threads) {
  auto names = std::ranges::find(data.columns, column_kind::row_names, &table_column::kind);
  if (names == data.columns.end()) {
    names = std::ranges::find_if(data.columns, &table_column::is_text);
    if (names == data.columns.end() || !all_distinct(names->text, threads)) return;
  }
  names->kind = column_kind::row_names;
  data.names_column = names - data.columns.begin();
}

void note_repeated_name(const std::vector<std::string>& names, note_list& notes) {
  std::unordered_set<std::string_view> seen;
  const auto repeat = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
    return !name.empty() && !seen.insert(name).second;
  });
  if (repeat != names.end()) notes.push_back(compose("more than one column is named ", excerpt(*repeat)));
}

/// How a file is written, and the rows that were read to learn it.
struct reading {
  std::vector<record> sample;
  layout table;
  std::vector<column_traits> traits;
  char separator = ',';
  decimal_mark mark;
  text_rows rows;
  std::optional<std::string> claimed_rows;  ///< By a line that gives the table's size.
  bool lacks_header = false;                ///< And nobody said so.
};

/// A first line of "rows columns" is as wide as the rows of a table that has two columns.
std::optional<index_t> rows_if_size_line(const reading& found) {
  const string_list& first = found.table.rows.front().cells;
  if (!found.lacks_header || found.table.width != 2 || first[1] != "2") return std::nullopt;
  index_t rows = 0;
  std::from_chars(first[0].data(), first[0].data() + first[0].size(), rows);
  // The matrix 1 2, 3 4 is far likelier than a table of one row.
  return rows != 1 && first[0] == std::to_string(rows) ? std::optional(rows + 1) : std::nullopt;
}

[[noreturn]] void refuse_size_line(index_t line) {
  refuse("line ", line, " could be the table's size or data; pass ", hint{hint_kind::skip_rows, line}, " or ",
         hint{hint_kind::header, false});
}

void settle_by_looking_ahead(decimal_mark& mark, const rest_of_file& rest) {
  rest.look_ahead([&](line_cursor rows) {
    mark.search(rows);
    return !mark.is_settled();
  });
  mark.settle();
}

reading read_rows(const shared_bytes& file, line_cursor start, const rest_of_file& rest,
                  const io::read_options& options) {
  note_list notes;
  const char separator = find_separator(start, options);
  std::vector<record> sample = read_sample(start, separator);
  layout table = find_layout(start, sample, separator, options, notes);
  decimal_mark mark(table.rows, separator, options);
  if (rest.is_empty) mark.settle();
  if (!mark.is_settled() && mark.doubtful() && rest.look_ahead) settle_by_looking_ahead(mark, rest);
  std::vector<column_traits> traits = find_traits(table, options);
  const body_source source{file, table, traits, separator, mark.format(notes), options.threads};
  note_repeated_name(table.names, notes);

  text_rows rows = rest.census
                       ? read_body(source, table.rows.front().start, judge_columns(traits, *rest.census))
                       : read_body(source);
  // Only now are lines such as "#x" known to be comments.
  if (rows.census.rows == 0) refuse("the table has a header but no rows");
  rows.data.notes = std::move(notes);
  rows.data.origin.numbers_within_part = table.empty_rows_above;
  find_names_column(rows.data, options.threads);
  const bool lacks_header = table.names.empty() && !options.header.has_value();
  return {
      std::move(sample), std::move(table), std::move(traits), separator, std::move(mark), std::move(rows), {},
      lacks_header};
}

/// The table below a first line of "rows columns", if it has just that size, as far as can be told. Above two
/// columns, such a line could as well be a row.
std::optional<reading> read_below_size_line(const shared_bytes& file, line_cursor start,
                                            const rest_of_file& rest, const io::read_options& options) {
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
    reading found = read_rows(file, start, rest, options);
    table_data& data = found.rows.data;
    const auto numbers = std::get<io::shared_matrix<double>>(data.values).view;
    const bool is_as_wide =
        cols == std::to_string(numbers.cols()) || cols == std::to_string(data.columns.size());
    if ((rest.is_empty && rows != std::to_string(numbers.rows())) || !is_as_wide) return std::nullopt;
    found.claimed_rows = rows;
    data.notes.insert(data.notes.begin(),
                      compose("skipped line ", start.line - 1, ", which gives the table's size"));
    return found;
  } catch (const invalid_input&) {
    return std::nullopt;  // Reading it with that line reports the fault.
  }
}

reading read_text(const shared_bytes& file, line_cursor start, const rest_of_file& rest,
                  const io::read_options& options) {
  std::optional<reading> sized = read_below_size_line(file, start, rest, options);
  return sized ? std::move(*sized) : read_rows(file, start, rest, options);
}

/// Names such as 25, 10 and 70 look just like one more row.
void note_missing_header(table_data& data) {
  data.notes.push_back(compose("read line ", data.lines[0], " as data; if it names the columns, pass ",
                               hint{hint_kind::header, true}));
}

/// Empty unless the first line may give the number of rows.
std::function<void(index_t)> size_check(const reading& found, index_t first_line) {
  if (found.claimed_rows) {
    return [claimed = *found.claimed_rows, first_line](index_t rows) {
      if (claimed == std::to_string(rows)) return;
      refuse("line ", first_line, " seems to give the table's size, but the table has ",
             count_of(rows, "row"), ", not ", claimed, "; if none is missing, pass ",
             hint{hint_kind::skip_rows, first_line});
    };
  }
  const std::optional<index_t> doubtful = rows_if_size_line(found);
  if (doubtful < found.rows.census.rows) return {};
  return [doubtful, line = found.rows.data.lines[0]](index_t rows) {
    if (rows == doubtful) refuse_size_line(line);
  };
}

/// A line from within a quoted cell seldom has the table's width and paired quotes.
bool starts_row(line_cursor start, const layout& table, char separator) {
  const std::string_view line = line_cursor(start).take();
  if (is_comment(line) || line.find_first_not_of(std::string("\" \t") + separator) == std::string_view::npos)
    return false;
  try {
    record_reader reader(start, separator);
    record row;
    return reader.next(row) && table.fits(row) &&
           std::count(start.rest.data(), reader.position().rest.data(), '"') % 2 == 0;
  } catch (const invalid_input&) {
    return false;
  }
}

/// Gives the pieces of a file the decimal mark that it has as a whole, where its top may not show one.
class late_decimal_mark {
 public:
  late_decimal_mark(decimal_mark of_top, rest_of_file rest, index_t first_line)
      : mark_(std::move(of_top)), rest_(std::move(rest)), first_line_(first_line) {}

  /// Lines count from the first row. A file looks ahead once a piece shows that the mark matters. A stream
  /// goes by its first doubtful cell, and is refused if later ones contradict that.
  number_format format_for(line_cursor rows, note_list& notes) {
    if (mark_.is_settled()) return mark_.format(notes);
    decimal_mark seen = mark_;
    seen.search(rows, first_line_ - 1);
    if (rest_.look_ahead && (seen.is_settled() || seen.doubtful()))
      settle_by_looking_ahead(seen = mark_, rest_);
    const number_format format = seen.format(notes);
    if (const std::optional<char> used = mark_.doubtful(); used && used != format.decimal)
      seen.refuse_doubtful(*used);
    mark_ = seen;
    return format;
  }

  void finish(note_list& notes) {
    if (rest_.look_ahead || mark_.is_settled()) return;
    mark_.settle();
    std::ignore = mark_.format(notes);
  }

 private:
  decimal_mark mark_;
  rest_of_file rest_;
  index_t first_line_;
};

}  // namespace

table_data read_delimited(const shared_bytes& file, line_cursor start, const io::read_options& options) {
  reading found = read_text(file, start, {.is_empty = true}, options);
  table_data& data = found.rows.data;
  if (rows_if_size_line(found) == data.lines.size()) refuse_size_line(data.lines[0]);
  found.rows.census.comments += found.table.comments_above;
  found.rows.census.empty_rows_within += found.table.empty_rows_above;
  found.rows.census.add_notes(data.columns, data.notes);
  if (found.lacks_header) note_missing_header(data);
  return std::move(data);
}

row_parser open_delimited(const shared_bytes& top, line_cursor start, const rest_of_file& rest,
                          const io::read_options& options) {
  reading found = read_text(top, start, rest, options);
  table_data& data = found.rows.data;
  if (found.lacks_header) note_missing_header(data);

  const layout table{found.table.width, found.table.names};
  std::vector<column_kind> kinds(table.width);
  std::ranges::transform(data.columns, kinds.begin(), &table_column::kind);
  const char separator = found.separator;
  const auto marks =
      std::make_shared<late_decimal_mark>(found.mark, rest, found.table.rows.front().start.line);
  const auto parse = [=, traits = found.traits, threads = options.threads, names_column = data.names_column](
                         const shared_bytes& text, index_t line) {
    note_list notes;
    const number_format format = marks->format_for({text.view, line}, notes);
    text_rows rows = read_body({text, table, traits, separator, format, threads}, {text.view, line}, kinds);
    rows.data.names_column = names_column;
    rows.data.notes = std::move(notes);
    return rows;
  };
  return {.body = found.table.rows.front().start,
          .comments_above = found.table.comments_above,
          .empty_rows_above = found.table.empty_rows_above,
          .traits = found.traits,
          .refuses_totals = !options.keep_totals,
          .parse = parse,
          .starts_row = [=](line_cursor line) { return starts_row(line, table, separator); },
          .check_size = size_check(found, start.line),
          .finish = [marks](note_list& notes) { marks->finish(notes); },
          .head = std::move(found.rows)};
}

}  // namespace paraxis::detail
