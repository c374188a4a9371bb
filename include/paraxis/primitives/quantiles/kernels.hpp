#pragma once

#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/primitives/quantiles/digit_search.hpp"
#include "paraxis/primitives/quantiles/rank_query.hpp"
#include "paraxis/primitives/reductions/kernels.hpp"

namespace paraxis::detail {

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/primitives/quantiles/kernels.inc"
}
namespace cuda {
#include "paraxis/primitives/quantiles/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K, class T>
concept order_kernels = column_kernels<K, T> &&
    requires(const K& k, matrix_ref<const T> x, rank_query query, stage pass,
             std::vector<digit_search> searches, std::vector<digit_count> counts) {
  order_statistics(k, x, query, pass);
  count_digits(k, x, query.places, searches, 0, counts);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/quantiles/cpu/count_digits.hpp"
#include "paraxis/primitives/quantiles/cpu/order_statistics.hpp"
#endif
