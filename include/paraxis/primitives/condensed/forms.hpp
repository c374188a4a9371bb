#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <concepts>
#include <vector>

#include "paraxis/core/facade_access.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/primitives/condensed/householder_reduction.hpp"
#include "paraxis/primitives/blas/scaled_matrix.hpp"

// Blocked Householder reductions. The factors stay in the back end's memory until they are asked for; an
// overload with `out` fills a host or device view, or an Eigen matrix of the right shape.
namespace paraxis {

struct reduction_options {
  /// Form the orthogonal factors too.
  bool factors = false;
  progress_callback progress{};
};

namespace detail {

/// Two diagonals, and the factors if they were asked for.
template <class T>
struct reduction_result {
  Eigen::VectorX<real_of<T>> diagonal{};
  Eigen::VectorX<real_of<T>> beside{};
  bool has_factors = false;
  stored_matrix<T> of_all{};
  stored_matrix<T> of_the_rest{};

  [[nodiscard]] const reduction_result& with_factors() const {
    require(has_factors, "this needs the factors: set `factors` in the options");
    return *this;
  }
};

template <class T, class K>
reduction_result<T> condense(const K& k, const matrix_ref<const T>& matrix, bool is_hermitian,
                             const reduction_options& options) {
  using S = working_of<T>;
  const auto [a, exponent] = is_hermitian ? load_hermitian(k, matrix) : load_scaled(k, matrix);
  const condensed_form<S> form =
      is_hermitian ? reduce_to_tridiagonal(k, a.ref(), {options.progress, "tridiagonalisation"})
                   : reduce_to_bidiagonal(k, a.ref(), {options.progress, "bidiagonalisation"});
  std::vector<warning> overflows;
  reduction_result<T> result{unscaled_values<real_of<T>>(form.diagonal, exponent, "entries", overflows),
                             unscaled_values<real_of<T>>(form.beside, exponent, "entries", overflows),
                             options.factors};
  require(overflows.empty(), "the result overflows ", scalar_name<real_of<T>>);
  if (!options.factors) return result;

  const auto formed = [&](const reflector_sequence<S>& q, index_t rows, index_t cols) {
    stored_matrix<T> factor(k, rows, cols);
    if (cols > 0) convert(k, form_reflectors(k, q, cols, rows - q.vectors.rows).ref(), factor.ref());
    return factor;
  };
  if (!is_hermitian) result.of_all = formed(form.of_all, matrix.rows, result.diagonal.size());
  result.of_the_rest = formed(form.of_the_rest, matrix.cols, matrix.empty() ? 0 : result.beside.size() + 1);
  k.finish();
  return result;
}

}  // namespace detail

/// A = U B V' for an m x n matrix, with B upper bidiagonal. B is n x n, or m x (m + 1) if A is wide.
template <class T, class Backend>
class bidiagonal_form {
 public:
  [[nodiscard]] const Eigen::VectorX<T>& diagonal() const& { return result_.diagonal; }
  [[nodiscard]] const Eigen::VectorX<T>& superdiagonal() const& { return result_.beside; }

  /// B as a dense matrix.
  [[nodiscard]] Eigen::MatrixX<T> b() const {
    const index_t rows = diagonal().size();
    auto dense = detail::eigen_matrix<Eigen::MatrixX<T>>(rows, rows > 0 ? superdiagonal().size() + 1 : 0);
    dense.setZero().diagonal() = diagonal();
    if (rows > 0) dense.diagonal(1) = superdiagonal();
    return dense;
  }

  /// Orthonormal columns, one for each row of B.
  [[nodiscard]] const Eigen::MatrixX<T>& u() const& {
    return result_.with_factors().of_all.on_host(backend_);
  }
  template <detail::matrix_output Out>
  void u(Out&& out) const {
    result_.with_factors().of_all.copy_to(backend_, out);
  }

  /// Orthonormal columns, one for each column of B.
  [[nodiscard]] const Eigen::MatrixX<T>& v() const& {
    return result_.with_factors().of_the_rest.on_host(backend_);
  }
  template <detail::matrix_output Out>
  void v(Out&& out) const {
    result_.with_factors().of_the_rest.copy_to(backend_, out);
  }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] Eigen::VectorX<T> diagonal() const&& { return diagonal(); }
  [[nodiscard]] Eigen::VectorX<T> superdiagonal() const&& { return superdiagonal(); }
  [[nodiscard]] Eigen::MatrixX<T> u() const&& { return u(); }
  [[nodiscard]] Eigen::MatrixX<T> v() const&& { return v(); }

 private:
  friend struct detail::facade_access;

  bidiagonal_form(detail::reduction_result<T> result, Backend backend)
      : result_(std::move(result)), backend_(std::move(backend)) {}

  detail::reduction_result<T> result_;
  Backend backend_;
};

/// A = Q T Q' for a symmetric or Hermitian matrix, with T real, symmetric and tridiagonal.
template <class T, class Backend>
class tridiagonal_form {
 public:
  using real = detail::real_of<T>;

  [[nodiscard]] const Eigen::VectorX<real>& diagonal() const& { return result_.diagonal; }
  [[nodiscard]] const Eigen::VectorX<real>& off_diagonal() const& { return result_.beside; }

  /// T as a dense matrix.
  [[nodiscard]] Eigen::MatrixX<real> t() const {
    auto dense = detail::eigen_matrix<Eigen::MatrixX<real>>(diagonal().size(), diagonal().size());
    dense.setZero().diagonal() = diagonal();
    if (dense.rows() > 0) dense.diagonal(-1) = dense.diagonal(1) = off_diagonal();
    return dense;
  }

  [[nodiscard]] const Eigen::MatrixX<T>& q() const& {
    return result_.with_factors().of_the_rest.on_host(backend_);
  }
  template <detail::matrix_output Out>
  void q(Out&& out) const {
    result_.with_factors().of_the_rest.copy_to(backend_, out);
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

template <detail::any_backend Backend, detail::matrix_input X>
bidiagonal_form<detail::scalar_of<X>, Backend> bidiagonalize(const Backend& backend, const X& a,
                                                             const reduction_options& options = {}) {
  using T = detail::decomposed_scalar<X, Backend>;
  static_assert(!detail::is_complex<T>, "paraxis: bidiagonalize takes a real matrix");
  return detail::facade_access::make<bidiagonal_form<T, Backend>>(
      detail::condense(detail::backend_traits<Backend>::kernels(backend),
                       detail::any_input<T, Backend>(a).ref(), false, options),
      backend);
}

/// Both triangles are read, and must agree within rounding.
template <detail::any_backend Backend, detail::matrix_input X>
tridiagonal_form<detail::scalar_of<X>, Backend> tridiagonalize(const Backend& backend, const X& a,
                                                               const reduction_options& options = {}) {
  using T = detail::decomposed_scalar<X, Backend>;
  return detail::facade_access::make<tridiagonal_form<T, Backend>>(
      detail::condense(detail::backend_traits<Backend>::kernels(backend),
                       detail::any_input<T, Backend>(a).ref(), true, options),
      backend);
}

}  // namespace paraxis
