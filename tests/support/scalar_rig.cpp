#include "support/scalar_rig.hpp"

namespace paraxis::detail {

PARAXIS_DECOMPOSITIONS(template, cpu::kernels)
PARAXIS_DECOMPOSITIONS_OF(template, cpu::kernels, long double)

}  // namespace paraxis::detail
