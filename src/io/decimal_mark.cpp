#include "decimal_mark.hpp"

#include <algorithm>

namespace paraxis::detail {

decimal_mark::decimal_mark(std::span<const record> sample, char separator, const io::read_options& options)
    : separator_(separator), given_(options.decimal) {
  if (given_) return;
  for (const record& row : sample) add(row);
  is_settled_ = points_ + commas_ > 0 || (separator != ';' && separator != '\t');
  search(sample.back().start);
}

void decimal_mark::search(line_cursor rows, index_t lines_before) {
  if (is_settled_) return;
  const auto has = [&](char mark) { return rows.rest.find(mark) != std::string_view::npos; };
  // Text that ends within quotes has to be parsed, so that its reader learns of that.
  if (!has('.') && !has(',') && (!has('"') || std::ranges::count(rows.rest, '"') % 2 == 0)) return;
  record_reader reader(rows, separator_);
  for (record row; !is_settled_ && reader.next(row); is_settled_ = points_ + commas_ > 0)
    add(row, lines_before);
}

void decimal_mark::add(const record& row, index_t lines_before) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::string_view cell = row.cells[i];
    if (cell.find_first_of(".,") == std::string_view::npos) continue;
    const auto as_point = parse_number(cell, {'.', true});
    const auto as_comma = parse_number(cell, {',', true});
    if (as_point == as_comma) continue;
    if (!as_point || !as_comma) {
      ++(as_point ? points_ : commas_);
    } else if (const char mark = cell.find(',') == std::string_view::npos ? '.' : ',';
               first_doubtful(mark) == nullptr) {
      doubtful_.push_back({mark, std::string(cell), lines_before + row.start.line});
    }
  }
}

const decimal_mark::doubtful_cell* decimal_mark::first_doubtful(char mark) const {
  const auto found = std::ranges::find(doubtful_, mark, &doubtful_cell::mark);
  return found != doubtful_.end() ? &*found : nullptr;
}

std::optional<char> decimal_mark::doubtful() const {
  return doubtful_.empty() ? std::nullopt : std::optional(doubtful_.front().mark);
}

number_format decimal_mark::format(note_list& notes) const {
  if (given_) return {*given_, true};
  if (!is_settled_) return {doubtful().value_or('.')};
  if (points_ + commas_ > 0 || doubtful_.empty()) return {commas_ > points_ ? ',' : '.'};
  if (first_doubtful(',') != nullptr) refuse_doubtful(',');
  // Semicolons come from countries that write a thousand as 1.000; tabs come from anywhere.
  if (separator_ == ';') refuse_doubtful('.');
  if (separator_ == '\t') {
    notes.push_back(compose("read the point in ", excerpt(doubtful_.front().text),
                            " as a decimal mark; if it marks thousands, pass ",
                            hint{hint_kind::decimal, ','}));
  }
  return {'.'};
}

void decimal_mark::refuse_doubtful(char mark) const {
  const doubtful_cell& cell = *first_doubtful(mark);
  refuse("line ", cell.line, ": the mark in ", excerpt(cell.text), " could come before decimals (pass ",
         hint{hint_kind::decimal, mark}, ") or between thousands (pass ",
         hint{hint_kind::decimal, mark == '.' ? ',' : '.'}, ")");
}

}  // namespace paraxis::detail
