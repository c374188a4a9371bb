#include "instantiate.hpp"
#include "paraxis/kmeans/cuda/nearest_search.cuh"
#include "paraxis/kmeans/cuda/point_distances.cuh"

namespace paraxis::detail::cuda {

PARAXIS_INSTANTIATE(search_nearest<double>);
PARAXIS_INSTANTIATE(sum_clusters<double>);
PARAXIS_INSTANTIATE(measure_rows<double>);
PARAXIS_INSTANTIATE(point_distances<double>);
PARAXIS_INSTANTIATE(try_seeds<double>);

}  // namespace paraxis::detail::cuda
