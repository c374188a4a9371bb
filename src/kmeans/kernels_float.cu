#include "instantiate.hpp"
#include "paraxis/kmeans/cuda/nearest_search.cuh"
#include "paraxis/kmeans/cuda/point_distances.cuh"

namespace paraxis::detail::cuda {

PARAXIS_INSTANTIATE(search_nearest<float>);
PARAXIS_INSTANTIATE(sum_clusters<float>);
PARAXIS_INSTANTIATE(measure_rows<float>);
PARAXIS_INSTANTIATE(point_distances<float>);
PARAXIS_INSTANTIATE(try_seeds<float>);

}  // namespace paraxis::detail::cuda
