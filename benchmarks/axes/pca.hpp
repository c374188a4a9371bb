#pragma once

#include <optional>

#include "axes/tables.hpp"
#include "outcome.hpp"

namespace paraxis::bench::axes_family {

struct pca_row {
  table_shape shape;
  index_t axes = 0;
  place where = place::cpu;
  std::optional<double> target_milliseconds{};  ///< In place of a ratio.
};

/// A default fit of the leading axes, and the peers'. Throws if one of our variances is off by 1e-6.
outcome measure_pca(shared_tables& tables, const pca_row& job, const schedule& plan);

}  // namespace paraxis::bench::axes_family
