#include "instantiate.hpp"
#include "paraxis/eigh/definitions.hpp"

namespace paraxis::detail {

PARAXIS_DECOMPOSITION_ENTRY(make_eigh_model);
PARAXIS_REAL_ENTRY(make_implicit_eigh_model);
PARAXIS_DECOMPOSITION_ENTRY(project_rows);

}  // namespace paraxis::detail
