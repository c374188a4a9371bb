#pragma once

#include <string_view>
#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/data/table_ref.hpp"
#include "paraxis/stats/scalers/model.hpp"
#include "paraxis/stats/scalers/options.hpp"

namespace paraxis::detail {

/// Of x's rows, and those of any `earlier` model. `x` may be sparse.
template <class T, class K, class Options>
scaler_model<T> fit_scaler(const context<K>& where, const table_ref& x, const Options& options,
                           const scaler_model<T>* earlier);

template <class T, class K>
void scale_rows(const context<K>& where, const table_ref& x, const std::vector<column_map>& maps,
                const row_output<T>& out, const progress_callback& progress, std::string_view name);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/stats/scalers/definitions.hpp"
#endif
