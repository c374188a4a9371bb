#pragma once

#include <string>
#include <vector>

#include "json_result.hpp"
#include "model_step.hpp"

namespace cli {

/// What a model gave for some rows.
struct applied_rows {
  row_results results;
  index_t count = 0;
  std::vector<std::string> labels;  ///< Empty if the rows go by their numbers.
  double seconds = 0;
  bool is_complete = true;  ///< Otherwise, the results and labels are of the first rows alone.
};

inline constexpr index_t most_rows_shown = 20;

/// One piece after the other. If any has labels, the rows of the rest get their numbers within their piece.
applied_rows joined(const std::vector<applied_rows>& pieces);

/// An entry for each row: a list of numbers, or with `is_one_each` just the number.
json result_list(const row_results& results, bool is_one_each);

/// The first few rows.
std::string result_table(const applied_rows& applied, const std::vector<std::string>& headings);

}  // namespace cli
