#pragma once

#include <csv.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "paraxis/core/index.hpp"
#include "text.hpp"

namespace paraxis::detail {

/// A place in a text whose lines end in LF, CRLF or CR.
struct line_cursor {
  std::string_view rest;
  index_t line = 1;  ///< The number of the line that `rest` starts with.

  /// Moves past one line, and returns it without its ending.
  std::string_view take();
};

/// The number of the line on which the text ends.
index_t count_lines(std::string_view text);

/// One row of cells, without their quotes and any spaces outside those. It spans lines where quotes hold line
/// breaks.
struct record {
  line_cursor start;
  string_list cells;

  /// The number of cells up to the last one that is not empty.
  [[nodiscard]] std::size_t filled() const;
};

/// `line 2 ("a,b")`, for a message.
inline std::string line_and_text(const record& row) {
  return concat("line ", row.start.line, " (", excerpt(line_cursor(row.start).take()), ')');
}

/// The text ends inside a quoted cell, perhaps only because it was cut there.
class open_quote : public invalid_input {
 public:
  open_quote(const std::string& message, std::size_t row_bytes)
      : invalid_input(message), row_bytes_(row_bytes) {}

  /// From the start of that row to the end of the text.
  [[nodiscard]] std::size_t row_bytes() const { return row_bytes_; }

 private:
  std::size_t row_bytes_;
};

/// Splits text into records, passing over empty rows and lines that start with "# ".
class record_reader {
 public:
  record_reader(line_cursor start, char separator);
  ~record_reader() { csv_free(&parser_); }
  record_reader(const record_reader&) = delete;
  record_reader& operator=(const record_reader&) = delete;

  /// False at the end of the text.
  bool next(record& row);

  [[nodiscard]] const line_cursor& position() const { return cursor_; }
  void move_to(line_cursor later) { cursor_ = later; }

  [[nodiscard]] index_t comments_skipped() const { return comments_skipped_; }
  [[nodiscard]] index_t empty_rows_skipped() const { return empty_rows_skipped_; }

 private:
  void split(std::string_view line, record& row);
  bool feed(std::string_view characters);

  line_cursor cursor_;
  char separator_;
  csv_parser parser_{};
  string_list* cells_ = nullptr;
  bool row_ended_ = false;
  std::string without_tabs_;
  index_t comments_skipped_ = 0;
  index_t empty_rows_skipped_ = 0;
};

bool is_comment(std::string_view line);

}  // namespace paraxis::detail
