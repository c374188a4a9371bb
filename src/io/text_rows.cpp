#include "text_rows.hpp"

namespace paraxis::detail {

using io::column_kind;

void tally::add(std::string_view cell) {
  if (is_missing(cell)) {
    ++missing;
    return;
  }
  const char first = to_lower(cell.front());
  const bool is_surely_word = first >= 'a' && first <= 'z' && !same_word(cell.substr(0, 3), "inf");
  if (is_surely_word || !(resembles_number(cell) || holds_several_numbers(cell))) ++words;
}

column_kind tally::kind(index_t rows) const {
  if (missing == rows) return column_kind::empty;
  return rows - missing >= 2 * words ? column_kind::numeric : column_kind::category;
}

void row_census::append(const row_census& later) {
  tallies.resize(later.tallies.size());
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    tallies[i].words += later.tallies[i].words;
    tallies[i].missing += later.tallies[i].missing;
  }
  if (later.rows > 0) empty_rows_within = empty_rows + later.empty_rows_within;
  rows += later.rows;
  comments += later.comments;
  empty_rows += later.empty_rows;
}

void row_census::note_skipped(note_list& notes) const {
  if (comments > 0)
    notes.push_back(compose("skipped ", count_of(comments, "comment line"), " starting with #"));
  if (empty_rows_within > 0) {
    notes.push_back(compose("skipped ", count_of(empty_rows_within, "empty row"),
                            " within the table; row numbers and results leave such rows out"));
  }
}

}  // namespace paraxis::detail
