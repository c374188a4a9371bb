#include "instantiate.hpp"
#include "paraxis/primitives/reductions/definitions.hpp"

namespace paraxis::detail {

PARAXIS_REAL_ENTRY(summarize_table);
PARAXIS_REAL_ENTRY(map_columns);
PARAXIS_REAL_ENTRY(average_present_cells);
PARAXIS_REAL_ENTRY(fill_missing_cells);

}  // namespace paraxis::detail
