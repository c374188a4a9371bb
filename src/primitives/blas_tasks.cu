#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/blas/column_tasks.hpp"
#include "paraxis/primitives/blas/entry_tasks.hpp"

namespace paraxis::detail::cuda {

// The tasks that touch a user's own scalar type.

using complex = complex_number<double>;

template void kernels::for_entries(index_t, index_t, const copy_entries<float, double>&) const;
template void kernels::for_entries(index_t, index_t, const copy_entries<double, float>&) const;
template void kernels::for_items(index_t, const measure_columns<float>&) const;
template void kernels::for_items(index_t, const find_phases<float>&) const;

template void kernels::for_entries(index_t, index_t, const copy_entries<std::complex<float>, complex>&) const;
template void kernels::for_entries(index_t, index_t, const copy_entries<complex, std::complex<float>>&) const;
template void kernels::for_items(index_t, const measure_columns<std::complex<float>>&) const;
template void kernels::for_items(index_t, const find_phases<std::complex<float>>&) const;

template void kernels::for_entries(index_t, index_t,
                                   const copy_entries<std::complex<double>, complex>&) const;
template void kernels::for_entries(index_t, index_t,
                                   const copy_entries<complex, std::complex<double>>&) const;
template void kernels::for_items(index_t, const measure_columns<std::complex<double>>&) const;
template void kernels::for_items(index_t, const find_phases<std::complex<double>>&) const;

template void kernels::for_items(index_t, const find_phases<double>&) const;
template void kernels::for_entries(index_t, index_t, const rotate_pairs<float>&) const;
template void kernels::for_entries(index_t, index_t, const rotate_pairs<double>&) const;

}  // namespace paraxis::detail::cuda
