#pragma once

#include <string>
#include <vector>

#include "apply_results.hpp"
#include "loaded_model.hpp"
#include "matrix_file.hpp"

namespace cli {

/// Tables that a model is to be applied to.
struct table_files {
  std::vector<std::string> names;
  table_settings reading;  ///< For each of them.
  backend_settings backend;
};

/// The files of `--out` and `--distances`.
struct result_files {
  matrix_file out;
  matrix_file distances;

  [[nodiscard]] bool take_row_names() const { return out.takes_row_names() || distances.takes_row_names(); }

  /// Writes each of the model's results to the file that takes it.
  void write_in_pieces(const loaded_model& model, bool has_row_names, const row_producer& produce);
};

applied_rows apply_to_tables(const loaded_model& model, const table_files& files);

/// Writes `out` on the way, and keeps only the first results, as many as `--memory` has room for.
/// With `needs_all`, it refuses more.
applied_rows apply_in_pieces(const loaded_model& model, const table_files& files, result_files& out,
                             bool needs_all);

}  // namespace cli
