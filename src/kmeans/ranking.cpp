#include "paraxis/kmeans/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/kmeans/cpu/rank_centroids.hpp"

namespace paraxis::detail::cpu {

PARAXIS_FOR_REALS(rank_centroids);

}  // namespace paraxis::detail::cpu
