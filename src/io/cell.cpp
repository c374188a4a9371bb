#include "cell.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <system_error>

#include "quick_number.hpp"
#include "text.hpp"

namespace paraxis::detail {
namespace {

using namespace std::string_view_literals;
using affixes = std::initializer_list<std::string_view>;

constexpr auto no_break_space = "\u00A0"sv;
constexpr auto narrow_space = "\u202F"sv;
constexpr auto minus_sign = "\u2212"sv;

bool strip_prefix(std::string_view& text, affixes prefixes) {
  const auto* found =
      std::find_if(prefixes.begin(), prefixes.end(), [&](auto p) { return text.starts_with(p); });
  if (found != prefixes.end()) text.remove_prefix(found->size());
  return found != prefixes.end();
}

bool strip_suffix(std::string_view& text, affixes suffixes) {
  const auto* found =
      std::find_if(suffixes.begin(), suffixes.end(), [&](auto s) { return text.ends_with(s); });
  if (found != suffixes.end()) text.remove_suffix(found->size());
  return found != suffixes.end();
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::errc parse_whole(std::string_view text, double& value) {
  const char* end = text.data() + text.size();
  if (!text.empty() && quick_number::parse(text.data(), end, value) == end) return {};
  const auto [stop, status] = std::from_chars(text.data(), end, value);
  return stop == end ? status : std::errc::invalid_argument;
}

/// Respells the cell for std::from_chars, or returns nothing where it breaks the format.
std::string respell(std::string_view cell, number_format format) {
  std::string plain;
  if (strip_prefix(cell, {"-", minus_sign})) {
    plain = "-";
  } else if (strip_prefix(cell, {"+"}) && cell.starts_with('-')) {
    return {};
  }
  if (cell.starts_with("1.#INF")) return plain + "inf";  // As Microsoft's C library prints it.
  const std::string_view leading = take_digits(cell);
  plain += leading;
  if (format.grouped && !leading.empty() && leading.size() <= 3 && leading.front() != '0') {
    while (strip_prefix(cell,
                        {format.decimal == '.' ? "," : ".", " ", "'", "’", no_break_space, narrow_space})) {
      const std::string_view group = take_digits(cell);
      if (group.size() != 3) return {};
      plain += group;
    }
  }
  const bool has_mark = cell.starts_with(format.decimal);
  if (has_mark) {
    cell.remove_prefix(1);
    plain += '.';
    plain += take_digits(cell);
  }
  if (cell.starts_with('.')) return {};
  // Fortran's exponent. Without a mark or a sign, 3D2 is a code.
  if ((has_mark || cell.find_first_of("+-") == 1) && strip_prefix(cell, {"D", "d"})) plain += 'e';
  return plain += cell;
}

/// Out of line, so that `trim` is small enough to be inlined where every cell passes.
[[gnu::noinline]] std::string_view strip_padding(std::string_view cell) {
  const affixes padding{" ", "\t", "\0"sv, "\x1A", no_break_space};
  while (strip_prefix(cell, padding) || strip_suffix(cell, padding)) {
  }
  return cell;
}

bool is_out_of_range(std::string_view cell) {
  double value = 0;
  return parse_whole(cell, value) == std::errc::result_out_of_range;
}

bool is_unit(std::string_view text) {
  constexpr std::array units{"%",  "‰", "$",  "€",  "£",  "¥",   "usd", "eur", "gbp", "°",  "°c", "°f",
                             "mg", "g", "kg", "lb", "µm", "nm",  "mm",  "cm",  "m",   "km", "ms", "s",
                             "ml", "l", "hz", "v",  "w",  "kwh", "mb",  "gb",  "ppm", "-"};
  return is_one_of(text, units);
}

}  // namespace

std::string_view trim(std::string_view cell) {
  const auto is_visible = [](unsigned char byte) { return byte > ' ' && byte < 0x80; };
  if (cell.empty() || (is_visible(cell.front()) && is_visible(cell.back()))) return cell;
  return strip_padding(cell);
}

std::optional<double> parse_number(std::string_view cell, number_format format) {
  cell = trim(cell);
  double value = 0;
  const bool parsed = (format.decimal == '.' && parse_whole(cell, value) == std::errc{}) ||
                      parse_whole(respell(cell, format), value) == std::errc{};
  if (!parsed || std::isnan(value)) return std::nullopt;
  return value;
}

std::optional<double> parse_any_number(std::string_view cell) {
  const auto with_point = parse_number(cell, {'.', true});
  return with_point ? with_point : parse_number(cell, {',', true});
}

std::string_view without_padding(std::string_view cell) {
  const std::string_view bare = trim(cell);
  return !bare.empty() && (cell.starts_with(' ') || cell.ends_with(' ')) ? cell : bare;
}

bool is_missing(std::string_view cell) {
  static constexpr auto brief = std::to_array<std::string_view>(
      {"", "na", "n/a", "#n/a", "#na", "<na>", "nan", "-nan", "+nan", "null", "none", "?", ".", "-"});
  static constexpr auto of_microsoft =
      std::to_array<std::string_view>({"1.#ind", "1.#qnan", "1.#snan", "nan(ind)", "nan(snan)", "#n/a n/a"});
  cell = trim(cell);
  if (cell.size() <= 4) return is_one_of(cell, brief);
  if (cell.starts_with('-')) cell.remove_prefix(1);
  if (cell[2] != '#' && to_lower(cell[2]) != 'n' && cell[2] != '/') return false;
  return is_one_of(cell.substr(0, cell.find_last_not_of('0') + 1), of_microsoft);  // printf adds zeros.
}

bool is_rounded_integer(std::string_view cell, double value) {
  cell = trim(cell);
  strip_prefix(cell, {"-", "+"});
  if (std::abs(value) < 0x1p53 || !all_digits(cell)) return false;
  std::array<char, 320> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), std::abs(value), std::chars_format::fixed, 0).ptr;
  return !cell.ends_with({digits.data(), end});
}

