#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "paraxis/primitives/condensed/kernels.hpp"
#include "paraxis/primitives/rotations/qr.hpp"

// Orthonormalises a block W against the orthonormal columns Q before it: W = Q C + N R, and N replaces W.
// A pass is two matrix products, around a Cholesky factorisation on the host.
namespace paraxis::detail {

/// Row-major, on the host.
inline buffer<double> small_zeros(index_t rows, index_t cols) {
  buffer<double> matrix = host_buffer<double>(rows, cols);
  std::fill_n(matrix.data(), rows * cols, 0.0);
  return matrix;
}

/// out += alpha a b, for small matrices on the host.
inline void add_small_product(const matrix_ref<const double>& a, const matrix_ref<const double>& b,
                              const matrix_ref<double>& out, double alpha = 1) {
  if (a.rows > 1) return gemm(host_executor(), as_is(a), as_is(b), out, {alpha, true});
  for (index_t i = 0; i < a.rows * a.cols; ++i) {
    for (index_t col = 0; col < b.cols; ++col) out(0, col) += alpha * a(0, i) * b(i, col);
  }
}

inline buffer<double> small_product(const matrix_ref<const double>& a, const matrix_ref<const double>& b) {
  buffer<double> out = small_zeros(a.rows, b.cols);
  add_small_product(a, b, out.ref());
  return out;
}

template <any_executor K>
buffer<double> small_copy(const K& k, const matrix_ref<const double>& resident) {
  buffer<double> copy = host_buffer<double>(resident.rows, resident.cols);
  k.copy(resident, copy.ref());
  return copy;
}

/// a' b, on the host.
template <blas_kernels<double> K>
buffer<double> inner_products(const K& k, const matrix_ref<const double>& a,
                              const matrix_ref<const double>& b) {
  const buffer<double> products = k.template allocate<double>(a.cols, b.cols);
  gemm(k, adjoint(a), as_is(b), products.ref(), assigning);
  return small_copy(k, products.cref());
}

struct cholesky_pass {
  buffer<double> r;
  buffer<double> combination;  ///< N = [Q W] times this.
  double least_share = 1;      ///< Of any column's squared length, that lies outside the columns before it.

  /// From [Q W]' W. Nothing if a column is too near those before it for squares to tell.
  static std::optional<cholesky_pass> of(const matrix_ref<const double>& products) {
    const index_t width = products.cols;
    const matrix_ref<const double> along = products.middle_rows(0, products.rows - width);
    const matrix_ref<const double> own = products.corner(along.rows, 0);
    cholesky_pass pass{small_zeros(width, width), small_zeros(products.rows, width)};
    const matrix_ref<double> r = pass.r.ref();
    const matrix_ref<double> inverse = pass.combination.ref().corner(along.rows, 0);

    // By Pythagoras, R'R = W'W - C'C.
    for_each_stored(r, [&](index_t row, index_t col) { r(row, col) = own(row, col); });
    add_small_product(along.transposed(), along, r, -1);
    for (index_t i = 0; i < width; ++i) {
      const matrix_ref<double> row = r.block(i, i, 1, width - i);
      add_small_product(r.block(0, i, i, 1).transposed(), r.block(0, i, i, width - i), row, -1);
      if (!(r(i, i) > 1e-10 * own(i, i))) return std::nullopt;
      pass.least_share = std::min(pass.least_share, r(i, i) / own(i, i));
      const double reciprocal = 1 / std::sqrt(r(i, i));
      for (index_t col = 0; col < width; ++col) r(i, col) = col < i ? 0 : r(i, col) * reciprocal;
    }
    for (index_t i = width; i-- > 0;) {
      inverse(i, i) = 1 / r(i, i);
      add_small_product(r.block(i, i + 1, 1, width - i - 1), inverse.corner(i + 1, i + 1),
                        inverse.block(i, i + 1, 1, width - i - 1), -inverse(i, i));
    }
    add_small_product(along, inverse, pass.combination.ref().middle_rows(0, along.rows), -1);
    return pass;
  }
};

/// The slow way, which fills the block with new directions where it has too few. Returns R.
template <dense_kernels<double> K>
buffer<double> orthonormalize_by_reflections(const K& k, const matrix_ref<double>& columns, index_t width) {
  const matrix_ref<double> block = columns.corner(0, columns.cols - width);
  const buffer<double> basis = working_copy(k, columns);
  orthonormalize(k, basis.ref());
  const matrix_ref<double> fresh = basis.ref().corner(0, columns.cols - width);
  buffer<double> r = inner_products(k, fresh, block);
  const auto sign = [&](index_t col) { return std::copysign(1.0, r.ref()(col, col)); };
  scale_each_column(k, fresh, sign);
  for (index_t row = 0; row < width; ++row) {
    const double factor = sign(row);
    for (index_t col = 0; col < width; ++col) r.ref()(row, col) *= factor;
  }
  convert(k, fresh, block);
  return r;
}

/// `columns` is [Q W], and `products` is [Q W]' W. That may leave out leading columns of Q to which W is
/// orthogonal but for rounding. Returns R, whose diagonal is not negative.
template <dense_kernels<double> K>
buffer<double> orthonormalize_block(const K& k, const matrix_ref<double>& columns, buffer<double> products) {
  constexpr int most_passes = 4;
  const index_t width = products.cols();
  const matrix_ref<double> block = columns.corner(0, columns.cols - width);
  buffer<double> r;
  const auto then = [&](buffer<double> next) {
    r = r.rows() == 0 ? std::move(next) : small_product(next.cref(), r.cref());
  };
  for (int passes = 0; passes < most_passes; ++passes) {
    std::optional<cholesky_pass> pass = cholesky_pass::of(products.cref());
    if (!pass) break;
    const resident<double> combination(k, pass->combination.cref());
    const matrix_ref<double> used = columns.corner(0, columns.cols - products.rows());
    convert(k, product_of(k, as_is(used), as_is(combination.ref())).ref(), block);
    then(std::move(pass->r));
    // A pass that found little to remove leaves nothing.
    if (passes > 0 && pass->least_share > 0.5) return r;
    products = inner_products(k, columns, block);
  }
  then(orthonormalize_by_reflections(k, columns, width));
  return r;
}

/// The same for the last `width` of the columns.
template <dense_kernels<double> K>
void orthonormalize_last(const K& k, const matrix_ref<double>& columns, index_t width) {
  orthonormalize_block(k, columns, inner_products(k, columns, columns.corner(0, columns.cols - width)));
}

}  // namespace paraxis::detail
