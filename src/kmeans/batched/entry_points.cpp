#include "instantiate.hpp"
#include "paraxis/kmeans/batched/definitions.hpp"

namespace paraxis::detail {

PARAXIS_REAL_ENTRY(fit_batch);
PARAXIS_REAL_ENTRY(predict_batch);

}  // namespace paraxis::detail
