#pragma once

#include "paraxis/backend/common/context.hpp"
#include "paraxis/data/table_ref.hpp"
#include "paraxis/primitives/correlation/options.hpp"

namespace paraxis::detail {

/// The options' weights are not read: the table has them.
template <class T, class K>
void write_pair_statistics(const context<K>& where, const table_ref& x, pair_statistic statistic,
                           const covariance_options& options, const matrix_ref<T>& to);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/correlation/definitions.hpp"
#endif
