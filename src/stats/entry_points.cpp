#include "instantiate.hpp"
#include "paraxis/stats/definitions.hpp"

namespace paraxis::detail {

PARAXIS_REAL_ENTRY(describe_table);
PARAXIS_REAL_ENTRY(flag_outliers);
PARAXIS_REAL_ENTRY(row_masses_of);
PARAXIS_REAL_ENTRY(place_rows);
PARAXIS_REAL_ENTRY(fit_and_place_rows);
PARAXIS_ENTRY(correlate_table);

}  // namespace paraxis::detail
