#include "instantiate.hpp"
#include "paraxis/kmeans/scores/definitions.hpp"

namespace paraxis::detail {

PARAXIS_REAL_ENTRY(silhouette_score);
PARAXIS_REAL_ENTRY(calinski_harabasz_score);
PARAXIS_REAL_ENTRY(davies_bouldin_score);
PARAXIS_REAL_ENTRY(score_counts);

}  // namespace paraxis::detail
