#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/data/eigen.hpp"
#include "paraxis/svd/least_squares/entry_points.hpp"

namespace paraxis {

/// What `least_squares` found.
template <class T>
struct least_squares_result {
  Eigen::MatrixX<T> solution;                         ///< n x r: a column for each of b's.
  Eigen::VectorX<detail::real_of<T>> residual_norms;  ///< |A x - b| for each of them.
  index_t rank = 0;                                   ///< Of A, with any intercept.
  std::vector<warning> warnings{};                    ///< Dependent columns give one.
  Eigen::VectorX<T> intercepts{};  ///< One for each of b's columns; 0 unless they were asked for.
};

/// The x of least norm among those that minimise |A x - b|, for A of m x n and each column of b, m x r. Both
/// have one scalar type, which is any that `svd` takes. Throws `invalid_input` if the solution overflows.
///
/// Unlike `svd::solve`, it finds a matrix to have full rank whatever units its columns are in.
template <detail::any_backend Backend, detail::matrix_input A, detail::matrix_input B>
least_squares_result<detail::scalar_of<A>> least_squares(const Backend& backend, const A& a, const B& b,
                                                         const least_squares_options& options = {}) {
  using T = detail::decomposed_scalar<A, Backend>;
  using input = detail::any_input<T, Backend>;
  auto fit =
      detail::solve_least_squares(detail::executor_for(backend), input(a).ref(), input(b).ref(), options);
  return {detail::eigen_copy<Eigen::MatrixX<T>>(fit.solution.ref()),
          detail::eigen_copy<Eigen::VectorX<detail::real_of<T>>>(fit.residual_norms.ref()), fit.rank,
          std::move(fit.warnings), detail::eigen_copy<Eigen::VectorX<T>>(fit.intercepts.ref())};
}

}  // namespace paraxis

PARAXIS_END_HEADER
