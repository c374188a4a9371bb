#include "instantiate.hpp"
#include "paraxis/svd/batched/definitions.hpp"

namespace paraxis::detail {

PARAXIS_PORTABLE_ENTRY(make_batch_model);
PARAXIS_PORTABLE_ENTRY(solve_by_batch);

}  // namespace paraxis::detail
