#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/svd/refinement_tasks.hpp"

namespace paraxis::detail::cuda {

PARAXIS_PLAIN_TASK(PARAXIS_ITEM_TASK, find_small_angles);

}  // namespace paraxis::detail::cuda
