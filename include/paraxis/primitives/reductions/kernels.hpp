#pragma once

#include <optional>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/data/mapped_table.hpp"

namespace paraxis::detail {

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/primitives/reductions/kernels.inc"
}
namespace cuda {
#include "paraxis/primitives/reductions/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K, class T>
concept column_kernels = any_executor<K> &&
    requires(const K& k, mapped_table<T> table, matrix_ref<double> out, stage pass) {
  total_columns(k, table, pass);
  find_non_finite(k, table);
  root_weights(k, table.values.wide(), 1, out.data);
  write_table(k, table, out, pass);
};

/// Says why what was computed from `table` is not finite.
template <class U, class T, column_kernels<T> K>
[[noreturn]] void throw_non_finite(const K& k, const mapped_table<T>& table) {
  if (const std::optional<cell> bad = find_non_finite(k, table)) throw non_finite_value(bad->row, bad->col);
  throw invalid_input(concat("the result overflows ", scalar_name<U>));
}

template <class T, class U, column_kernels<T> K>
void write_finite(const K& k, const mapped_table<T>& table, const matrix_ref<U>& out,
                  const stage& stage = {}) {
  if (!write_table(k, table, out, stage)) throw_non_finite<U>(k, table);
}

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/reductions/cpu/columns.hpp"
#endif
