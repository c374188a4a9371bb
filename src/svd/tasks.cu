#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/svd/refinement_tasks.hpp"

namespace paraxis::detail::cuda {

PARAXIS_ITEM_TASK(find_small_angles<double>);
PARAXIS_ITEM_TASK(find_small_angles<complex_number<double>>);

}  // namespace paraxis::detail::cuda
