#pragma once

#include <optional>
#include <paraxis/core/error.hpp>
#include <paraxis/core/warning.hpp>
#include <paraxis/io/table.hpp>
#include <string>
#include <vector>

#include "any_matrix.hpp"
#include "backend.hpp"
#include "selection.hpp"
#include "table_flags.hpp"

namespace cli {

/// What a command computes on, and the way back from the library's indices to the file's lines and names.
struct dataset {
  selection part;
  any_matrix values;  ///< Not scanned under `--missing refuse`: the library's first pass finds a NaN.
  std::optional<paraxis::io::shared_matrix<double>> weights;

  [[nodiscard]] dtype type() const { return is_single(values) ? dtype::f32 : dtype::f64; }

  /// `rows` are ascending. Means that stand in for missing cells are taken again.
  [[nodiscard]] dataset without_rows(const std::string& flag, const std::vector<index_t>& rows,
                                     missing_rule rule) const;

  [[noreturn]] void refuse_cell(const paraxis::non_finite_value& fault) const;
  [[noreturn]] void refuse_asymmetry(const paraxis::asymmetric_matrix& fault) const;
  [[nodiscard]] std::vector<std::string> describe(const std::vector<paraxis::warning>& warnings) const;
};

/// Reads the file, prints notes on what was assumed or left out, and applies the selecting flags.
dataset load_dataset(const table_settings& settings, const backend_settings& backend);

}  // namespace cli
