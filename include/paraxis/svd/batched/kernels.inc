// The kernel of batched decompositions. kernels.hpp declares it for each executor.

/// Runs each matrix through a `batch_item`, with Jacobi sweeps between its start and its finish.
template <class T>
void solve_batch(const executor& /*on*/, const batch_job<T>& job, const stage& stage);
