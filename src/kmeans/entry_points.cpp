#include "instantiate.hpp"
#include "paraxis/kmeans/definitions.hpp"

namespace paraxis::detail {

PARAXIS_REAL_ENTRY(fit_kmeans);
PARAXIS_REAL_ENTRY(serve_labels);
PARAXIS_REAL_ENTRY(serve_nearest);
PARAXIS_REAL_ENTRY(serve_distances);
PARAXIS_REAL_ENTRY(predict_labels);
PARAXIS_REAL_ENTRY(measure_distances);
PARAXIS_REAL_ENTRY(assign_to_centroids);
PARAXIS_REAL_ENTRY(move_to_means);
PARAXIS_REAL_ENTRY(lloyd_step);

}  // namespace paraxis::detail
