#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/tasks/row_measures.hpp"

namespace paraxis::detail::cuda {

template void kernels::for_items(index_t, const count_odd_cells<double>&) const;
template void kernels::for_items(index_t, const count_odd_cells<float>&) const;
template void kernels::for_items(index_t, const measure_against_axes<double>&) const;
template void kernels::for_items(index_t, const measure_against_axes<float>&) const;
template void kernels::for_items(index_t, const sum_row_squares&) const;

}  // namespace paraxis::detail::cuda
