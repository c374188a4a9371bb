// The host's side of the GPU's decompositions, for the tests that use them.

#include "support/scalar_rig.hpp"

#ifdef PARAXIS_TEST_CUDA
namespace paraxis::detail {

PARAXIS_DECOMPOSITIONS(template, cuda::kernels)

}  // namespace paraxis::detail
#endif
