#pragma once

#include <optional>
#include <string>
#include <vector>

#include "any_matrix.hpp"
#include "output_file.hpp"
#include "piece_writer.hpp"

namespace cli {

/// The .csv or .npy file that a flag such as `--scores` names. If the flag was not given, it does nothing.
class matrix_file {
 public:
  /// Refuses, before any work is done, a path that cannot be written.
  matrix_file(std::string flag, const std::optional<std::string>& path);

  [[nodiscard]] bool is_wanted() const { return file_.has_value(); }
  [[nodiscard]] bool takes_row_names() const { return is_csv_; }

  /// Refuses CSV for what comes of a complex input.
  void require_format_for(const any_matrix& input) const;

  /// In CSV, the columns are named by `prefix` and a number. `row_names` may be empty.
  void write(const std::optional<any_matrix>& values, const std::string& prefix,
             const std::vector<std::string>& row_names);
  void write(const any_matrix& values, const std::vector<std::string>& column_names,
             const std::vector<std::string>& row_names);
  /// One column, which CSV heads with `name`.
  void write_integers(const std::vector<int>& values, const std::string& name,
                      const std::vector<std::string>& row_names);
  /// All ranks call it. `produce` runs even if the file is not wanted.
  void write_in_pieces(result_type type, const std::vector<std::string>& column_names, bool has_row_names,
                       const row_producer& produce);
  void commit();

 private:
  std::string flag_;
  bool is_csv_ = false;
  std::optional<output_file> file_;
};

}  // namespace cli
