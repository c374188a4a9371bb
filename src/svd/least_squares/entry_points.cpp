#include "instantiate.hpp"
#include "paraxis/svd/least_squares/definitions.hpp"

namespace paraxis::detail {

PARAXIS_DECOMPOSITION_ENTRY(solve_least_squares);

}  // namespace paraxis::detail
