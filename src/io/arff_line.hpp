#pragma once

#include <string>
#include <string_view>

#include "records.hpp"

namespace paraxis::detail {

/// A name or a value, without its quotes.
struct arff_word {
  std::string_view text;
  bool quoted = false;
};

/// Takes one line of ARFF apart. libcsv cannot: ARFF has two kinds of quote, backslashes and braces.
class arff_line {
 public:
  /// Moves to the next line that is neither blank nor a comment. False at the end of the text.
  bool read(line_cursor& cursor);

  [[nodiscard]] index_t number() const { return number_; }
  /// `line 3 ("@data")`, for a message.
  [[nodiscard]] std::string describe() const;

  /// Whether no more than a comment is left.
  [[nodiscard]] bool ended() const { return rest_.empty() || rest_.front() == '%'; }
  [[nodiscard]] bool at(char mark) const { return rest_.starts_with(mark); }
  [[nodiscard]] bool at_word() const { return !ended() && !at(',') && !at('{') && !at('}'); }

  /// Moves past the mark, if it is next.
  bool take(char mark);

  /// Empty unless `at_word`. Its text lasts until the next call.
  arff_word take_word();

  /// The unquoted words up to the next comma, brace or comment, as one. Empty if a quote comes first.
  [[nodiscard]] std::string_view phrase() const;
  std::string_view take_phrase();
  /// Whether a comma comes before the next closing brace.
  [[nodiscard]] bool has_comma_in_list() const { return rest_.find(',') < rest_.find('}'); }

  /// Whether a comment starts within these first characters of a line.
  static bool has_comment(std::string_view start);

 private:
  void skip_blanks();
  void take_quoted();

  std::string_view whole_;
  std::string_view rest_;
  index_t number_ = 0;
  std::string unquoted_;
};

}  // namespace paraxis::detail
