#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/core/order.hpp"
#include "paraxis/primitives/blas/column_tasks.hpp"
#include "paraxis/primitives/blas/entry_tasks.hpp"
#include "paraxis/primitives/blas/kernels.hpp"
#include "paraxis/primitives/blas/operand.hpp"

// Working matrices: resident, column-major, and of a `plain_of` type. Decompositions are written over them.
namespace paraxis::detail {

/// Uninitialised. Columns start on cache lines, and not all in the same cache sets.
template <class S, any_executor K>
buffer<S> working_matrix(const K& k, index_t rows, index_t cols) {
  index_t stride = rows < 32 ? std::max<index_t>(rows, 1) : round_up(rows, 8);
  if (stride % 256 == 0) stride += 8;
  buffer<S> matrix = k.template allocate<S>(stride, cols, column_major);
  matrix.trim(rows, cols);
  return matrix;
}

template <class S, blas_kernels<S> K>
void set_zero(const K& k, const matrix_ref<S>& matrix) {
  k.for_entries(matrix.rows, matrix.cols, fill_diagonal<S>{matrix, 0, 0});
}

template <any_executor K>
void fill_random(const K& k, const matrix_ref<double>& out, std::uint64_t seed) {
  k.for_entries(out.cols, out.rows, fill_uniform{out, seed});
}

template <class S, blas_kernels<S> K>
buffer<S> identity_matrix(const K& k, index_t rows, index_t cols) {
  buffer<S> matrix = working_matrix<S>(k, rows, cols);
  k.for_entries(rows, cols, fill_diagonal<S>{matrix.ref()});
  return matrix;
}

/// Between resident matrices of any scalar types. `to` gives the shape.
template <class From, class To, any_executor K>
void convert(const K& k, const matrix_ref<From>& from, const matrix_ref<To>& to,
             const entry_changes<working_of<std::remove_const_t<From>>>& changes = {}) {
  k.for_entries(to.rows, to.cols, copy_entries<std::remove_const_t<From>, To>{from.read_only(), to, changes});
}

/// A copy of a resident matrix, as a working matrix of `S`.
template <class S, class From, any_executor K>
buffer<S> converted_copy(const K& k, const matrix_ref<From>& from,
                         const entry_changes<working_of<std::remove_const_t<From>>>& changes = {}) {
  buffer<S> copy = working_matrix<S>(k, from.rows, from.cols);
  convert(k, from, copy.ref(), changes);
  return copy;
}

template <class From, any_executor K, class S = std::remove_const_t<From>>
buffer<S> working_copy(const K& k, const matrix_ref<From>& from,
                       const entry_changes<working_of<S>>& changes = {}) {
  return converted_copy<S>(k, from, changes);
}

template <class S, blas_kernels<S> K>
buffer<S> product_of(const K& k, const operand<S>& a, const operand<S>& b) {
  buffer<S> out = working_matrix<S>(k, a.values.rows, b.values.cols);
  gemm(k, a, b, out.ref(), assigning);
  return out;
}

template <class S, blas_kernels<S> K>
buffer<S> gram_of(const K& k, const matrix_ref<S>& columns) {
  buffer<S> gram = working_matrix<S>(k, columns.cols, columns.cols);
  herk(k, columns.read_only(), gram.ref());
  return gram;
}

/// x = alpha x square, or x += alpha x square. It works on blocks of rows, so that x need not be copied
/// whole.
template <class S, blas_kernels<S> K>
void multiply_in_place(const K& k, const matrix_ref<S>& x, const matrix_ref<S>& square, const epilogue& how) {
  if (x.empty()) return;
  const index_t band = ceil_div(x.rows, x.rows * x.cols < (index_t{1} << 18) ? 1 : 4);
  const buffer<S> old = working_matrix<S>(k, band, x.cols);
  for (index_t first = 0; first < x.rows; first += band) {
    const matrix_ref<S> rows = x.middle_rows(first, std::min(band, x.rows - first));
    copy_matrix(k, rows.read_only(), old.ref().middle_rows(0, rows.rows));
    gemm(k, as_is(old.ref().middle_rows(0, rows.rows)), as_is(square), rows, how);
  }
}

template <class T, any_executor K, class R = real_of<working_of<std::remove_const_t<T>>>>
std::vector<column_size<R>> column_sizes(const K& k, const matrix_ref<T>& matrix,
                                         measured what = measured::entries) {
  const auto sizes = k.template allocate<column_size<R>>(1, matrix.cols);
  k.for_items(matrix.cols, measure_columns<std::remove_const_t<T>>{matrix.read_only(), sizes.data(), what});
  return fetch(k, sizes);
}

template <class R>
std::vector<R> norms_of(const std::vector<column_size<R>>& sizes) {
  std::vector<R> norms(sizes.size());
  std::transform(sizes.begin(), sizes.end(), norms.begin(), [](const auto& size) { return size.norm; });
  return norms;
}

/// The size of all the columns together.
template <class R>
column_size<R> total_size(const std::vector<column_size<R>>& sizes) {
  const R norm =
      size_of_entries(serial_team{}, std::ssize(sizes), [&](index_t i) { return sizes[i].norm; }).norm;
  R largest = 0;
  for (const column_size<R>& size : sizes) {
    if (size.largest < 0) return size;
    largest = std::max(largest, size.largest);
  }
  return {largest, norm};
}

/// Of a resident column, on the host.
template <class S, blas_kernels<S> K>
std::vector<working_real<S>> real_parts(const K& k, const matrix_ref<const S>& column) {
  const auto values = k.template allocate<working_real<S>>(column.rows, 1);
  convert(k, column, values.ref());
  return fetch(k, values);
}

template <class S, blas_kernels<S> K>
std::vector<working_real<S>> real_diagonal(const K& k, const matrix_ref<S>& matrix) {
  return real_parts(k, matrix.diagonal().read_only());
}

/// Column j of the result is column order[j]. A matrix without rows stays as it is.
template <class S, blas_kernels<S> K>
buffer<S> columns_in_order(const K& k, const matrix_ref<S>& matrix, const std::vector<index_t>& order) {
  return working_copy(k, matrix, {.source_cols = upload(k, order).data()});
}

template <class S, blas_kernels<S> K>
buffer<S> rows_in_order(const K& k, const matrix_ref<S>& matrix, const std::vector<index_t>& order) {
  return working_copy(k, matrix, {.source_rows = upload(k, order).data()});
}

/// Multiplies column j by factor(j).
template <class S, blas_kernels<S> K, class Factor>
void scale_each_column(const K& k, const matrix_ref<S>& matrix, Factor factor) {
  std::vector<working_of<S>> factors(matrix.cols);
  for (index_t col = 0; col < matrix.cols; ++col) factors[col] = static_cast<working_of<S>>(factor(col));
  convert(k, matrix, matrix, {.column_factors = upload(k, factors).data()});
}

}  // namespace paraxis::detail
