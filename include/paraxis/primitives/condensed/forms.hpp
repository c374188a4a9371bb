#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <concepts>
#include <vector>

#include "paraxis/core/facade_access.hpp"
#include "paraxis/data/eigen_results.hpp"
#include "paraxis/primitives/condensed/entry_points.hpp"

// Blocked Householder reductions. The factors stay in the back end's memory until they are asked for; an
// overload with `out` fills a host or device view, or an Eigen matrix of the right shape.
namespace paraxis {

/// A = U B V' for an m x n matrix, with B real and upper bidiagonal. B is n x n, or m x (m + 1) if A is wide.
///
/// U and V stay in the back end's memory until they are asked for. Without the option `factors`, asking
/// throws `invalid_input`.
template <class T, class Backend>
class bidiagonal_form {
 public:
  using real = detail::real_of<T>;

  /// B's min(m, n) diagonal entries.
  [[nodiscard]] const Eigen::VectorX<real>& diagonal() const& { return detail::as_eigen(result_.diagonal); }
  /// The entries just above those.
  [[nodiscard]] const Eigen::VectorX<real>& superdiagonal() const& {
    return detail::as_eigen(result_.off_diagonal);
  }

  /// B as a dense matrix.
  [[nodiscard]] Eigen::MatrixX<real> b() const {
    const index_t rows = diagonal().size();
    auto dense = detail::eigen_matrix<Eigen::MatrixX<real>>(rows, rows > 0 ? superdiagonal().size() + 1 : 0);
    dense.setZero().diagonal() = diagonal();
    if (rows > 0) dense.diagonal(1) = superdiagonal();
    return dense;
  }

  /// U: m rows, and an orthonormal column for each row of B.
  [[nodiscard]] const Eigen::MatrixX<T>& u() const& {
    return detail::as_eigen(result_.with_factors().left, backend_);
  }
  template <detail::matrix_output Out>
  void u(Out&& out) const {
    detail::copy_result(result_.with_factors().left, backend_, out);
  }

  /// V: n rows, and an orthonormal column for each column of B.
  [[nodiscard]] const Eigen::MatrixX<T>& v() const& {
    return detail::as_eigen(result_.with_factors().right, backend_);
  }
  template <detail::matrix_output Out>
  void v(Out&& out) const {
    detail::copy_result(result_.with_factors().right, backend_, out);
  }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] Eigen::VectorX<real> diagonal() const&& { return diagonal(); }
  [[nodiscard]] Eigen::VectorX<real> superdiagonal() const&& { return superdiagonal(); }
  [[nodiscard]] Eigen::MatrixX<T> u() const&& { return u(); }
  [[nodiscard]] Eigen::MatrixX<T> v() const&& { return v(); }

 private:
  friend struct detail::facade_access;

  bidiagonal_form(detail::reduction_result<T> result, Backend backend)
      : result_(std::move(result)), backend_(std::move(backend)) {}

  detail::reduction_result<T> result_;
  Backend backend_;
};

/// A = Q T Q' for a symmetric or Hermitian n x n matrix, with T real, symmetric and tridiagonal.
template <class T, class Backend>
class tridiagonal_form {
 public:
  using real = detail::real_of<T>;

  /// T's n diagonal entries.
  [[nodiscard]] const Eigen::VectorX<real>& diagonal() const& { return detail::as_eigen(result_.diagonal); }
  /// The n - 1 entries beside those.
  [[nodiscard]] const Eigen::VectorX<real>& off_diagonal() const& {
    return detail::as_eigen(result_.off_diagonal);
  }

  /// T as a dense matrix.
  [[nodiscard]] Eigen::MatrixX<real> t() const {
    auto dense = detail::eigen_matrix<Eigen::MatrixX<real>>(diagonal().size(), diagonal().size());
    dense.setZero().diagonal() = diagonal();
    if (dense.rows() > 0) dense.diagonal(-1) = dense.diagonal(1) = off_diagonal();
    return dense;
  }

  /// Q: n x n. It stays in the back end's memory until it is asked for. Without the option `factors`, asking
  /// throws `invalid_input`.
  [[nodiscard]] const Eigen::MatrixX<T>& q() const& {
    return detail::as_eigen(result_.with_factors().right, backend_);
  }
  template <detail::matrix_output Out>
  void q(Out&& out) const {
    detail::copy_result(result_.with_factors().right, backend_, out);
  }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] Eigen::VectorX<real> diagonal() const&& { return diagonal(); }
  [[nodiscard]] Eigen::VectorX<real> off_diagonal() const&& { return off_diagonal(); }
  [[nodiscard]] Eigen::MatrixX<T> q() const&& { return q(); }

 private:
  friend struct detail::facade_access;

  tridiagonal_form(detail::reduction_result<T> result, Backend backend)
      : result_(std::move(result)), backend_(std::move(backend)) {}

  detail::reduction_result<T> result_;
  Backend backend_;
};

/// Reduces an m x n matrix to bidiagonal form, by Householder reflectors. Throws `invalid_input` if an
/// entry of the result overflows.
template <detail::any_backend Backend, detail::matrix_input X>
bidiagonal_form<detail::scalar_of<X>, Backend> bidiagonalize(const Backend& backend, const X& a,
                                                             const reduction_options& options = {}) {
  using T = detail::decomposed_scalar<X, Backend>;
  return detail::facade_access::make<bidiagonal_form<T, Backend>>(
      detail::condense<T>(detail::executor_for(backend), detail::any_input<T, Backend>(a).ref(), false,
                          options, detail::eigen_allocator{}),
      backend);
}

/// Reduces a symmetric or Hermitian matrix to tridiagonal form, by Householder reflectors. Throws
/// `asymmetric_matrix` unless its triangles agree within rounding, and `invalid_input` if an entry of the
/// result overflows.
template <detail::any_backend Backend, detail::matrix_input X>
tridiagonal_form<detail::scalar_of<X>, Backend> tridiagonalize(const Backend& backend, const X& a,
                                                               const reduction_options& options = {}) {
  using T = detail::decomposed_scalar<X, Backend>;
  return detail::facade_access::make<tridiagonal_form<T, Backend>>(
      detail::condense<T>(detail::executor_for(backend), detail::any_input<T, Backend>(a).ref(), true,
                          options, detail::eigen_allocator{}),
      backend);
}

}  // namespace paraxis
