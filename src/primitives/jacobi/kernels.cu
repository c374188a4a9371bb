#include "instantiate.hpp"
#include "paraxis/primitives/jacobi/cuda/block_pairs.cuh"

namespace paraxis::detail::cuda {

using complex = complex_number<double>;

PARAXIS_INSTANTIATE(sweep_pairs<double>);
PARAXIS_INSTANTIATE(sweep_pairs<complex>);
PARAXIS_INSTANTIATE(rotate_block_pairs<double>);
PARAXIS_INSTANTIATE(rotate_block_pairs<complex>);
PARAXIS_INSTANTIATE(sweep_column_pairs<double>);
PARAXIS_INSTANTIATE(sweep_column_pairs<complex>);

PARAXIS_ITEM_TASK(move_blocks<double>);
PARAXIS_ITEM_TASK(move_blocks<complex>);

}  // namespace paraxis::detail::cuda
