#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/primitives/blas/scaled_matrix.hpp"
#include "paraxis/primitives/condensed/divide/divide_and_conquer.hpp"
#include "paraxis/primitives/condensed/householder_reduction.hpp"

namespace paraxis::detail {

/// A stack's eigenvalues or singular values: a Householder reduction, and then divide and conquer. The
/// matrices are square or tall, and scaled to about 1. They hold the reflectors for as long as this lasts.
template <class S, blas_kernels<S> K>
class diagonalization {
 public:
  diagonalization(const K& k, spectral_problem problem, const matrix_stack<S>& a, bool wants_vectors,
                  const progress_callback& progress = {})
      : k_(k),
        form_(reduce_to_condensed(k, a, problem == spectral_problem::eigenvalues, wants_vectors, progress)),
        solver_(k, problem, form_.diagonals, form_.off_diagonals, wants_vectors,
                {progress, "divide and conquer"}) {}

  /// Descending and resident, with a column for each matrix. Those of one that did not converge are NaN.
  [[nodiscard]] matrix_ref<const real_of<S>> values() const { return solver_.values(); }

  /// Those of the one matrix, on the host.
  [[nodiscard]] std::vector<working_real<S>> checked_values() const {
    std::vector<working_real<S>> found = fetch_line(k_, values());
    if (!is_finite_number(found.front())) throw not_converged("divide and conquer did not converge");
    return found;
  }

  /// The leading `cols` vectors, of `rows` entries. Each side can be taken once.
  [[nodiscard]] working_stack<S> take_vectors(vector_side side, index_t rows, index_t cols) {
    working_stack<S> vectors(k_, rows, cols, values().cols);
    if (cols == 0) return vectors;
    solver_.take_vectors(side, vectors.ref());
    back_transform(k_, form_, side, vectors.ref());
    return vectors;
  }

 private:
  const K& k_;
  condensed_form<S> form_;
  divide_and_conquer<S, K> solver_;
};

}  // namespace paraxis::detail