bool is_missing_label(std::string_view cell) {
  return is_missing(cell) && cell != "-" && cell != "Na" && !same_word(cell, "none");
}

bool resembles_number(std::string_view cell) {
  cell = trim(cell);
  if (double value = 0;
      !cell.empty() && is_digit(cell.back()) && parse_whole(cell, value) != std::errc::invalid_argument)
    return true;
  if (cell.starts_with('(') && cell.ends_with(')')) cell = cell.substr(1, cell.size() - 2);
  while (strip_prefix(cell, {"-", "$", "€", "£", "¥", " ", no_break_space})) {
  }
  const std::size_t length = cell.find_last_of("0123456789") + 1;
  const std::string_view unit = trim(cell.substr(length));
  return (unit.empty() || is_unit(unit)) && parse_any_number(cell.substr(0, length));
}

bool holds_several_numbers(std::string_view cell) {
  std::size_t count = 0;
  for (; !cell.empty(); ++count) {
    const std::string_view word = cell.substr(0, cell.find_first_of(" \t"));
    if (!parse_any_number(word)) return false;
    cell = trim(cell.substr(word.size()));
  }
  return count > 1;
}

io::message explain_bad_plain_number(std::string_view cell) {
  if (is_out_of_range(cell)) return compose("is beyond the range of f64");
  return compose("is not a ", resembles_number(cell) ? "plain " : "",
                 "number; correct it, or leave it out with ", hint_kind::drop_columns, " or ",
                 hint_kind::drop_rows);
}

io::message explain_bad_number(std::string_view cell, number_format format) {
  if (parse_number(cell, {format.decimal, true})) {
    return compose("may have a mark between thousands; if so, pass ",
                   hint{hint_kind::decimal, format.decimal});
  }
  if (parse_any_number(cell)) {
    return compose("does not fit the decimal mark '", format.decimal, "'; correct it, or set the mark with ",
                   hint_kind::decimal);
  }
  if (holds_several_numbers(cell)) {
    return compose("holds several numbers; pass ", hint{hint_kind::separator, ' '},
                   ", or leave the column out with ", hint_kind::drop_columns);
  }
  return explain_bad_plain_number(cell);
}

}  // namespace paraxis::detail
