#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "model_step.hpp"
#include "table_flags.hpp"

// Writes results as they come, in the order of the rows on all ranks.
namespace cli {

enum class result_type { f32, f64, labels };

inline result_type numbers_of(dtype type) {
  return type == dtype::f32 ? result_type::f32 : result_type::f64;
}

struct result_format {
  result_type type;
  std::vector<std::string> headings;
  bool has_row_names;
  bool is_csv;
};

/// Takes some rows' results, and their names if the format has them.
using row_writer = std::function<void(const row_results&, const std::vector<std::string>&)>;
using row_producer = std::function<void(const row_writer&)>;

/// For the first rank, which adds the others' rows to its own. `check` throws if a write has failed.
void write_pieces(std::ostream& output, const result_format& format, const row_producer& produce,
                  const std::function<void()>& check);

/// For the others, whose rows wait in a temporary file until it is their turn.
void send_pieces(const result_format& format, const row_producer& produce);

}  // namespace cli
