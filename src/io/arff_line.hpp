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

 private:
  void skip_blanks();
  void take_quoted();

  std::string_view whole_;
  std::string_view rest_;
  index_t number_ = 0;
  std::string unquoted_;
};

}  // namespace paraxis::detail
