#include "paraxis/primitives/jacobi/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/primitives/jacobi/cpu/block_pairs.hpp"

namespace paraxis::detail::cpu {

PARAXIS_FOR_WORKING_TYPES(sweep_pairs);
PARAXIS_FOR_WORKING_TYPES(rotate_block_pairs);
PARAXIS_FOR_WORKING_TYPES(sweep_column_pairs);

}  // namespace paraxis::detail::cpu
