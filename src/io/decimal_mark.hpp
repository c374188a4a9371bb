#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cell.hpp"
#include "paraxis/io/read.hpp"
#include "records.hpp"
#include "text.hpp"

namespace paraxis::detail {

/// What a table's cells show of its decimal mark. The sample decides if it can. Otherwise, between semicolons
/// or tabs, the first row further down that can be read only one way does.
class decimal_mark {
 public:
  /// It reads on to the end of the text that the sample lies in.
  decimal_mark(std::span<const record> sample, char separator, const io::read_options& options);

  /// For the text that follows, until the mark is settled. Its lines are counted from `lines_before`.
  void search(line_cursor rows, index_t lines_before = 0);
  /// Says that no text follows.
  void settle() { is_settled_ = true; }

  [[nodiscard]] bool is_settled() const { return is_settled_; }

  /// The mark in the first cell such as 1,234, which could be read either way.
  [[nodiscard]] std::optional<char> doubtful() const;

  /// Once it is settled, the table's format; it refuses one that cannot be told. Until then, a format that
  /// reads the cells so far.
  [[nodiscard]] number_format format(note_list& notes) const;

  [[noreturn]] void refuse_doubtful(char mark) const;

 private:
  struct doubtful_cell {
    char mark;
    std::string text;
    index_t line;
  };

  void add(const record& row, index_t lines_before = 0);
  [[nodiscard]] const doubtful_cell* first_doubtful(char mark) const;

  char separator_;
  std::optional<char> given_;
  index_t points_ = 0;
  index_t commas_ = 0;
  std::vector<doubtful_cell> doubtful_;  ///< The first with each mark.
  bool is_settled_ = true;
};

}  // namespace paraxis::detail
