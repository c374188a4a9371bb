#include "matrix_market.hpp"

#include <limits>
#include <string>
#include <vector>

#include "matrix_market_header.hpp"
#include "pieces.hpp"
#include "quick_number.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

/// Counted from 0. An array's have only their value.
struct listed_entry {
  std::int32_t row = 0;
  std::int32_t col = 0;
  double value = 1;
};

/// Lines are counted only for a message, so a fault is known by its place in the text.
struct line_fault {
  const char* line;
  std::string reason;
};

/// The entries in some whole lines, up to the first fault.
class entry_list {
 public:
  void read(std::string_view text, const matrix_market_header& header) try {
    header_ = header;
    entries.reserve(std::min<std::size_t>(count_lines(text), header.entries));
    for (line_cursor cursor{text}; !cursor.rest.empty();) {
      line_ = cursor.rest.data();
      if (!take_plain_line(cursor.rest)) read_line(cursor.take());
    }
  } catch (const invalid_input& refusal) {
    fault = {line_, refusal.what()};
  }

  std::vector<listed_entry> entries;
  std::optional<line_fault> fault;
  const char* first_above = nullptr;  ///< The first line with an entry above the diagonal.
  const char* first_below = nullptr;
  bool has_rounded = false;

 private:
  /// The usual line: digits and a plain number, with spaces between. False leaves it to `read_line`.
  bool take_plain_line(std::string_view& text) {
    const char* at = text.data();
    const char* const end = at + text.size();
    const auto take_index = [&](std::int32_t& index, index_t count) {
      std::uint64_t number = 0;
      const bool is_valid = quick_number::take_few_digits(at, end, number) <= 10 &&
                            number - 1 < static_cast<std::uint64_t>(count) && at < end && *at <= ' ';
      index = static_cast<std::int32_t>(number - 1);
      while (at < end && *at == ' ') ++at;
      return is_valid;
    };
    listed_entry entry;
    if (!header_.is_array && !(take_index(entry.row, header_.rows) && take_index(entry.col, header_.cols)))
      return false;
    if (!header_.is_pattern) at = quick_number::parse(at, end, entry.value);
    if (at != nullptr && at < end && *at == '\r') ++at;
    if (at == nullptr || at == end || *at != '\n' || std::abs(entry.value) >= 0x1p53) return false;
    add(entry);
    text.remove_prefix(at + 1 - text.data());
    return true;
  }

  void read_line(std::string_view line) {
    std::string_view word = take_field(line);
    if (word.empty()) return;
    const auto take_word = [&] {
      if (word.empty()) refuse_form();
      return std::exchange(word, take_field(line));
    };
    listed_entry entry;
    if (!header_.is_array) {
      entry.row = parse_index(take_word(), header_.rows, "row");
      entry.col = parse_index(take_word(), header_.cols, "column");
    }
    if (!header_.is_pattern) entry.value = parse_value(take_word());
    if (!word.empty()) refuse_form();
    add(entry);
  }

  [[noreturn]] void refuse_form() const {
    if (header_.is_array) refuse("an array has one value on each line");
    refuse("by the banner, each line has a row",
           header_.is_pattern ? " and a column" : ", a column and a value");
  }

  static std::int32_t parse_index(std::string_view word, index_t count, std::string_view noun) {
    const std::optional<index_t> number = parse_whole_number(word);
    if (!number || *number < 1 || *number > count) {
      refuse(excerpt(word), " is not a ", noun, " from 1 to ", count,
             number == 0 ? "; Matrix Market counts from 1" : "");
    }
    return static_cast<std::int32_t>(*number - 1);
  }

  double parse_value(std::string_view word) {
    const std::optional<double> value = parse_number(word, {});
    if (!value && !is_missing(word)) refuse(excerpt(word), " is not a plain number in the range of f64");
    has_rounded = has_rounded || (value && is_rounded_integer(word, *value));
    return value.value_or(std::numeric_limits<double>::quiet_NaN());
  }

  void add(const listed_entry& entry) {
    entries.push_back(entry);
    if (header_.symmetry == matrix_symmetry::general || header_.is_array) return;
    if (entry.row < entry.col && first_above == nullptr) first_above = line_;
    if (entry.row > entry.col && first_below == nullptr) first_below = line_;
    if (entry.row == entry.col && header_.symmetry == matrix_symmetry::skew && entry.value != 0)
      refuse("a skew-symmetric matrix has zeros on its diagonal");
  }

