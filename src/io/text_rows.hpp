#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "bytes.hpp"
#include "column_kinds.hpp"
#include "records.hpp"
#include "table_data.hpp"

// What the parsers of delimited text and ARFF make of a stretch of text.
namespace paraxis::detail {

/// What consecutive lines held.
struct row_census {
  index_t rows = 0;
  std::vector<tally> tallies{};
  index_t comments = 0;
  index_t empty_rows = 0;
  index_t empty_rows_within = 0;  ///< Those before the last row of data.

  void append(const row_census& later);
  /// Of what was skipped, rounded or taken for text. A part of a file gives no counts, which would pass for
  /// the file's.
  void add_notes(const std::vector<table_column>& columns, note_list& notes, bool is_whole_file = true) const;
};

struct text_rows {
  table_data data;
  row_census census;
  line_cursor end;  ///< Where the parser stopped.
};

/// Reads the rest of a file as its top has shown it to be written.
struct row_parser {
  line_cursor body;  ///< Where the rows start.
  index_t comments_above = 0;
  index_t empty_rows_above = 0;
  std::vector<column_traits> traits;
  bool refuses_totals = false;
  /// Takes successive whole lines, and the first one's number.
  std::function<text_rows(const shared_bytes&, index_t)> parse;
  /// A guess, for cutting a file into parts.
  std::function<bool(line_cursor)> starts_row;
  /// If set, it takes the number of rows in the file, and may refuse it.
  std::function<void(index_t)> check_size{};
  /// If set, it ends a stream. It may add notes, or refuse what the rows have left in doubt.
  std::function<void(note_list&)> finish{};
  text_rows head;
};

}  // namespace paraxis::detail
