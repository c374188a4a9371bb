#include "dialect.hpp"

#include <algorithm>
#include <optional>

#include "cell.hpp"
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
  index_t digits = 0;          ///< In cells that are numbers.
  index_t splits = 0;          ///< How many more of the rows with numbers have several cells than have one.
  bool has_header = false;     ///< Several names stand right above the first numbers.
  std::string_view covered{};  ///< The text above the sample's last row, unless its quotes look broken.
};

trial try_separator(line_cursor start, char separator) {
  std::vector<record> sample;
  trial result{separator};
  try {
    append_sample(start, separator, sample);
    if (!sample.empty())
      result.covered = start.rest.substr(0, start.rest.size() - sample.back().start.rest.size());
  } catch (const beyond_limit&) {
    throw;
  } catch (const invalid_input&) {
    // Quotes look broken under the wrong separator. If they are, the real reading reports it.
  }
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const string_list& cells = sample[i].cells;
    index_t digits = 0;
    for (std::size_t k = 0; k < cells.size(); ++k)
      digits += resembles_number(cells[k]) ? std::ranges::count_if(cells[k], is_digit) : 0;
    if (digits == 0) continue;
    if (result.digits == 0) result.has_header = i > 0 && sample[i - 1].filled() > 1;
    result.digits += digits;
    result.splits += cells.size() > 1 ? 1 : -1;
  }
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

/// Whether the next lines are each one number, and some have spaces between thousands.
bool has_spaced_numbers(line_cursor rows) {
  bool has_spaces = false;
  for (const index_t end = rows.line + 1000; !rows.rest.empty() && rows.line < end;) {
    const std::string_view line = trim(rows.take());
    if (!is_missing(line) && (line.size() > 40 || !parse_any_number(line))) return false;
    has_spaces = has_spaces || line.find(' ') != std::string_view::npos;
  }
  return has_spaces;
}

char guess_separator(line_cursor start, std::optional<char> decimal) {
  line_cursor below = start;
  if (const std::string_view first = trim(below.take()); has_spaced_numbers(below)) {
    if (first.find_first_of(" \t,") == std::string_view::npos) return ';';
    if (decimal == ',') {
      refuse("the spaces from line ", below.line, " on could part thousands (pass ",
             hint{hint_kind::separator, ';'}, ") or cells (pass ", hint{hint_kind::separator, ' '}, ")");
    }
  }
  const trial commas = try_separator(start, ',');
  trial best;
  for (const char separator : {'\t', ';', '|', ','}) {
    // Where commas split most rows, a character that none of them has cannot.
    if (commas.splits > 1 && !commas.covered.empty() &&
        commas.covered.find(separator) == std::string_view::npos)
      continue;
    const trial candidate = separator == ',' ? commas : try_separator(start, separator);
    if (candidate.splits > 0 && candidate.digits > best.digits) best = candidate;
  }
  if (best.separator != ',' || best.has_header) return best.separator;

  // Without a header to tell, the commas may be decimal marks in columns set apart by spaces.
  const trial spaces = try_separator(start, ' ');
  if (decimal == ',' && spaces.digits >= best.digits) return ' ';
  if (spaces.digits > best.digits) {
    refuse("either commas or spaces could separate the cells from line ", start.line, " on; pass ",
           hint{hint_kind::separator, ','}, " or ", hint{hint_kind::separator, ' '});
  }
  return ',';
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
  check_separator(*declared, compose("the separator after sep="));
  return *declared;
}

}  // namespace paraxis::detail
