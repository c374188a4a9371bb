#pragma once

#include <string>
#include <vector>

#include "json_result.hpp"
#include "matrix_fit.hpp"
#include "matrix_flags.hpp"

// How svd, eigh, bidiag, tridiag and lstsq print their results.
namespace cli {

struct titled_values {
  std::string title;
  std::vector<double> values;
};

/// Columns side by side, with rows named by `labels`. A long table shows only its two ends.
std::string value_table(const std::vector<std::string>& labels, const std::vector<titled_values>& columns);

/// "the 3 x 2 matrix".
std::string describe_matrix(const dataset& data);

/// Prints the warnings, then the command's `keys` or its `summary`, with what all results have in common.
void print_matrix_result(const matrix_settings& settings, const dataset& data, const matrix_result& result,
                         const json& keys, const std::string& summary);

}  // namespace cli
