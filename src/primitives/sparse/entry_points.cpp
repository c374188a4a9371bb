#include "instantiate.hpp"
#include "paraxis/primitives/sparse/definitions.hpp"

namespace paraxis::detail {

PARAXIS_REAL_ENTRY(summarize_sparse_table);
PARAXIS_REAL_ENTRY(project_sparse_rows);

}  // namespace paraxis::detail
