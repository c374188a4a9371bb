#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/reductions/missing_tasks.hpp"
#include "paraxis/stats/tasks.hpp"

namespace paraxis::detail::cuda {

template void kernels::for_items(index_t, const count_odd_cells<double>&) const;
template void kernels::for_items(index_t, const count_odd_cells<float>&) const;
template void kernels::for_items(index_t, const measure_against_axes<double>&) const;
template void kernels::for_items(index_t, const measure_against_axes<float>&) const;
template void kernels::for_items(index_t, const sum_row_squares&) const;

template void kernels::for_entries(index_t, index_t, const fill_gaps<double>&) const;
template void kernels::for_entries(index_t, index_t, const fill_gaps<float>&) const;
template void kernels::for_items(index_t, const count_gaps<double>&) const;
template void kernels::for_items(index_t, const count_gaps<float>&) const;
template void kernels::for_items(index_t, const gather_present<double>&) const;
template void kernels::for_items(index_t, const gather_present<float>&) const;
template void kernels::for_items(index_t, const marginal_distances<double>&) const;
template void kernels::for_items(index_t, const marginal_distances<float>&) const;

}  // namespace paraxis::detail::cuda
