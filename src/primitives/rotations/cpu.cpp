#include "paraxis/primitives/rotations/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/primitives/rotations/cpu/householder_basis.hpp"
#include "paraxis/primitives/rotations/cpu/strips.hpp"
#include "paraxis/primitives/rotations/cpu/tsqr.hpp"

namespace paraxis::detail::cpu {

PARAXIS_FOR_REALS(tsqr);
PARAXIS_FOR_PLAIN_TYPES(reflect_directly);

}  // namespace paraxis::detail::cpu
