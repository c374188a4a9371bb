#include "paraxis/backend/cuda/nearest_search.cuh"
#include "paraxis/backend/cuda/point_distances.cuh"
#include "paraxis/tasks/clusters.hpp"
#include "paraxis/tasks/seeding.hpp"

namespace paraxis::detail::cuda {

using T = float;

#include "clusters.inc"

}  // namespace paraxis::detail::cuda
