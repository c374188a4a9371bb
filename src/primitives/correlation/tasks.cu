#include "instantiate.hpp"
#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/correlation/axis_errors.hpp"
#include "paraxis/primitives/correlation/symmetric_update.hpp"

namespace paraxis::detail::cuda {

PARAXIS_ENTRY_TASK(apply_symmetric_update);
PARAXIS_ENTRY_TASK(pack_upper_triangle);
PARAXIS_ITEM_TASK(spread_along_axes);

}  // namespace paraxis::detail::cuda
