#include "instantiate.hpp"
#include "paraxis/primitives/condensed/definitions.hpp"

namespace paraxis::detail {

PARAXIS_DECOMPOSITION_ENTRY(condense);

}  // namespace paraxis::detail
