#pragma once

#include <algorithm>

#include "paraxis/primitives/condensed/diagonalize.hpp"
#include "paraxis/svd/batched/reduction_tasks.hpp"

// A batch of matrices that are too large for Jacobi's method to pay.
namespace paraxis::detail {

/// A CPU sweeps many matrices at once in the lanes of its vectors, so it does that for longer.
template <class K, class T>
bool suits_reduction(const batch_job<T>& job) {
  if constexpr (K::on_device) {
    // Very tall matrices would not fit on the chip, and be reduced one by one.
    return job.cols() > (job.is_hermitian ? 6 : (job.rows() > 2048 ? 64 : 20));
  } else {
    return job.cols() > (job.is_hermitian ? 32 : (sizeof(real_of<T>) == 4 ? 64 : 48));
  }
}

template <class T, blas_kernels<plain_of<T>> K>
void reduce_together(const K& k, const batch_job<T>& job) {
  using S = plain_of<T>;
  const working_stack<S> a(k, job.rows(), job.cols(), job.count);
  const auto loaded = k.template allocate<loaded_matrix<real_of<T>>>(1, job.count);
  k.for_items(job.count, load_matrices<T>{job, a.ref(), loaded.data()});
  diagonalization<S, K> solver(
      k, job.is_hermitian ? spectral_problem::eigenvalues : spectral_problem::singular_values, a.ref(),
      !job.right.first.empty());
  const working_stack<S> left = solver.take_vectors(vector_side::left, job.rows(), job.left.first.cols);
  const working_stack<S> right = solver.take_vectors(vector_side::right, job.cols(), job.right.first.cols);
  const store_results<T> store{job, loaded.data(), solver.values(), left.ref(), right.ref()};
  k.for_items(job.count * store.columns(), store);
}

/// A device takes as many matrices at once as keep its workspace modest, and a CPU's thread takes one.
template <class T, blas_kernels<plain_of<T>> K>
void solve_by_reduction(const K& k, const batch_job<T>& job, const stage& stage) {
  if constexpr (K::on_device) {
    constexpr double bytes_at_once = 128 << 20;
    const double each = bytes_of<T>(job.rows(), std::max(job.cols(), job.left.first.cols));
    const auto pieces = partition::into(
        job.count, ceil_div(job.count, std::max<index_t>(1, static_cast<index_t>(bytes_at_once / each))), 1);
    for (index_t piece = 0; piece < pieces.count(); ++piece) {
      stage.report(piece, pieces.count());
      reduce_together(k, job.part(pieces.first(piece), pieces.size(piece)));
    }
    k.finish();
    stage.report(1.0);
  } else {
    const K alone{k.simd};
    const bool are_many = 2 * job.count > k.threads;
    (are_many ? k : alone).for_each(job.count, stage, [&](index_t index, int /*worker*/) {
      reduce_together(are_many ? alone : k, job.part(index, 1));
    });
  }
}

}  // namespace paraxis::detail
