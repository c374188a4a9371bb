#include "layout.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "cell.hpp"
#include "numeric_header.hpp"

namespace paraxis::detail {
namespace {

std::size_t count_numbers(const record& row) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < row.cells.size(); ++i) count += parse_any_number(row.cells[i]) ? 1U : 0U;
  return count;
}

bool holds_values(const record& row) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (resembles_number(row.cells[i])) return true;
  }
  return false;
}

/// The commonest length of the rows that hold values, less the cells that all of them leave empty at the end.
std::size_t find_width(std::span<const record> sample) {
  std::map<std::size_t, index_t> rows_by_length;
  std::pair<index_t, std::size_t> commonest;
  for (const record& row : sample) {
    if (holds_values(row))
      commonest = std::max(commonest, {++rows_by_length[row.cells.size()], row.cells.size()});
  }
  if (rows_by_length.empty()) {
    refuse("found no row of numbers up to line ", sample.back().start.line, "; if the file has any, check ",
           hint_kind::separator, ", ", hint_kind::skip_rows, " and ", hint_kind::encoding);
  }
  std::size_t width = 0;
  for (const record& row : sample) {
    if (row.cells.size() == commonest.second) width = std::max(width, row.filled());
  }
  return width;
}

bool has_blank_corner(std::span<const record> rows) {
  return rows[0].cells[0].empty() && rows.size() > 1 && !rows[1].cells[0].empty();
}

class layout_finder {
 public:
  layout_finder(line_cursor start, std::span<const record> sample, char separator,
                const io::read_options& options)
      : start_(start), sample_(sample), separator_(separator), options_(options) {
    table_.width = find_width(sample);
    find_numeric_columns();
  }

  layout find(note_list& notes) {
    const std::size_t first = first_row_of_values();
    const std::optional<std::size_t> header = options_.header == false ? std::nullopt : find_header(first);
    const std::size_t top = header.value_or(first);
    if (header && top + 1 == sample_.size()) refuse("the table has a header but no rows");
    table_.rows = sample_.subspan(header ? top + 1 : top);
    const std::string_view above = pass_lines_above(sample_[top].start.line);
    if (header) {
      take_names(sample_[top]);
      if (options_.header != true) check_for_second_header();
    } else {
      check_titles(sample_.first(first));
      if (options_.header != false) take_names_from_comment(above);
    }
    if (separator_ == ' ' && !options_.separator) check_for_labels(sample_[top].start.line);
    if (top > 0)
      notes.push_back(compose("skipped the text above line ", sample_[top].start.line, " as a title"));
    return table_;
  }

 private:
  void find_numeric_columns() {
    std::vector<index_t> numbers(table_.width);
    std::vector<index_t> words(table_.width);
    for (const record& row : sample_) {
      if (!table_.fits(row) || !holds_values(row)) continue;
      for (std::size_t i = 0; i < table_.width; ++i) {
        if (!is_missing(row.cells[i])) ++(resembles_number(row.cells[i]) ? numbers : words)[i];
      }
    }
    for (std::size_t i = 0; i < table_.width; ++i) {
      if (numbers[i] > 0 && numbers[i] >= words[i]) numeric_.push_back(i);
    }
  }

  [[nodiscard]] bool first_column_is_text() const { return numeric_.empty() || numeric_.front() != 0; }

  /// Lines such as "Type 2" are one column if they all start alike, or if some do and there is only one name.
  void check_for_labels(index_t top_line) const {
    if (table_.width != 2 || !first_column_is_text()) return;
    std::set<std::string_view> words;
    for (const record& row : table_.rows) words.insert(row.cells[0]);
    const bool has_one_name = !table_.names.empty() && table_.names[0].empty();
    if (has_one_name ? words.size() == table_.rows.size() : words.size() > 1 || table_.rows.size() < 3)
      return;
    refuse("from line ", top_line, " on, there are labels such as ",
           excerpt(line_cursor(table_.rows[0].start).take()),
           " and no numbers; if they are two columns, pass ", hint{hint_kind::separator, ' '});
  }

