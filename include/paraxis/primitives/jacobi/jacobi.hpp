#pragma once

#include <cmath>
#include <limits>
#include <type_traits>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/jacobi/entry_points.hpp"

// The parts of Jacobi's method.
namespace paraxis {

/// Every pair of `size` indices once, as steps whose pairs are disjoint. The lower index of a pair comes
/// first. Throws `invalid_input` for a negative size.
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

/// The Frobenius norm of everything but the diagonal. No square needs to be in range. Throws `invalid_input`
/// if the norm itself overflows.
template <detail::any_backend Backend, detail::matrix_input X>
detail::real_of<detail::scalar_of<X>> off_diagonal_norm(const Backend& backend, const X& a) {
  using T = detail::decomposed_scalar<X, Backend>;
  return detail::norm_off_diagonal(detail::executor_for(backend), detail::any_input<T, Backend>(a).ref());
}

/// One sweep of the one-sided method, in place: it visits every pair of a's columns, rotates those that are
/// not orthogonal within rounding, and turns v's columns alike. Returns whether it rotated any. Throws
/// `invalid_input` if `v` overlaps `a`, or has another number of columns.
template <detail::any_backend Backend, detail::matrix_output A, detail::matrix_output V>
bool jacobi_sweep(const Backend& backend, A&& a, V&& v, pair_ordering ordering = pair_ordering::round_robin) {
  using T = detail::decomposed_scalar<std::remove_cvref_t<A>, Backend>;
  return detail::sweep_in_place(detail::executor_for(backend), detail::output<T, Backend>(a),
                                detail::output<T, Backend>(v), ordering);
}

template <detail::any_backend Backend, detail::matrix_output A>
bool jacobi_sweep(const Backend& backend, A&& a, pair_ordering ordering = pair_ordering::round_robin) {
  Eigen::MatrixX<detail::scalar_of<std::remove_cvref_t<A>>> nothing(0, a.cols());
  return jacobi_sweep(backend, a, nothing, ordering);
}

}  // namespace paraxis
