#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "paraxis/io/table_reader.hpp"
#include "text_rows.hpp"
#include "text_window.hpp"

namespace paraxis::detail {

/// A delimited or ARFF file, as its first lines show it. All its parts judge the same lines, and so agree.
struct text_file {
  /// Without a survey, parts are cut where a row seems to start. If one does not, the part before it ends in
  /// an open quote.
  [[nodiscard]] byte_range part(index_t index, index_t parts) const;

  // These read everything before `offset`.
  [[nodiscard]] index_t lines_before(index_t offset) const;
  [[nodiscard]] row_place rows_before(index_t offset) const;

  std::shared_ptr<byte_input> input;
  io::read_options options;
  std::size_t piece_bytes;
  index_t body_start;
  index_t head_bytes;  ///< Of the rows in the parser's `head`.
  bool is_all_head;
  bool is_arff;
  row_parser parser;                  ///< Of its cursors, only the line numbers are valid.
  std::vector<index_t> row_starts{};  ///< After a survey: some, evenly spread.
  bool is_surveyed = false;
};

text_file open_text(const std::shared_ptr<byte_input>& input, const io::read_options& options,
                    const io::piece_options& pieces);

/// One pass over the rows in a range of a text file. Its pieces count lines from the range's start.
class text_pass {
 public:
  /// `lines_before` is called only for a message.
  text_pass(const text_file& file, byte_range range, std::function<index_t()> lines_before);

  /// At least one row, or nothing at the end.
  std::optional<table_data> next();

  [[nodiscard]] const row_census& census() const { return census_; }
  /// In the file, of the next row.
  [[nodiscard]] index_t position() const { return window_.position(); }
  /// Whether the range has turned out to end within a quoted cell, before the file does.
  [[nodiscard]] bool is_cut_in_a_cell() const { return is_cut_in_a_cell_; }

 private:
  text_rows parse(std::string_view text, index_t line);
  text_rows parse_or_locate_fault(std::string_view text);

  const text_file& file_;
  text_window window_;
  bool ends_file_;
  bool is_cut_in_a_cell_ = false;
  std::function<index_t()> lines_before_;
  index_t line_ = 1;
  row_census census_;
};

}  // namespace paraxis::detail
