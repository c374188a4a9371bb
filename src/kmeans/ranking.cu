#include "instantiate.hpp"
#include "paraxis/kmeans/cuda/rank_centroids.cuh"

namespace paraxis::detail::cuda {

PARAXIS_FOR_REALS(rank_centroids);

}  // namespace paraxis::detail::cuda
