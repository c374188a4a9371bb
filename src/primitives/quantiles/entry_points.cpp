#include "instantiate.hpp"
#include "paraxis/primitives/quantiles/definitions.hpp"

namespace paraxis::detail {

PARAXIS_REAL_ENTRY(table_quantiles);

}  // namespace paraxis::detail
