#include "instantiate.hpp"
#include "paraxis/primitives/condensed/band/cuda/two_stages.cuh"

namespace paraxis::detail::cuda {

PARAXIS_FOR_REALS(two_stages_pay);
PARAXIS_FOR_REALS(factor_panel);
PARAXIS_FOR_REALS(symm);
PARAXIS_FOR_REALS(syr2k);
PARAXIS_FOR_REALS(chase_bulges);
PARAXIS_FOR_REALS(apply_chase);

}  // namespace paraxis::detail::cuda
