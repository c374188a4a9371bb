#pragma once

#include <vector>

#include "matrix_fit.hpp"

// The only code that instantiates the library's Householder reductions.
namespace cli {

/// A tridiagonal form's Q is `v`.
struct reduction_result : matrix_result {
  std::vector<double> diagonal;
  std::vector<double> off_diagonal;
};

// A check needs the factors to be asked for too.
reduction_result fit_bidiag(const dataset& data, bool with_factors, const backend_settings& backend,
                            bool with_check);
reduction_result fit_tridiag(const dataset& data, bool with_factors, const backend_settings& backend,
                             bool with_check);

}  // namespace cli
