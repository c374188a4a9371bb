#include "paraxis/kmeans/cuda/nearest_search.cuh"
#include "paraxis/kmeans/cuda/point_distances.cuh"
#include "paraxis/kmeans/lloyd_tasks.hpp"
#include "paraxis/kmeans/seeding_tasks.hpp"

namespace paraxis::detail::cuda {

using T = float;

#include "clusters.inc"

}  // namespace paraxis::detail::cuda
