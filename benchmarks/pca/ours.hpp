#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pca/rows.hpp"
#include "pca/table.hpp"

namespace paraxis::bench::pca_family {

struct our_run {
  double seconds = 0;
  std::optional<double> peak_bytes;
  double scores_error = 0;  ///< Of a transform, against the same model applied in double.
  double fit_seconds = 0;   ///< Beside partial fits.
  double device_bytes = 0;  ///< The most that a fit under a budget held.
  std::string method;
  std::vector<double> answer;  ///< For each axis, its variance and then its entries.
};

our_run run_ours(const row& job, const table& data);

}  // namespace paraxis::bench::pca_family
