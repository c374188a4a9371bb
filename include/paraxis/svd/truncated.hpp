#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "paraxis/primitives/blas/scaled_matrix.hpp"
#include "paraxis/svd/model.hpp"
#include "paraxis/svd/rank.hpp"

// Low-rank approximations, pseudo-inverses and solves from an SVD.
namespace paraxis::detail {

/// The leading triplets, as working matrices, with the largest value near 1.
template <class S>
struct truncated_svd {
  template <class T, blas_kernels<S> K>
  truncated_svd(const K& k, const matrix_ref<T>& left, const matrix_ref<T>& right,
                const std::vector<real_of<S>>& all_values, int scale, index_t count)
      : u(converted_copy<S>(k, left.middle_cols(0, count))),
        v(converted_copy<S>(k, right.middle_cols(0, count))),
        exponent(scale) {
    const int lift = count > 0 ? exponent_of(all_values.front()) : 0;
    for (index_t i = 0; i < count; ++i) values.push_back(std::ldexp(all_values[i], -lift));
    exponent += lift;
  }

  /// U S V'
  template <blas_kernels<S> K>
  scaled_matrix<S> product(const K& k) && {
    scale_each_column(k, u.ref(), [&](index_t col) { return values[col]; });
    return {product_of(k, as_is(u.ref()), adjoint(v.ref())), exponent};
  }

  /// Those of the pseudo-inverse.
  truncated_svd inverse() && {
    std::swap(u, v);
    for (auto& value : values) value = 1 / value;
    exponent = -exponent;
    return std::move(*this);
  }

  /// U S V' b. With all of V's rows, b is projected twice: V's columns are orthogonal only to rounding, and
  /// the large values of an inverse would magnify that.
  template <blas_kernels<S> K>
  scaled_matrix<S> times(const K& k, scaled_matrix<S> b, bool has_all_rows = true) && {
    scale_each_column(k, u.ref(), [&](index_t col) { return values[col]; });
    const buffer<S> along = product_of(k, adjoint(v.ref()), as_is(b.values.ref()));
    if (has_all_rows) {
      gemm(k, as_is(v.ref()), as_is(along.ref()), b.values.ref(), subtracting);
      gemm(k, adjoint(v.ref()), as_is(b.values.ref()), along.ref(), adding);
    }
    return {product_of(k, as_is(u.ref()), as_is(along.ref())), exponent + b.exponent};
  }

  buffer<S> u;
  buffer<S> v;
  std::vector<real_of<S>> values;
  int exponent;
};

template <class T, class K>
truncated_svd<working_of<T>> leading_part(const K& k, const svd_model<T>& model, index_t count) {
  return {k, model.u.ref(), model.v.ref(), model.scaled_values, model.exponent, count};
}

/// Inverts the kept values that count towards the rank.
template <class T, class K>
truncated_svd<working_of<T>> inverse_part(const K& k, const svd_model<T>& model, const svd_options& options) {
  const index_t rank = numerical_rank<T>(model.scaled_values, model.rows + model.rows_elsewhere, model.cols,
                                         options.rank_tolerance);
  return leading_part(k, model, std::min<index_t>(rank, model.values.rows())).inverse();
}

}  // namespace paraxis::detail
