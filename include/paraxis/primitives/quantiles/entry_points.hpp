#pragma once

#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/data/table_ref.hpp"

namespace paraxis::detail {

/// On the host, with a row for each probability.
template <class T, class K>
stored_matrix<double> table_quantiles(const context<K>& where, const table_ref& table,
                                      const std::vector<double>& probabilities,
                                      const progress_callback& progress);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/quantiles/definitions.hpp"
#endif
