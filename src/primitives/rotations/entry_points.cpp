#include "instantiate.hpp"
#include "paraxis/primitives/rotations/definitions.hpp"

namespace paraxis::detail {

PARAXIS_REAL_ENTRY(apply_givens);
PARAXIS_LONG_DOUBLE_ENTRY(apply_givens);
PARAXIS_DECOMPOSITION_ENTRY(factor_householder);
PARAXIS_DECOMPOSITION_ENTRY(multiply_by_reflectors);
PARAXIS_DECOMPOSITION_ENTRY(orthogonality_loss);
PARAXIS_DECOMPOSITION_ENTRY(factorization_residual);

}  // namespace paraxis::detail
