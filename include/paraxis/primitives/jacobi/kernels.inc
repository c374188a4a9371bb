// One step of a block Jacobi sweep. Each slot of the step is a pair of blocks of columns.
// kernels.hpp declares them for each executor.

/// Runs `sweep_block` on each slot, and records the outcome.
template <class S>
void sweep_pairs(const executor& /*on*/, const block_step<S>& step,
                 const rotation_threshold<real_of<S>>& threshold);

/// Multiplies each slot's columns by its rotations, if there were any.
template <class S>
void rotate_block_pairs(const executor& /*on*/, const matrix_ref<S>& matrix, const block_step<S>& step,
                        pair_side side);

/// Both of these, with each slot's block starting as the Gram matrix of its columns.
template <class S>
void sweep_column_pairs(const executor& /*on*/, const matrix_ref<S>& x, const block_step<S>& step,
                        const rotation_threshold<real_of<S>>& threshold);
