#include "row_changes.hpp"

#include <algorithm>

#include "console.hpp"

namespace cli {

index_t row_changes::removed_rows() const {
  index_t rows = 0;
  for (const removal& each : removals) rows += each.rows;
  return rows;
}

void row_changes::add(const row_changes& later) {
  for (std::size_t i = 0; i < later.removals.size(); ++i) {
    if (i < removals.size()) {
      removals[i].rows += later.removals[i].rows;
    } else {
      removals.push_back(later.removals[i]);
    }
  }
  filled_cells += later.filled_cells;
  made_up_rows += later.made_up_rows;
  made_up_names.insert(made_up_names.end(), later.made_up_names.begin(), later.made_up_names.end());
  made_up_names.resize(std::min(made_up_rows, most_names));
}

void row_changes::report(index_t rows_left, bool has_model) const {
  index_t rows = rows_left + removed_rows();
  for (const removal& each : removals) {
    rows -= each.rows;
    if (rows == 0) refuse(each.flag, " leaves no rows");
    if (each.rows > 0 && !each.reason.empty())
      print_finding(sentence("left out ", count_of(each.rows, "row"), ' ', each.reason));
  }
  if (made_up_rows > 0) {
    print_warning(
        sentence("made up ", count_of(made_up_rows, "whole row"), " of means: ", some_of(made_up_names),
                 made_up_rows > most_names ? sentence(" and ", made_up_rows - most_names, " more") : "",
                 "; leave out a heading or footnote with --drop-rows"));
  }
  if (filled_cells > 0) {
    print_finding(sentence("filled ", count_of(filled_cells, "missing cell"), " with the column's mean",
                           has_model ? " in the fit" : ""));
  }
}

}  // namespace cli
