#pragma once

#include "paraxis/svd/least_squares/fit.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/data/eigen.hpp"

namespace paraxis {

/// The x of least norm among those that minimise |A x - b|, for each column of b.
///
/// Unlike `svd::solve`, it finds a matrix to have full rank whatever units its columns are in.
template <detail::any_backend Backend, detail::matrix_input A, detail::matrix_input B>
least_squares_result<detail::scalar_of<A>> least_squares(const Backend& backend, const A& a, const B& b,
                                                         const least_squares_options& options = {}) {
  using T = detail::decomposed_scalar<A, Backend>;
  using input = detail::any_input<T, Backend>;
  return detail::solve_least_squares(detail::backend_traits<Backend>::kernels(backend), input(a).ref(),
                                     input(b).ref(), options);
}

}  // namespace paraxis
