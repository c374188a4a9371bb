#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/scores/tasks.hpp"

namespace paraxis::detail::cuda {

template void kernels::for_items(index_t, const find_largest_label&) const;

template void kernels::for_entries(index_t, index_t, const draw_by_cluster&) const;
template void kernels::for_entries(index_t, index_t, const find_worst_overlap&) const;
template void kernels::for_entries(index_t, index_t, const gather_positions<float>&) const;
template void kernels::for_entries(index_t, index_t, const gather_positions<double>&) const;
template void kernels::for_entries(index_t, index_t, const measure_from_means<float>&) const;
template void kernels::for_entries(index_t, index_t, const measure_from_means<double>&) const;
template void kernels::for_entries(index_t, index_t, const take_silhouettes&) const;

}  // namespace paraxis::detail::cuda
