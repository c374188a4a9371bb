#include "text_rows.hpp"

namespace paraxis::detail {

void row_census::append(const row_census& later) {
  tallies.resize(later.tallies.size());
  for (std::size_t i = 0; i < tallies.size(); ++i) tallies[i].add(later.tallies[i]);
  if (later.rows > 0) empty_rows_within = empty_rows + later.empty_rows_within;
  rows += later.rows;
  comments += later.comments;
  empty_rows += later.empty_rows;
}

void row_census::add_notes(const std::vector<table_column>& columns, note_list& notes,
                           bool is_whole_file) const {
  const auto note_skipped = [&](index_t count, std::string_view noun, std::string_view rest) {
    if (count > 0)
      notes.push_back(compose("skipped ", is_whole_file ? count_of(count, noun) : concat(noun, 's'), rest));
  };
  note_skipped(comments, "comment line", " starting with #");
  note_skipped(empty_rows_within, "empty row", " within the table; row numbers still count such rows");
  const auto note_columns = [&](auto is_concerned, const auto&... words) {
    std::vector<index_t> found;
    for (index_t i = 0; i < std::ssize(tallies); ++i) {
      if (is_concerned(columns[i], tallies[i])) found.push_back(i);
    }
    if (found.empty()) return;
    notes.push_back(compose(describe_column(columns[found[0]].name, found[0]),
                            found.size() > 1 ? concat(" and ", found.size() - 1, " more") : "", ": ",
                            words...));
  };
  note_columns([](const table_column& /*column*/, const tally& seen) { return seen.has_rounded; },
               "integers beyond 2^53 were rounded to about 16 digits");
  note_columns(
      [&](const table_column& column, const tally& seen) {
        return column.is_text() && !column.is_index && seen.missing < rows &&
               2 * (seen.words + seen.amounts) <= rows - seen.missing;
      },
      "read as codes, not as numbers, unless named in ", hint_kind::numeric);
}

}  // namespace paraxis::detail
