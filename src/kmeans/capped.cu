#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/capped/tasks.hpp"

namespace paraxis::detail::cuda {

PARAXIS_ENTRY_TASK(keep_listed);
PARAXIS_ITEM_TASK(choose_cheapest);
PARAXIS_ENTRY_TASK(add_counts);
PARAXIS_ENTRY_TASK(gather_candidates);

}  // namespace paraxis::detail::cuda
