#pragma once

#include <cmath>

#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/blas/scaled_matrix.hpp"

// Checks on a factorisation, computed in at least double. ' is the conjugate transpose.
namespace paraxis {

/// The largest magnitude in Q'Q - I.
template <detail::any_backend Backend, detail::matrix_input Q>
double orthogonality_error(const Backend& backend, const Q& q) {
  using T = detail::decomposed_scalar<Q, Backend>;
  using S = detail::working_of<T>;
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  const auto [columns, exponent] = detail::load_scaled(k, detail::any_input<T, Backend>(q).ref());
  const auto fault = detail::identity_matrix<S>(k, q.cols(), q.cols());
  k.product(detail::adjoint(columns.ref()), detail::as_is(columns.ref()), fault.ref(),
            {-std::ldexp(1.0, 2 * exponent), true});
  const auto largest =
      detail::total_size(detail::column_sizes(k, fault.ref(), detail::measured::magnitudes)).largest;
  return largest < 0 ? HUGE_VAL : static_cast<double>(largest);
}

/// |A - U M V'| / |A| in the Frobenius norm, or |U M V'| if A is zero. `middle` is M, or its diagonal as one
/// column.
template <detail::any_backend Backend, detail::matrix_input A, detail::matrix_input U,
          detail::eigen_dense Middle, detail::matrix_input V>
double relative_residual(const Backend& backend, const A& a, const U& u, const Middle& middle, const V& v) {
  using T = detail::decomposed_scalar<A, Backend>;
  const bool is_diagonal = middle.cols() == 1 && v.cols() != 1;
  detail::require(u.rows() == a.rows() && v.rows() == a.cols() && u.cols() == middle.rows() &&
                      v.cols() == (is_diagonal ? middle.rows() : middle.cols()),
                  "a ", a.rows(), " x ", a.cols(), " matrix cannot have a U of ", u.rows(), " x ", u.cols(),
                  ", a middle of ", middle.rows(), " x ", middle.cols(), " and a V of ", v.rows(), " x ",
                  v.cols());
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  const auto load = [&](const auto& x) {
    return detail::load_scaled(k, detail::any_input<T, Backend>(x).ref());
  };

  const auto [rest, exponent] = load(a);
  auto [left, left_exponent] = load(u);
  const auto [inner, inner_exponent] = load(middle.template cast<T>());
  const auto [right, right_exponent] = load(v);
  if (is_diagonal) {
    detail::convert(k, left.ref(), left.ref(), {.column_factors = inner.data()});
  } else {
    left = detail::product_of(k, detail::as_is(left.ref()), detail::as_is(inner.ref()));
  }
  const auto whole = detail::total_size(detail::column_sizes(k, rest.ref())).norm;
  k.product(detail::as_is(left.ref()), detail::adjoint(right.ref()), rest.ref(),
            {-std::ldexp(1.0, left_exponent + inner_exponent + right_exponent - exponent), true});
  const auto left_over = detail::total_size(detail::column_sizes(k, rest.ref()));
  return left_over.largest < 0 ? HUGE_VAL : static_cast<double>(left_over.norm / (whole > 0 ? whole : 1));
}

}  // namespace paraxis
