#include "plain_rows.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "quick_number.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

constexpr std::size_t declined = std::string_view::npos;

/// Returns where the number ends, or null. It declines NaN, and what may be a rounded integer.
const char* parse_plain(const char* at, const char* end, double& value) {
  const char* stop = quick_number::parse(at, end, value);
  if (stop == nullptr) {
    const auto [rest, status] = std::from_chars(at, end, value);
    if (status != std::errc{} || std::isnan(value)) return nullptr;
    stop = rest;
  }
  return std::abs(value) >= 0x1p53 && std::all_of(at + 1, stop, is_digit) ? nullptr : stop;
}

}  // namespace

plain_row_splitter::plain_row_splitter(std::span<const table_column> columns, char separator,
                                       number_format format)
    : separator_(separator),
      has_decimal_commas_(format.decimal == ','),
      is_usable_(separator != format.decimal && std::string_view(",;\t| ").find(separator) != declined) {
  for (const table_column& column : columns)
    slots_.push_back(column.kind == io::column_kind::numeric ? column.slot : -1);
}

[[gnu::flatten]] bool plain_row_splitter::split(std::string_view line, double* slots) {
  if (!is_usable_ || line.starts_with('#') || line.size() > longest_line) return false;
  const char* digits = line.data();
  if (has_decimal_commas_) {
    with_points_.resize(line.size());
    std::ranges::transform(line, with_points_.begin(), [](char c) {
      return c == ',' || c == '.' ? static_cast<char>(c ^ ',' ^ '.') : c;
    });
    digits = with_points_.data();
  }

  others_.clear();
  const char* end = digits + line.size();
  std::size_t at = 0;
  for (std::size_t column = 0; column < slots_.size(); ++column) {
    if (separator_ == ' ') at = end_of_run(line, at);
    if (at > line.size() || (separator_ == ' ' && at == line.size())) return false;
    const char* stop = slots_[column] < 0 ? nullptr : parse_plain(digits + at, end, slots[slots_[column]]);
    if (stop != nullptr && (stop == end || separates(line[stop - digits]))) {
      at = stop - digits + 1;
      continue;
    }
    at = take_other(line, at, column);
    if (at == declined) return false;
  }
  return end_of_run(line, at) >= line.size() && others_.size() < slots_.size();
}

std::size_t plain_row_splitter::end_of_run(std::string_view line, std::size_t at) const {
  while (at < line.size() && separates(line[at])) ++at;
  return at;
}

/// Returns where the next cell starts.
std::size_t plain_row_splitter::take_other(std::string_view line, std::size_t at, std::size_t column) {
  const bool is_quoted = at < line.size() && line[at] == '"';
  const std::size_t first = is_quoted ? at + 1 : at;
  std::size_t last = first;
  while (last < line.size() && line[last] != '"' && line[last] != '\t' &&
         (is_quoted || line[last] != separator_))
    ++last;
  if (is_quoted && (last == line.size() || line[last] != '"')) return declined;
  const std::size_t end = is_quoted ? last + 1 : last;
  if (end < line.size() && !separates(line[end])) return declined;
  const std::string_view text = line.substr(first, last - first);
  others_.push_back({column, is_quoted ? without_padding(text) : trim(text)});
  return end + 1;
}

}  // namespace paraxis::detail
