#include "instantiate.hpp"
#include "paraxis/primitives/jacobi/definitions.hpp"

namespace paraxis::detail {

PARAXIS_DECOMPOSITION_ENTRY(norm_off_diagonal);
PARAXIS_DECOMPOSITION_ENTRY(sweep_in_place);

}  // namespace paraxis::detail
