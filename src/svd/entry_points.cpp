#include "instantiate.hpp"
#include "paraxis/svd/definitions.hpp"

namespace paraxis::detail {

PARAXIS_DECOMPOSITION_ENTRY(make_svd_model);
PARAXIS_REAL_ENTRY(make_implicit_svd_model);
PARAXIS_DECOMPOSITION_ENTRY(solve_by_svd);
PARAXIS_DECOMPOSITION_ENTRY(write_pseudo_inverse);
PARAXIS_DECOMPOSITION_ENTRY(write_approximation);
PARAXIS_DECOMPOSITION_ENTRY(write_basis);

}  // namespace paraxis::detail
