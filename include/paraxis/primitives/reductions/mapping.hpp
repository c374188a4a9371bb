#pragma once

#include <concepts>
#include <optional>

#include "paraxis/data/mapped_table.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/primitives/reductions/weighting.hpp"

namespace paraxis::detail {

template <class K, class T>
concept mapping_kernels = column_kernels<K, T> &&
    requires(const K& k, mapped_table<T> table, matrix_ref<float> floats, matrix_ref<double> doubles,
             stage pass) {
  // Stores the table as it reads, in any reachable memory or in place. Returns whether all of it is finite.
  { k.write_table(table, floats, pass) } -> std::same_as<bool>;
  { k.write_table(table, doubles, pass) } -> std::same_as<bool>;
};

/// Says why what was computed from `table` is not finite.
template <class U, class T, column_kernels<T> K>
[[noreturn]] void throw_non_finite(const K& k, const mapped_table<T>& table) {
  if (const std::optional<cell> bad = k.find_non_finite(table)) throw non_finite_value(bad->row, bad->col);
  throw invalid_input(concat("the result overflows ", scalar_name<U>));
}

template <class T, class U, mapping_kernels<T> K>
void write_finite(const K& k, const mapped_table<T>& table, const matrix_ref<U>& out,
                  const stage& stage = {}) {
  if (!k.write_table(table, out, stage)) throw_non_finite<U>(k, table);
}

}  // namespace paraxis::detail
