#include "paraxis/kmeans/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/kmeans/cpu/nearest_search.hpp"
#include "paraxis/kmeans/cpu/point_distances.hpp"
#include "paraxis/kmeans/cpu/sorted_sums.hpp"

namespace paraxis::detail::cpu {

PARAXIS_FOR_REALS(search_nearest);
PARAXIS_FOR_REALS(sum_clusters);
PARAXIS_FOR_REALS(measure_rows);
PARAXIS_FOR_REALS(point_distances);
PARAXIS_FOR_REALS(try_seeds);

}  // namespace paraxis::detail::cpu