  /// The cells that stand over numeric columns and are neither missing nor, unless `numbers_too`, numbers.
  [[nodiscard]] std::size_t count_names(const record& row, bool numbers_too = false) const {
    const std::size_t shift = table_.fits(row) ? 0 : 1;
    return static_cast<std::size_t>(std::count_if(numeric_.begin(), numeric_.end(), [&](std::size_t column) {
      const std::string_view cell = column < shift ? "" : row.cells[column - shift];
      return !is_missing(cell) && (numbers_too || !parse_any_number(cell));
    }));
  }

  [[nodiscard]] std::size_t first_row_of_values() const {
    const auto starts_data = [&](const record& row) {
      if (!table_.fits(row)) return false;
      const bool all_missing = count_names(row, true) == 0;
      const bool has_names = count_names(row) > 0;  // Then "inf" is one more.
      return std::any_of(numeric_.begin(), numeric_.end(), [&](std::size_t column) {
        const std::string_view cell = row.cells[column];
        return !cell.empty() &&
               (all_missing || options_.header == false ||
                (parse_any_number(cell) && (!has_names || std::ranges::any_of(cell, is_digit))));
      });
    };
    const auto found = std::find_if(sample_.begin(), sample_.end(), starts_data);
    if (found == sample_.end()) {
      refuse("found no column of plain numbers up to line ", sample_.back().start.line,
             "; take units out of the cells, or check ", hint_kind::separator, " and ", hint_kind::skip_rows);
    }
    return static_cast<std::size_t>(found - sample_.begin());
  }

  /// R writes no cell above its row names, which are distinct text or rising whole numbers.
  [[nodiscard]] bool is_short_header(const record& row, std::span<const record> data) const {
    if (row.filled() + 1 != table_.width) return false;
    if (options_.header == true) return true;
    const std::size_t numbers = count_numbers(row);
    if (first_column_is_text()) return numbers == 0 || numbers == row.filled();
    const bool could_be_decimal_commas = separator_ == ',' && table_.width == 2;
    if (numbers > 0 || could_be_decimal_commas) return false;
    const auto out_of_order = [](const record& a, const record& b) {
      return !all_digits(a.cells[0]) || parse_any_number(a.cells[0]) >= parse_any_number(b.cells[0]);
    };
    return std::adjacent_find(data.begin(), data.end(), out_of_order) == data.end();
  }

  /// The row above the values that names the most columns, or else the first row of values itself.
  [[nodiscard]] std::optional<std::size_t> find_header(std::size_t first) const {
    std::optional<std::size_t> best;
    std::size_t best_score = 0;
    for (std::size_t i = 0; i < first; ++i) {
      const record& row = sample_[i];
      const bool full = table_.fits(row);
      if (!full && !(i + 1 == first && is_short_header(row, sample_.subspan(first)))) continue;
      const std::size_t score = count_names(row, true);
      const bool is_title = full && row.filled() == 1 && table_.width > 2;
      if (score > best_score && !is_title) {
        best = i;
        best_score = score;
      }
    }
    if (best) return best;
    if (options_.header == true || first_row_is_header(sample_.subspan(first))) return first;
    return std::nullopt;
  }

  [[nodiscard]] bool first_row_is_header(std::span<const record> rows) const {
    const record& row = rows.front();
    const bool has_names = count_names(row) > 0;
    const bool has_labels = looks_like_numeric_header(rows, numeric_);
    const bool heads_series = table_.width == 2 && row.cells[1] == "0";  // pandas' name for a nameless one.
    if (has_blank_corner(rows) && (has_labels || heads_series || first_column_is_text())) return true;
    if (is_index_name(row.cells[0]) || (has_names && has_labels) ||
        2 * count_names(row) > count_names(row, true))
      return true;
    if (has_names || has_labels) {
      refuse(line_and_text(row), " could be column names or data; pass ", hint{hint_kind::header, true},
             " or ", hint{hint_kind::header, false}, ", or ", hint{hint_kind::skip_rows, row.start.line},
             " if it is neither");
    }
    return false;
  }

