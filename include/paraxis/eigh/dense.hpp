#pragma once

#include <concepts>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/eigh/options.hpp"
#include "paraxis/primitives/condensed/diagonalize.hpp"
#include "paraxis/primitives/jacobi/sweeps.hpp"

// Each route takes a Hermitian working matrix that is scaled to about 1. If vectors are wanted, they replace
// its columns.
namespace paraxis::detail {

template <class K, class S>
concept decomposition_kernels = condensed_kernels<K, S> && jacobi_kernels<K, working_of<S>>;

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
  const rotation_threshold<R> tolerance{std::max<R>(epsilon_of<S>, options.tol.value_or(0)),
                                        std::numeric_limits<R>::min() / epsilon_of<S>};
  const int sweeps =
      sweep_until_settled(options.max_sweeps, [&] { return sweep.hermitian(a, v.ref(), tolerance); });

  eigenvalues_found<R> found{real_diagonal(k, a), eigh_method::jacobi, {sweeps, relative_off_norm(k, a)}};
  const buffer<index_t> order = upload(k, sort_descending(found.values));
  if (options.vectors) convert(k, v.ref(), a, {.source_cols = order.data()});
  return found;
}

/// With `components`, only so many vectors are found.
template <class S, condensed_kernels<S> K>
eigenvalues_found<working_real<S>> eigh_by_tridiagonal(const K& k, const matrix_ref<S>& a,
                                                       const eigh_options& options) {
  if (a.empty()) return {{}, eigh_method::tridiagonal};
  diagonalization<S, K> solver(k, spectral_problem::eigenvalues, a, options.vectors, options.progress);
  const index_t kept = options.vectors ? options.components.value_or(a.cols) : 0;
  convert(k, solver.take_vectors(vector_side::right, a.rows, kept).side_by_side(), a.middle_cols(0, kept));
  return {solver.checked_values(), eigh_method::tridiagonal};
}

/// Whether `syev` is quicker. For a small real matrix it runs on one core.
template <class S, class K>
bool suits_syev(index_t size) {
  if constexpr (is_complex<S>) {
    return K::on_device && size > 2048;
  } else {
    return size > 0 && size <= (K::on_device ? 128 : largest_widened);
  }
}

template <class S, condensed_kernels<S> K>
eigenvalues_found<working_real<S>> eigh_quickly(const K& k, const matrix_ref<S>& a,
                                                const eigh_options& options = {}) {
  if constexpr (std::same_as<S, double> || (K::on_device && is_complex<S>)) {
    if (suits_syev<S, K>(a.rows)) return {syev(k, a.transposed(), options.vectors), eigh_method::automatic};
  }
  return eigh_by_tridiagonal(k, a, options);
}

}  // namespace paraxis::detail
