#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <type_traits>

#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/rotations/qr.hpp"
#include "paraxis/primitives/blas/scaled_matrix.hpp"

// Householder reflectors H = I - tau v v', singly and in blocks. ' is the conjugate transpose.
namespace paraxis {

/// H' x = (beta, 0, ..., 0) for the vector x that it was made from.
template <class T>
struct householder {
  Eigen::VectorX<T> vector;  ///< v, which starts with 1.
  T tau{};
  detail::real_of<T> beta{};
};

/// Q = H_0 H_1 ..., with Q' A = `triangle` above zeros for the matrix A that it was made from.
template <class T>
struct householder_block {
  Eigen::MatrixX<T> vectors;  ///< Column j is taken to start with j zeros and a 1.
  Eigen::VectorX<T> taus;
  Eigen::MatrixX<T> triangle{};
};

/// What a matrix A is replaced by, for a reflector or a block Q.
enum class reflection {
  left,           ///< Q A
  left_adjoint,   ///< Q' A
  right,          ///< A Q
  right_adjoint,  ///< A Q'
};

namespace detail {

template <class T, class K>
householder_block<T> make_householder_block(const K& k, const matrix_ref<const T>& matrix) {
  const auto [a, exponent] = load_scaled(k, matrix);
  const auto taus = factor_in_place(k, a.ref());
  const index_t count = taus.cols();
  householder_block<T> block{eigen_matrix<Eigen::MatrixX<T>>(a.rows(), count), Eigen::VectorX<T>(count),
                             eigen_matrix<Eigen::MatrixX<T>>(count, a.cols())};
  store_matrix(k, a.ref(), eigen_ref(block.vectors), {.part = matrix_part::unit_lower});
  store_matrix(k, taus.ref().transposed(), eigen_ref(block.taus));
  store_unscaled(k, working_copy(k, a.ref().middle_rows(0, count), {.part = matrix_part::upper}).ref(),
                 exponent, eigen_ref(block.triangle));
  return block;
}

template <class T, class K, class S = working_of<T>>
void apply_householder_block(const K& k, const householder_block<T>& block, const matrix_ref<T>& a,
                             reflection how) {
  const bool is_right = how == reflection::right || how == reflection::right_adjoint;
  const index_t length = block.vectors.rows();
  require(block.taus.size() == block.vectors.cols() && block.vectors.cols() <= length, "a block of ", length,
          " x ", block.vectors.cols(), " vectors cannot have ", block.taus.size(), " taus");
  require(length == (is_right ? a.cols : a.rows), "the reflectors have ", length,
          " entries, and the matrix has ", is_right ? a.cols : a.rows, is_right ? " columns" : " rows");
  require(block.vectors.allFinite() && block.taus.allFinite(), "the reflectors hold NaN or infinity");

  const buffer<S> vectors = working_copy(k, resident<T>(k, eigen_ref(block.vectors)).ref());
  const buffer<S> taus = working_copy(k, resident<T>(k, eigen_ref(block.taus)).ref());
  // A Q is the adjoint of Q' A'.
  auto [target, exponent] = load_scaled(k, a.read_only(), {.takes_adjoint = is_right});
  const bool is_direct = how == reflection::left || how == reflection::right_adjoint;
  apply_reflectors(k, reflector_sequence<S>{vectors.ref(), taus.data()}, target.ref(),
                   is_direct ? applied::directly : applied::as_adjoint);
  if (is_right) target = working_copy(k, target.ref().transposed(), {.conjugates = true});
  store_unscaled(k, target.ref(), exponent, a);
}

}  // namespace detail

/// The min(m, n) reflectors of an m x n matrix's QR factorisation.
template <detail::any_backend Backend, detail::matrix_input X>
householder_block<detail::scalar_of<X>> make_householder_block(const Backend& backend, const X& a) {
  using T = detail::decomposed_scalar<X, Backend>;
  return detail::make_householder_block(detail::backend_traits<Backend>::kernels(backend),
                                        detail::any_input<T, Backend>(a).ref());
}

/// `x` is a row or a column. If it is already real and zero past its first entry, H is the identity.
template <detail::any_backend Backend, detail::matrix_input X>
householder<detail::scalar_of<X>> make_householder(const Backend& backend, const X& x) {
  using T = detail::decomposed_scalar<X, Backend>;
  detail::require(std::min<index_t>(x.rows(), x.cols()) == 1,
                  "a reflector is made from a vector, not from a ", x.rows(), " x ", x.cols(), " matrix");
  const detail::any_input<T, Backend> vector(x);
  const householder_block<T> block =
      detail::make_householder_block(detail::backend_traits<Backend>::kernels(backend),
                                     x.cols() == 1 ? vector.ref() : vector.ref().transposed());
  return {block.vectors.col(0), block.taus[0], std::real(block.triangle(0, 0))};
}

/// In place, by matrix products. `a` is a view, a `device_matrix` or an Eigen matrix.
template <detail::any_backend Backend, class T, detail::matrix_output A>
void apply_householder(const Backend& backend, const householder_block<T>& block, A&& a, reflection how) {
  detail::apply_householder_block(detail::backend_traits<Backend>::kernels(backend), block,
                                  detail::output<T, Backend>(a), how);
}

template <detail::any_backend Backend, class T, detail::matrix_output A>
void apply_householder(const Backend& backend, const householder<T>& reflector, A&& a, reflection how) {
  detail::require(reflector.vector.size() > 0 && reflector.vector[0] == T{1},
                  "a reflector's vector must start with 1");
  apply_householder(
      backend, householder_block<T>{reflector.vector, Eigen::VectorX<T>::Constant(1, reflector.tau)}, a, how);
}

}  // namespace paraxis
