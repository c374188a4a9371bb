#include "instantiate.hpp"
#include "paraxis/pca/definitions.hpp"

namespace paraxis::detail {

PARAXIS_REAL_ENTRY(fit_pca);
PARAXIS_REAL_ENTRY(extend_summary);
PARAXIS_REAL_ENTRY(join_summaries);
PARAXIS_REAL_ENTRY(solve_partial_fit);
PARAXIS_REAL_ENTRY(write_scores);
PARAXIS_REAL_ENTRY(write_reconstruction);

}  // namespace paraxis::detail
