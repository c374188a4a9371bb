#pragma once

#include <concepts>
#include <vector>

#include "paraxis/data/mapped_table.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/primitives/correlation/symmetric_update.hpp"
#include "paraxis/primitives/reductions/mapping.hpp"

namespace paraxis::detail {

/// Z is the table as it reads. Matrices of doubles are resident and row-major, but for `multiply`'s.
template <class K, class T>
concept product_kernels = mapping_kernels<K, T> &&
    requires(const K& k, mapped_table<T> z, precision products, matrix_ref<const double> factor,
             const column_map* maps, matrix_ref<double> square, matrix_ref<T> out, symmetric_update change,
             stage pass) {
  // Whether products in float are much quicker here than products in double.
  { k.single_precision_pays() } -> std::same_as<bool>;
  // square = Z'Z, from one triangle of tiles, and the column totals. Z is not transposed, and its maps only
  // shift.
  { k.scatter(z, products, square, pass) } -> std::same_as<std::vector<column_total>>;
  // square = Z'Z in double, for any resident Z.
  k.gram(z, square, pass);
  // out = Z factor, with column j mapped by maps[j] if there are maps. Returns whether all of it is finite.
  { k.multiply(z, factor, products, maps, out, pass) } -> std::same_as<bool>;
  k.update(square, change);
  k.pack_triangle(factor, square.data);
};

/// Float products are used only where they save time that matters: they cost digits.
template <class T, product_kernels<T> K>
precision fastest_precision(const K& k, const matrix_ref<const T>& x, const weight_counts& rows = {}) {
  const bool is_large = x.cols > 16 && x.rows * x.cols >= index_t{1} << 18;
  return std::same_as<T, float> && is_large && rows.faint == 0 && k.single_precision_pays()
             ? precision::single
             : precision::full;
}

template <class T, class U, product_kernels<T> K>
void multiply_finite(const K& k, const mapped_table<T>& table, const matrix_ref<const double>& factor,
                     precision products, const column_map* maps, const matrix_ref<U>& out,
                     const stage& stage = {}) {
  if (!k.multiply(table, factor, products, maps, out, stage)) throw_non_finite<U>(k, table);
}

}  // namespace paraxis::detail
