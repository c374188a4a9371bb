#include "instantiate.hpp"
#include "paraxis/kmeans/sparse/cpu/cluster_sums.hpp"
#include "paraxis/kmeans/sparse/cpu/multiply_rows.hpp"

namespace paraxis::detail::cpu {

PARAXIS_INSTANTIATE(multiply_rows<float, float>);
PARAXIS_INSTANTIATE(multiply_rows<float, double>);
PARAXIS_INSTANTIATE(multiply_rows<double, float>);
PARAXIS_INSTANTIATE(multiply_rows<double, double>);
PARAXIS_FOR_REALS(sum_sparse_clusters);

}  // namespace paraxis::detail::cpu
