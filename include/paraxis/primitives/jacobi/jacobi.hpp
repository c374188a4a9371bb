#pragma once

#include <cmath>
#include <limits>
#include <type_traits>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"
#include "paraxis/primitives/blas/scaled_matrix.hpp"
#include "paraxis/primitives/jacobi/sweeps.hpp"

// The parts of Jacobi's method.
namespace paraxis {

/// Every pair of `size` indices once, as steps whose pairs are disjoint. The lower index of a pair comes
/// first.
inline std::vector<std::vector<index_pair>> pair_steps(pair_ordering ordering, index_t size) {
  detail::require(size >= 0, "there cannot be ", size, " indices");
  detail::require_host_memory(detail::bytes_of<index_t>(size, size));
  const detail::pair_schedule schedule{ordering, size};
  std::vector<std::vector<index_pair>> steps(schedule.steps());
  for (index_t step = 0; step < schedule.steps(); ++step) {
    for (index_t slot = 0; slot < schedule.slots(); ++slot) {
      const index_pair pair = schedule.at(step, slot);
      if (pair.first != pair.second) steps[step].push_back(pair);
    }
  }
  return steps;
}

/// The Frobenius norm of everything but the diagonal. No square needs to be in range.
template <detail::any_backend Backend, detail::matrix_input X>
detail::real_of<detail::scalar_of<X>> off_diagonal_norm(const Backend& backend, const X& a) {
  using T = detail::decomposed_scalar<X, Backend>;
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  const detail::any_input<T, Backend> given(a);
  const detail::resident<T> matrix(k, given.ref());
  detail::largest_finite_part(k, matrix.ref());
  const auto lines = matrix.ref().is_row_major() ? matrix.ref().transposed() : matrix.ref();
  const auto norm = detail::total_size(detail::column_sizes(k, lines, detail::measured::off_diagonal)).norm;
  detail::require(norm <= std::numeric_limits<detail::real_of<T>>::max(), "the result overflows ",
                  detail::scalar_name<detail::real_of<T>>);
  return static_cast<detail::real_of<T>>(norm);
}

namespace detail {

template <class T, class K, class S = working_of<T>>
bool sweep_in_place(const K& k, const matrix_ref<T>& a, const matrix_ref<T>& v, pair_ordering ordering) {
  require(v.cols == a.cols, "the matrix has ", a.cols, " columns, but v has ", v.cols);
  require(!may_overlap(a.read_only(), v.read_only()), "v overlaps the matrix");
  const scaled_matrix<S> x = load_scaled(k, a.read_only(), {one_sided_exponent<S>});
  const scaled_matrix<S> turned = load_scaled(k, v.read_only());
  // What the user's type can hold decides what counts as orthogonal.
  rotation_threshold<real_of<S>> worth = one_sided_threshold<S>(a.rows);
  worth.relative = std::max<real_of<S>>(worth.relative, 2 * epsilon_of<T>);
  if (!sweeper<S, K>(k, a.cols, ordering, {}, false).one_sided(x.values.ref(), turned.values.ref(), worth))
    return false;
  store_unscaled(k, x.values.ref(), x.exponent, a);
  store_unscaled(k, turned.values.ref(), turned.exponent, v);
  return true;
}

}  // namespace detail

/// One sweep of the one-sided method, in place: it visits every pair of a's columns, rotates those that are
/// not orthogonal within rounding, and turns v's columns alike. Returns whether it rotated any.
template <detail::any_backend Backend, detail::matrix_output A, detail::matrix_output V>
bool jacobi_sweep(const Backend& backend, A&& a, V&& v, pair_ordering ordering = pair_ordering::round_robin) {
  using T = detail::decomposed_scalar<std::remove_cvref_t<A>, Backend>;
  return detail::sweep_in_place(detail::backend_traits<Backend>::kernels(backend),
                                detail::output<T, Backend>(a), detail::output<T, Backend>(v), ordering);
}

template <detail::any_backend Backend, detail::matrix_output A>
bool jacobi_sweep(const Backend& backend, A&& a, pair_ordering ordering = pair_ordering::round_robin) {
  Eigen::MatrixX<detail::scalar_of<std::remove_cvref_t<A>>> nothing(0, a.cols());
  return jacobi_sweep(backend, a, nothing, ordering);
}

}  // namespace paraxis
