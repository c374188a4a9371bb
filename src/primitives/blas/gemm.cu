#include "instantiate.hpp"
#include "paraxis/primitives/blas/column_tasks.hpp"
#include "paraxis/primitives/blas/cuda/gemm.cuh"

namespace paraxis::detail::cuda {

using complex = complex_number<double>;

PARAXIS_INSTANTIATE(gemm<double>);
PARAXIS_INSTANTIATE(gemm<complex>);
PARAXIS_INSTANTIATE(gemv_pair<double>);
PARAXIS_INSTANTIATE(gemv_pair<complex>);
PARAXIS_INSTANTIATE(hemv<double>);
PARAXIS_INSTANTIATE(hemv<complex>);
PARAXIS_INSTANTIATE(herk<double>);
PARAXIS_INSTANTIATE(herk<complex>);

PARAXIS_ENTRY_TASK(add_entries);
PARAXIS_ENTRY_TASK(fill_uniform);
PARAXIS_ENTRY_TASK(fill_diagonal<double>);
PARAXIS_ENTRY_TASK(fill_diagonal<complex>);
PARAXIS_ENTRY_TASK(make_hermitian<double>);
PARAXIS_ENTRY_TASK(make_hermitian<complex>);
PARAXIS_ENTRY_TASK(copy_entries<double, double>);
PARAXIS_ENTRY_TASK(copy_entries<complex, complex>);
PARAXIS_ENTRY_TASK(copy_entries<complex, double>);
PARAXIS_ENTRY_TASK(copy_entries<double, complex>);
PARAXIS_ITEM_TASK(measure_columns<double>);
PARAXIS_ITEM_TASK(measure_columns<complex>);
PARAXIS_ITEM_TASK(find_phases<double>);

// The tasks that touch a user's own scalar type.
PARAXIS_ENTRY_TASK(copy_entries<float, double>);
PARAXIS_ENTRY_TASK(copy_entries<double, float>);
PARAXIS_ITEM_TASK(measure_columns<float>);
PARAXIS_ITEM_TASK(find_phases<float>);
PARAXIS_ENTRY_TASK(copy_entries<std::complex<float>, complex>);
PARAXIS_ENTRY_TASK(copy_entries<complex, std::complex<float>>);
PARAXIS_ITEM_TASK(measure_columns<std::complex<float>>);
PARAXIS_ITEM_TASK(find_phases<std::complex<float>>);
PARAXIS_ENTRY_TASK(copy_entries<std::complex<double>, complex>);
PARAXIS_ENTRY_TASK(copy_entries<complex, std::complex<double>>);
PARAXIS_ITEM_TASK(measure_columns<std::complex<double>>);
PARAXIS_ITEM_TASK(find_phases<std::complex<double>>);

}  // namespace paraxis::detail::cuda
