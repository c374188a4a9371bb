#pragma once

#include <cmath>
#include <vector>

#include "paraxis/primitives/blas/working.hpp"

namespace paraxis::detail {

/// `invert_root` for a small row-major matrix on the host, a column at a time: this is Gram-Schmidt on the
/// identity, in the inner product that G defines.
template <class S>
bool invert_small_root(std::vector<S>& values, index_t size) {
  const matrix_ref<S> g = packed_ref(values.data(), size, size);
  std::vector<S> along(size);
  for (index_t col = 0; col < size; ++col) {
    real_of<S> pivot = real_part(g(col, col));
    for (index_t i = 0; i < col; ++i) {
      S sum{};
      for (index_t row = 0; row <= i; ++row) sum += conjugate(g(row, i)) * g(row, col);
      along[i] = sum;
      pivot -= squared(sum);
    }
    if (!(pivot > 0)) return false;
    const real_of<S> scale = 1 / std::sqrt(pivot);
    for (index_t row = 0; row < col; ++row) {
      S sum{};
      for (index_t i = row; i < col; ++i) sum -= g(row, i) * along[i];
      g(row, col) = sum * scale;
      g(col, row) = S{};
    }
    g(col, col) = scale;
  }
  return true;
}

/// Replaces a Hermitian working matrix G = R'R by the inverse of its upper triangular R. Returns false, and
/// leaves it spoiled, if G is not positive definite. It goes by halves, so most of the work is in products.
template <class S, blas_kernels<S> K>
bool invert_root(const K& k, const matrix_ref<S>& g) {
  if (g.rows <= (K::on_device ? 64 : 32)) {
    std::vector<S> values = on_host(k, g.read_only());
    const bool is_definite = invert_small_root(values, g.rows);
    assign(k, values, g);
    return is_definite;
  }
  const index_t half = g.rows / 2;
  const matrix_ref<S> first = g.block(0, 0, half, half);
  const matrix_ref<S> between = g.block(0, half, half, g.rows - half);
  const matrix_ref<S> second = g.corner(half, half);
  if (!invert_root(k, first)) return false;
  const buffer<S> r = product_of(k, adjoint(first), as_is(between));
  gemm(k, adjoint(r.ref()), as_is(r.ref()), second, subtracting);
  if (!invert_root(k, second)) return false;
  gemm(k, as_is(product_of(k, as_is(first), as_is(r.ref())).ref()), as_is(second), between, {-1});
  set_zero(k, g.block(half, 0, second.rows, half));
  return true;
}

}  // namespace paraxis::detail
