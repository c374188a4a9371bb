#include "instantiate.hpp"
#include "paraxis/kmeans/sparse/definitions.hpp"

namespace paraxis::detail {

template struct sparse_clustering<float, PARAXIS_EXECUTOR>;
template struct sparse_clustering<double, PARAXIS_EXECUTOR>;

}  // namespace paraxis::detail
