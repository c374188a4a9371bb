#include "instantiate.hpp"
#include "paraxis/primitives/correlation/definitions.hpp"

namespace paraxis::detail {

PARAXIS_REAL_ENTRY(write_pair_statistics);

}  // namespace paraxis::detail
