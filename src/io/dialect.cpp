#include "dialect.hpp"

#include <algorithm>
#include <optional>

#include "formats.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

void append_sample(line_cursor start, char separator, std::vector<record>& sample) {
  constexpr std::size_t fewest_rows = 20;
  constexpr std::size_t most_rows = 1000;
  constexpr std::size_t enough_bytes = 200'000;
  record_reader reader(start, separator);
  for (record row; sample.size() < most_rows && reader.next(row);) {
    if (sample.size() >= fewest_rows && start.rest.size() - row.start.rest.size() > enough_bytes) break;
    sample.push_back(row);
  }
}

/// What a separator makes of the sample.
struct trial {
  char separator = ' ';
  index_t digits = 0;       ///< In cells that are numbers.
  bool splits = false;      ///< Most rows with numbers have several cells.
  bool has_header = false;  ///< Several names stand right above the first numbers.
};

index_t digits_in_numbers(const record& row) {
  index_t digits = 0;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::string_view cell = row.cells[i];
    if (resembles_number(cell)) digits += std::count_if(cell.begin(), cell.end(), is_digit);
  }
  return digits;
}

trial try_separator(line_cursor start, char separator) {
  std::vector<record> sample;
  try {
    append_sample(start, separator, sample);
  } catch (const beyond_limit&) {
    throw;
  } catch (const invalid_input&) {
    // Quotes look broken under the wrong separator. If they are, the real reading reports it.
  }
  trial result{separator};
  index_t split_minus_whole = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const index_t digits = digits_in_numbers(sample[i]);
    if (digits == 0) continue;
    if (result.digits == 0) result.has_header = i > 0 && sample[i - 1].filled() > 1;
    result.digits += digits;
    split_minus_whole += sample[i].cells.size() > 1 ? 1 : -1;
  }
  result.splits = split_minus_whole > 0;
  return result;
}

std::optional<char> take_separator_line(line_cursor& start) {
  line_cursor after = start;
  std::string_view line = after.take();
  if (line.size() == 7 && line.starts_with('"') && line.ends_with('"')) line = line.substr(1, 5);
  if (line.size() < 5 || !same_word(line.substr(0, 4), "sep=")) return std::nullopt;
  start = after;
  return line[4];
}

char guess_separator(line_cursor start, std::optional<char> decimal) {
  trial best;
  for (const char separator : {'\t', ';', '|', ','}) {
    const trial candidate = try_separator(start, separator);
    if (candidate.splits && candidate.digits > best.digits) best = candidate;
  }
  if (best.separator != ',' || best.has_header) return best.separator;

  // Without a header to tell, the commas may be decimal marks in columns set apart by spaces.
  const trial spaces = try_separator(start, ' ');
  if (decimal == ',' && spaces.digits >= best.digits) return ' ';
  if (spaces.digits > best.digits) {
    refuse("either commas or spaces could separate the cells from line ", start.line,
           " on; pass --separator , or --separator space");
  }
  return ',';
}

/// A cell that is one number with a decimal point and another with a decimal comma.
struct doubtful_cell {
  std::string text;
  index_t line;
};

struct decimal_evidence {
  index_t points = 0;
  index_t commas = 0;
  std::optional<doubtful_cell> doubtful_point;
  std::optional<doubtful_cell> doubtful_comma;

  void add(const record& row) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) add(row.cells[i], row.start.line);
  }

  /// Reads on from `start` until a cell settles the mark.
  void search(line_cursor start, char separator) {
    const auto has = [&](char mark) { return start.rest.find(mark) != std::string_view::npos; };
    if (!has('.') && !has(',')) return;
    record_reader reader(start, separator);
    for (record row; points + commas == 0 && reader.next(row);) add(row);
  }

  void add(std::string_view cell, index_t line) {
    const auto as_point = parse_number(cell, {'.', true});
    const auto as_comma = parse_number(cell, {',', true});
    if (as_point == as_comma) return;
    if (as_point && as_comma) {
      auto& first = cell.find(',') == std::string_view::npos ? doubtful_point : doubtful_comma;
      if (!first) first = {std::string(cell), line};
    } else {
      ++(as_point ? points : commas);
    }
  }
};

[[noreturn]] void refuse_doubtful(const doubtful_cell& cell, char mark, char other) {
  refuse("line ", cell.line, ": the mark in ", excerpt(cell.text),
         " could come before decimals (pass --decimal ", mark, ") or between thousands (pass --decimal ",
         other, ")");
}

/// Nothing if no number has a mark.
std::optional<number_format> judge_marks(const decimal_evidence& seen, char separator,
                                         std::vector<std::string>& notes) {
  if (seen.commas > seen.points) return number_format{','};
  if (seen.points > 0) return number_format{'.'};
  if (seen.doubtful_comma) refuse_doubtful(*seen.doubtful_comma, ',', '.');
  if (!seen.doubtful_point) return std::nullopt;
  // Semicolons come from countries that write a thousand as 1.000; tabs come from anywhere.
  if (separator == ';') refuse_doubtful(*seen.doubtful_point, '.', ',');
  if (separator == '\t') {
    notes.push_back(concat("read the point in ", excerpt(seen.doubtful_point->text),
                           " as a decimal mark; if it marks thousands, pass --decimal ,"));
  }
  return number_format{'.'};
}

}  // namespace

std::vector<record> read_sample(line_cursor start, char separator) {
  std::vector<record> sample;
  append_sample(start, separator, sample);
  return sample;
}

char find_separator(line_cursor& start, const io::read_options& options) {
  const std::optional<char> declared = take_separator_line(start);
  if (options.separator) return *options.separator;
  if (!declared) return guess_separator(start, options.decimal);
  check_separator(*declared, "the separator after sep=");
  return *declared;
}

std::optional<number_format> find_number_format(std::span<const record> rows, char separator,
                                                const io::read_options& options,
                                                std::vector<std::string>& notes) {
  if (options.decimal) return number_format{*options.decimal, true};
  decimal_evidence seen;
  for (const record& row : rows) seen.add(row);
  if (separator != ';' && separator != '\t')
    return judge_marks(seen, separator, notes).value_or(number_format());
  seen.search(rows.back().start, separator);
  return judge_marks(seen, separator, notes);
}

std::optional<number_format> find_number_format(line_cursor rows, char separator,
                                                std::vector<std::string>& notes) {
  decimal_evidence seen;
  seen.search(rows, separator);
  return judge_marks(seen, separator, notes);
}

}  // namespace paraxis::detail
