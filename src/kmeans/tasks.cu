// The tasks of k-means that are the same for every type of table.

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/lloyd_tasks.hpp"
#include "paraxis/kmeans/seeding_tasks.hpp"

namespace paraxis::detail::cuda {

template void kernels::for_entries(index_t, index_t, const adopt_nearer&) const;
template void kernels::for_entries(index_t, index_t, const fill_values<double>&) const;
template void kernels::for_entries(index_t, index_t, const fill_values<int>&) const;
template void kernels::for_entries(index_t, index_t, const fill_values<lloyd_status>&) const;
template void kernels::for_entries(index_t, index_t, const pick_rows&) const;

template void kernels::for_items(index_t, const find_farthest&) const;
template void kernels::for_items(index_t, const find_outside<int>&) const;
template void kernels::for_items(index_t, const weigh_chunks&) const;

}  // namespace paraxis::detail::cuda
