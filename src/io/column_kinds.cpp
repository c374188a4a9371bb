#include "column_kinds.hpp"

#include <set>
#include <utility>

#include "pieces.hpp"

namespace paraxis::detail {
namespace {

void add_spelling(std::vector<std::string>& spellings, std::string_view word) {
  if (spellings.size() < 3 && std::ranges::find(spellings, word) == spellings.end())
    spellings.emplace_back(word);
}

/// Such as 136A, and unlike ND, <5 or #DIV/0!.
bool is_code(std::string_view word) {
  return !word.starts_with('#') && std::ranges::any_of(word, is_digit) &&
         std::ranges::any_of(word, [](char c) { return to_lower(c) >= 'a'; });
}

bool holds_capital_codes(const layout& table, std::size_t column) {
  std::vector<std::string> codes;
  for (const record& row : table.rows) {
    const std::string_view cell = table.fits(row) ? trim(row.cells[column]) : "";
    if (is_missing(cell)) continue;
    if (cell.size() < 2 || cell.size() > 5 || !std::ranges::all_of(cell, is_capital)) return false;
    add_spelling(codes, cell);
  }
  return codes.size() > 2 ||
         (!codes.empty() && codes.front().size() + codes.back().size() == 4);  // Not YES and NO.
}

void look_at_cells(const layout& table, std::size_t column, column_traits& traits) {
  constexpr std::size_t most_levels = 30;
  std::vector<std::string_view> numbers;
  numbers.reserve(most_levels + 1);
  std::size_t count = 0;
  std::size_t padded_to = 0;
  std::size_t shortest = std::string::npos;
  bool has_fractions = false;
  for (const record& row : table.rows) {
    const std::string_view cell = table.fits(row) ? trim(row.cells[column]) : "";
    if (std::ranges::none_of(cell, is_digit) || is_missing(cell)) continue;
    ++count;
    if (numbers.size() <= most_levels && std::ranges::find(numbers, cell) == numbers.end())
      numbers.push_back(cell);
    if (all_digits(cell)) {
      shortest = std::min(shortest, cell.size());
      if (cell.size() > 1 && cell.front() == '0') padded_to = cell.size();
    }
    has_fractions =
        has_fractions || (cell.find_first_of(".,") != std::string_view::npos && parse_any_number(cell));
    if (has_fractions && numbers.size() == count && count >= 8) break;  // Plainly measurements.
  }
  traits.is_padded = padded_to > 0 && shortest >= padded_to && !has_fractions;
  traits.is_measured = has_fractions && padded_to == 0;
  traits.varies = numbers.size() > most_levels || 2 * numbers.size() > count;
  traits.has_capital_codes = holds_capital_codes(table, column);
}

}  // namespace

void tally::add(std::string_view cell) {
  cell = trim(cell);
  if (is_missing(cell)) {
    ++missing;
    return;
  }
  const char first = to_lower(cell.front());
  const bool is_surely_word = first >= 'a' && first <= 'z' && !same_word(cell.substr(0, 3), "inf");
  if (!is_surely_word && parse_any_number(cell)) return;
  if (!is_surely_word && (resembles_number(cell) || holds_several_numbers(cell))) {
    ++amounts;
  } else {
    ++words;
    add_spelling(spellings, cell);
  }
}

void tally::add(const tally& later) {
  missing += later.missing;
  words += later.words;
  amounts += later.amounts;
  has_rounded = has_rounded || later.has_rounded;
  for (const std::string& word : later.spellings) add_spelling(spellings, word);
}

/// A column that is numeric in spite of its words is refused where it is used, by its first word.
io::column_kind column_traits::kind(const tally& seen, index_t rows) const {
  using io::column_kind;
  const index_t filled = rows - seen.missing;
  const index_t words = seen.words + (varies || is_wanted ? 0 : seen.amounts);
  if (filled == 0) return column_kind::empty;
  if (is_wanted && 2 * words <= filled) return column_kind::numeric;
  if (names_rows) return column_kind::row_names;
  const bool repeats_header = seen.spellings.size() == 1 && seen.spellings.front() == name;
  const bool has_marks =
      varies && (seen.spellings.size() <= 2 || is_measured) && std::ranges::none_of(seen.spellings, is_code);
  const bool are_strays = words <= 2 || 1000 * words < filled || has_marks || repeats_header;
  return are_strays && 2 * words <= filled && !is_identifier && !is_padded ? column_kind::numeric
                                                                           : column_kind::category;
}

index_t find_row_names(const std::vector<std::string>& names, index_t width,
                       const io::read_options& options) {
  if (!options.row_names) return -1;
  const std::string& item = *options.row_names;
  if (const auto named = std::ranges::find(names, trim(item), trim); named != names.end())
    return named - names.begin();
  const double number = all_digits(item) ? parse_number(item, {}).value_or(0) : 0;
  if (number < 1 || number > static_cast<double>(width))
    refuse(hint_kind::row_names, ": the table has no column ", excerpt(item));
  return static_cast<index_t>(number) - 1;
}

std::vector<column_traits> find_traits(const layout& table, const io::read_options& options) {
  const auto width = static_cast<index_t>(table.width);
  std::vector<column_traits> columns(width);
  share_tasks(ceil_div(width, 256), options.threads, [&](index_t task) {
    for (index_t i = 256 * task; i < std::min(256 * task + 256, width); ++i)
      look_at_cells(table, i, columns[i]);
  });
  // If every column is padded, that is just how the numbers are written.
  const bool is_all_padded = std::ranges::all_of(columns, &column_traits::is_padded);
  std::set<std::string> wanted;
  for (const std::string& item : options.numeric) wanted.insert(in_lower_case(trim(item)));
  const bool has_numerals = std::ranges::any_of(table.names, all_digits);
  const index_t named = find_row_names(table.names, width, options);
  bool leads = !table.names.empty();
  bool has_row_names = named >= 0;
  for (index_t i = 0; i < width; ++i) {
    column_traits& column = columns[i];
    if (!table.names.empty()) column.name = table.names[i];
    const std::string& name = column.name;
    leads = leads && (name.empty() || is_index_name(name) || name.starts_with("Unnamed: "));
    column.is_identifier = (leads && i + 1 < width) || (is_index_name(name) && width > 1);
    column.names_rows = i == named || (column.is_identifier && !std::exchange(has_row_names, true));
    column.is_padded = column.is_padded && !is_all_padded;
    const bool is_listed = wanted.contains(in_lower_case(trim(name))) ||
                           (!has_numerals && wanted.contains(std::to_string(i + 1)));
    column.is_wanted = i != named && (options.transpose ? i > 0 && !leads : is_listed);
  }
  return columns;
}

}  // namespace paraxis::detail
