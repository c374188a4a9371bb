#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <type_traits>

#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/rotations/entry_points.hpp"

// Householder reflectors H = I - tau v v', singly and in blocks. ' is the conjugate transpose.
namespace paraxis {

/// The reflector H = I - tau v v'. H' x = (beta, 0, ..., 0) for the vector x that it was made from.
template <class T>
struct householder {
  Eigen::VectorX<T> vector;  ///< v, which starts with 1.
  T tau{};
  detail::real_of<T> beta{};
};

/// Q = H_0 H_1 ..., with Q' A = `triangle` above zeros for the matrix A that it was made from.
template <class T>
struct householder_block {
  Eigen::MatrixX<T> vectors;     ///< Column j is taken to start with j zeros and a 1.
  Eigen::VectorX<T> taus;        ///< One for each reflector.
  Eigen::MatrixX<T> triangle{};  ///< min(m, n) x n, for A of m x n.
};

namespace detail {

template <class T, class K>
householder_block<T> make_householder_block(const K& k, const matrix_ref<const T>& matrix) {
  const index_t count = std::min(matrix.rows, matrix.cols);
  householder_block<T> block{eigen_matrix<Eigen::MatrixX<T>>(matrix.rows, count), Eigen::VectorX<T>(count),
                             eigen_matrix<Eigen::MatrixX<T>>(count, matrix.cols)};
  factor_householder(k, matrix, eigen_ref(block.vectors), eigen_ref(block.taus), eigen_ref(block.triangle));
  return block;
}

template <class T, class K>
void apply_householder_block(const K& k, const householder_block<T>& block, const matrix_ref<T>& a,
                             reflection how) {
  const bool is_right = how == reflection::right || how == reflection::right_adjoint;
  const index_t length = block.vectors.rows();
  require(block.taus.size() == block.vectors.cols() && block.vectors.cols() <= length, "a block of ", length,
          " x ", block.vectors.cols(), " vectors cannot have ", block.taus.size(), " taus");
  require(length == (is_right ? a.cols : a.rows), "the reflectors have ", length,
          " entries, and the matrix has ", is_right ? a.cols : a.rows, is_right ? " columns" : " rows");
  require(block.vectors.allFinite() && block.taus.allFinite(), "the reflectors hold NaN or infinity");

  multiply_by_reflectors(k, eigen_ref(block.vectors), eigen_ref(block.taus), a, how);
}

}  // namespace detail

/// The min(m, n) reflectors of an m x n matrix's QR factorisation.
template <detail::any_backend Backend, detail::matrix_input X>
householder_block<detail::scalar_of<X>> make_householder_block(const Backend& backend, const X& a) {
  using T = detail::decomposed_scalar<X, Backend>;
  return detail::make_householder_block(detail::executor_for(backend),
                                        detail::any_input<T, Backend>(a).ref());
}

/// The reflector that clears all but the first entry of `x`, a row or a column. If that is already real and
/// zero past its first entry, H is the identity.
template <detail::any_backend Backend, detail::matrix_input X>
householder<detail::scalar_of<X>> make_householder(const Backend& backend, const X& x) {
  using T = detail::decomposed_scalar<X, Backend>;
  detail::require(std::min<index_t>(x.rows(), x.cols()) == 1,
                  "a reflector is made from a vector, not from a ", x.rows(), " x ", x.cols(), " matrix");
  const detail::any_input<T, Backend> vector(x);
  const householder_block<T> block = detail::make_householder_block(
      detail::executor_for(backend), x.cols() == 1 ? vector.ref() : vector.ref().transposed());
  return {block.vectors.col(0), block.taus[0], std::real(block.triangle(0, 0))};
}

/// Multiplies `a` in place by the block's Q, as `how` says. The reflectors are as long as a's columns on the
/// left, and its rows on the right. Throws `invalid_input` if they are not, or are not finite.
template <detail::any_backend Backend, class T, detail::matrix_output A>
void apply_householder(const Backend& backend, const householder_block<T>& block, A&& a, reflection how) {
  detail::apply_householder_block(detail::executor_for(backend), block, detail::output<T, Backend>(a), how);
}

/// The same for one reflector, whose vector must start with 1.
template <detail::any_backend Backend, class T, detail::matrix_output A>
void apply_householder(const Backend& backend, const householder<T>& reflector, A&& a, reflection how) {
  detail::require(reflector.vector.size() > 0 && reflector.vector[0] == T{1},
                  "a reflector's vector must start with 1");
  apply_householder(
      backend, householder_block<T>{reflector.vector, Eigen::VectorX<T>::Constant(1, reflector.tau)}, a, how);
}

}  // namespace paraxis