  matrix_market_header header_;
  const char* line_ = nullptr;
};

/// The lines below the header, read on several threads and checked against it.
class matrix_market_body {
 public:
  matrix_market_body(const shared_bytes& text, line_cursor body, const matrix_market_header& header,
                     int threads)
      : body_(body), header_(header) {
    const text_pieces pieces(text, body.rest, threads);
    lists_.resize(pieces.count());
    with_host_memory(bytes_of<listed_entry>(std::min(header.entries, std::ssize(body.rest) / 2), 1), [&] {
      pieces.for_each([&](index_t piece) { lists_[piece].read(pieces[piece], header); });
    });
    check_lines();
    check_count();
  }

  [[nodiscard]] io::shared_matrix<double> dense() const {
    const index_t rows = header_.rows;
    std::vector<double> values = with_host_memory(bytes_of<double>(rows, header_.cols),
                                                  [&] { return std::vector<double>(rows * header_.cols); });
    const auto top_of = [&](index_t col) {
      if (header_.symmetry == matrix_symmetry::general) return index_t{0};
      return header_.symmetry == matrix_symmetry::skew ? col + 1 : col;
    };
    index_t col = 0;
    index_t row = top_of(col);
    for (const entry_list& list : lists_) {
      for (const listed_entry& entry : list.entries) {
        with_mirror(row, col, entry.value, [&](index_t i, index_t j, double x) { values[j * rows + i] = x; });
        if (++row == rows) row = top_of(++col);
      }
    }
    return share_matrix(std::move(values), rows, header_.cols, column_major);
  }

  [[nodiscard]] io::shared_sparse<double> sparse() const {
    require_sparse_shape(header_.rows, header_.cols, header_.entries);
    return share_sparse(compress_entries<double>(header_.rows, header_.cols, [&](auto use) {
      for (const entry_list& list : lists_) {
        for (const listed_entry& entry : list.entries) with_mirror(entry.row, entry.col, entry.value, use);
      }
    }));
  }

  [[nodiscard]] note_list notes() const {
    note_list notes;
    if (std::ranges::any_of(lists_, &entry_list::has_rounded)) notes.push_back(rounded_integers_note());
    if (!body_.rest.empty() && is_digit(body_.rest.back()))
      notes.push_back(compose("the last line has no ending; if the file was cut short, so was its number"));
    return notes;
  }

 private:
  template <class Use>
  void with_mirror(index_t row, index_t col, double value, Use use) const {
    use(row, col, value);
    if (header_.symmetry != matrix_symmetry::general && row != col)
      use(col, row, header_.symmetry == matrix_symmetry::skew ? 0 - value : value);
  }

  [[nodiscard]] std::string describe_line(const char* line) const {
    const std::size_t before = line - body_.rest.data();
    return concat("line ", body_.line - 1 + count_lines(body_.rest.substr(0, before)), " (",
                  excerpt(line_cursor{body_.rest.substr(before)}.take()), ')');
  }

  /// Mirroring a whole matrix that is called symmetric would double it.
  void check_lines() const {
    const char* above = nullptr;
    const char* below = nullptr;
    for (const entry_list& list : lists_) {
      if (list.fault) refuse(describe_line(list.fault->line), ": ", list.fault->reason);
      if (above == nullptr) above = list.first_above;
      if (below == nullptr) below = list.first_below;
    }
    if (above == nullptr || below == nullptr) return;
    refuse(describe_line(above), " is above the diagonal and ", describe_line(below),
           " below it, but a file with a symmetry lists one triangle; if it lists both, write general in "
           "its banner");
  }

  void check_count() const {
    index_t found = 0;
    for (const entry_list& list : lists_) found += std::ssize(list.entries);
    if (found == header_.entries) return;
    refuse("line ", header_.size_line, " calls for ", count_of(header_.entries, "line"),
           " of entries, but the file has ", found,
           found < header_.entries ? ": it is cut short, or that line is wrong" : "");
  }

  line_cursor body_;
  matrix_market_header header_;
  std::vector<entry_list> lists_;
};

}  // namespace

table_data read_matrix_market(const shared_bytes& text, line_cursor start, int threads) {
  const matrix_market_header header = read_matrix_market_header(start);
  const matrix_market_body body(text, start, header, threads);
  if (header.is_array) return {.values = body.dense(), .notes = body.notes()};
  return {.values = body.sparse(), .notes = body.notes()};
}

}  // namespace paraxis::detail
