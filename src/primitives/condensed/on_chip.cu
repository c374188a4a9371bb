#include "instantiate.hpp"
#include "paraxis/primitives/condensed/cuda/on_chip.cuh"

namespace paraxis::detail::cuda {

PARAXIS_FOR_PLAIN_TYPES(reduce_on_chip);

}  // namespace paraxis::detail::cuda
