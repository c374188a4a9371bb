#pragma once

#include <string>
#include <vector>

#include "words.hpp"

namespace cli {

/// What the flags did to a table's rows. The pieces of one table add up.
struct row_changes {
  struct removal {
    std::string flag;
    std::string reason;  ///< Such as "with missing cells". Empty if the flag says it all.
    index_t rows = 0;
  };

  std::vector<removal> removals{};  ///< In the order of the flags, whether or not they removed any.
  index_t filled_cells = 0;
  index_t made_up_rows = 0;                  ///< All their cells were filled.
  std::vector<std::string> made_up_names{};  ///< Of the first few.

  static constexpr index_t most_names = 6;

  [[nodiscard]] index_t removed_rows() const;
  void add(const row_changes& later);

  /// Prints notes, and refuses a flag that left no rows.
  void report(index_t rows_left, bool has_model) const;
};

}  // namespace cli
