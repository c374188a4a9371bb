#include "instantiate.hpp"
#include "paraxis/svd/batched/definitions.hpp"

namespace paraxis::detail {

PARAXIS_PORTABLE_ENTRY(make_batch_model);

}  // namespace paraxis::detail
