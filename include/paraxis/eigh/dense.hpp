#pragma once

#include <concepts>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/eigh/options.hpp"
#include "paraxis/primitives/condensed/householder_reduction.hpp"
#include "paraxis/primitives/jacobi/sweeps.hpp"

// Each route takes a Hermitian working matrix that is scaled to about 1. If vectors are wanted, they replace
// its columns.
namespace paraxis::detail {

template <class K, class S>
concept decomposition_kernels = condensed_kernels<K, S> && jacobi_kernels<K, S>;

template <class R>
struct eigenvalues_found {
  std::vector<R> values;  ///< Descending.
  eigh_method method;
  sweep_report report{};
  std::vector<double> residuals{};  ///< Empty after a direct method.
};

template <class S, jacobi_kernels<S> K, class R = real_of<S>>
eigenvalues_found<R> eigh_by_jacobi(const K& k, const matrix_ref<S>& a, const eigh_options& options) {
  const buffer<S> v = identity_matrix<S>(k, options.vectors ? a.rows : 0, a.cols);
  const sweeper<S, K> sweep(k, a.cols, options.ordering, {options.progress, "Jacobi sweep"});
  const rotation_threshold<R> tolerance{epsilon_of<S>, std::numeric_limits<R>::min() / epsilon_of<S>};
  const int sweeps =
      sweep_until_settled(options.max_sweeps, [&] { return sweep.hermitian(a, v.ref(), tolerance); });

  eigenvalues_found<R> found{real_diagonal(k, a), eigh_method::jacobi, {sweeps, relative_off_norm(k, a)}};
  const buffer<index_t> order = upload(k, sort_descending(found.values));
  if (options.vectors) convert(k, v.ref(), a, {.source_cols = order.data()});
  return found;
}

template <class S, condensed_kernels<S> K, class R = real_of<S>>
eigenvalues_found<R> eigh_by_tridiagonal(const K& k, const matrix_ref<S>& a, const eigh_options& options) {
  condensed_form<S> form = reduce_to_tridiagonal(k, a, {options.progress, "tridiagonalisation"});
  const index_t size = options.vectors ? a.rows : 0;
  buffer<R> z = working_matrix<R>(k, size, size);
  solve_tridiagonal(k, form.diagonal, form.off_diagonal, z.ref());
  const buffer<index_t> order = upload(k, sort_descending(form.diagonal));
  if (size > 0) {
    const buffer<S> vectors = working_matrix<S>(k, size, size);
    convert(k, z.ref(), vectors.ref(), {.source_cols = order.data()});
    z = {};
    apply_reflectors(k, form.right, vectors.ref().corner(1, 0));
    convert(k, vectors.ref(), a);
  }
  return {std::move(form.diagonal), eigh_method::tridiagonal};
}

template <class S, condensed_kernels<S> K>
eigenvalues_found<real_of<S>> eigh_quickly(const K& k, const matrix_ref<S>& a,
                                           const eigh_options& options = {}) {
  if constexpr (K::on_device) {
    if (a.rows > 0) return {syev(k, a.transposed(), options.vectors), eigh_method::automatic};
  } else if constexpr (std::same_as<S, double>) {
    // A CPU's kernel is for small real matrices, and cannot skip the vectors.
    if (options.vectors && a.rows > 0 && a.rows <= 192)
      return {syev(k, a.transposed(), true), eigh_method::automatic};
  }
  return eigh_by_tridiagonal(k, a, options);
}

}  // namespace paraxis::detail