  /// Without a header, a line above the data may be a damaged row or header, and is then not skipped.
  void check_titles(std::span<const record> titles) const {
    for (const record& row : titles) {
      if (row.cells[0].starts_with('#')) continue;
      const bool like_header = &row == &titles.back() && !table_.fits(row) &&
                               (row.filled() + 1 == table_.width || (separator_ != ' ' && row.filled() > 1));
      if (count_numbers(row) == 0 && !like_header) continue;
      if (separator_ == ',' && table_.width == 2 && row.filled() == 1 && count_numbers(row) == 0) {
        refuse("line ", row.start.line,
               " has 1 cell, but the rows below it have 2; if it names one column with decimal commas, pass ",
               hint{hint_kind::decimal, ','}, " and if it is a title, pass ",
               hint{hint_kind::skip_rows, row.start.line});
      }
      refuse("line ", row.start.line, " has ", count_of(row.cells.size(), "cell"),
             ", but the rows below it have ", table_.width, "; if it is not part of the table, pass ",
             hint{hint_kind::skip_rows, row.start.line}, "; otherwise correct it, or check ",
             hint_kind::separator, ", ", hint_kind::decimal, " and ", hint_kind::header);
    }
  }

  /// A merged cell is saved as a name and blanks, or as that name over and over. Replicates share a name too,
  /// so then it takes more to doubt the row below.
  void check_for_second_header() const {
    const std::vector<std::string>& names = table_.names;
    const std::span<const record> rows = table_.rows;
    // Words are refused as cells.
    if (rows.size() < 2 || !table_.fits(rows[0]) || count_numbers(rows[0]) == 0) return;
    std::set<std::string_view> distinct;
    std::set<std::pair<std::string_view, std::string_view>> with_next_row;
    bool has_blanks = false;
    for (const std::size_t i : numeric_) {
      has_blanks = has_blanks || (i != numeric_[0] && names[i].empty());
      distinct.insert(names[i]);
      with_next_row.emplace(names[i], rows[0].cells[i]);
    }
    if (!has_blanks && distinct.size() == numeric_.size()) return;
    const bool lacks_row_name = has_blank_corner(rows) && (first_column_is_text() || names[0].empty());
    const bool tells_apart = has_blanks || with_next_row.size() == numeric_.size();
    if (lacks_row_name || (tells_apart && looks_like_second_header(rows, numeric_)) ||
        (has_blanks && looks_like_numeric_header(rows, numeric_))) {
      refuse(line_and_text(rows[0]), " could be a second row of names, below merged ones; if so, pass ",
             hint{hint_kind::header, true}, hint{hint_kind::skip_rows, rows[0].start.line - 1},
             ", and if it is data, just ", hint{hint_kind::header, true});
    }
  }

  void take_names(const record& header) {
    if (!table_.fits(header)) table_.names.emplace_back();
    for (std::size_t i = 0; table_.names.size() < table_.width; ++i)
      table_.names.emplace_back(header.cells[i]);
  }

  /// Counts the comments and empty rows above the first row, and returns the line right above it.
  std::string_view pass_lines_above(index_t header_line) {
    std::string_view line;
    for (line_cursor cursor = start_; cursor.rest.size() > table_.rows.front().start.rest.size();) {
      const bool is_below_header = cursor.line > header_line;
      line = cursor.take();
      // A blank line there is mostly for looks.
      const bool is_empty = line.find_first_not_of(std::string("\" ") + separator_) == std::string_view::npos;
      table_.empty_rows_above +=
          is_below_header && is_empty && (!trim(line).empty() || table_.width == 1) ? 1 : 0;
      table_.comments_above += is_comment(line) ? 1 : 0;
    }
    return line;
  }

  /// NumPy's savetxt writes its header as a comment.
  void take_names_from_comment(std::string_view above) {
    if (!is_comment(above) || above.find('"') != std::string_view::npos) return;
    record header;
    const bool found = record_reader({above.substr(1)}, separator_).next(header);
    if (!found || header.filled() != table_.width || count_numbers(header) > 0) return;
    take_names(header);
    --table_.comments_above;
  }

  line_cursor start_;
  std::span<const record> sample_;
  char separator_;
  const io::read_options& options_;
  layout table_;
  std::vector<std::size_t> numeric_;
};

}  // namespace

layout find_layout(line_cursor start, std::span<const record> sample, char separator,
                   const io::read_options& options, note_list& notes) {
  if (sample.empty() && options.skip_rows > 0) refuse("the table is empty after ", hint_kind::skip_rows);
  if (sample.empty()) refuse("the table is empty");
  return layout_finder(start, sample, separator, options).find(notes);
}

}  // namespace paraxis::detail
