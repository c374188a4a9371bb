#include "instantiate.hpp"
#include "paraxis/primitives/blas/column_tasks.hpp"
#include "paraxis/primitives/blas/cuda/gemm.cuh"

namespace paraxis::detail::cuda {

using complex = complex_number<double>;
using narrow_complex = complex_number<float>;

PARAXIS_FOR_PLAIN_TYPES(gemm);
PARAXIS_FOR_PLAIN_TYPES(gemm_batched);
PARAXIS_FOR_PLAIN_TYPES(gemv_pair);
PARAXIS_FOR_PLAIN_TYPES(hemv);
PARAXIS_FOR_PLAIN_TYPES(herk);

PARAXIS_ENTRY_TASK(add_entries);
PARAXIS_ENTRY_TASK(fill_uniform);
PARAXIS_PLAIN_TASK(PARAXIS_ENTRY_TASK, fill_diagonal);
PARAXIS_PLAIN_TASK(PARAXIS_ENTRY_TASK, make_hermitian);
PARAXIS_PLAIN_TASK(PARAXIS_ITEM_TASK, measure_columns);

// Between working types.
PARAXIS_ENTRY_TASK(copy_entries<double, double>);
PARAXIS_ENTRY_TASK(copy_entries<float, float>);
PARAXIS_ENTRY_TASK(copy_entries<float, double>);
PARAXIS_ENTRY_TASK(copy_entries<double, float>);
PARAXIS_ENTRY_TASK(copy_entries<complex, complex>);
PARAXIS_ENTRY_TASK(copy_entries<narrow_complex, narrow_complex>);
PARAXIS_ENTRY_TASK(copy_entries<narrow_complex, complex>);
PARAXIS_ENTRY_TASK(copy_entries<complex, narrow_complex>);
PARAXIS_ENTRY_TASK(copy_entries<complex, double>);
PARAXIS_ENTRY_TASK(copy_entries<double, complex>);
PARAXIS_ENTRY_TASK(copy_entries<narrow_complex, double>);

// The tasks that touch a user's own scalar type.
PARAXIS_ITEM_TASK(find_phases<double, double>);
PARAXIS_ITEM_TASK(find_phases<float, double>);
PARAXIS_ITEM_TASK(find_phases<float, float>);
PARAXIS_ITEM_TASK(find_phases<std::complex<double>, complex>);
PARAXIS_ITEM_TASK(find_phases<std::complex<float>, complex>);
PARAXIS_ITEM_TASK(find_phases<std::complex<float>, narrow_complex>);
PARAXIS_ENTRY_TASK(copy_entries<std::complex<double>, complex>);
PARAXIS_ENTRY_TASK(copy_entries<complex, std::complex<double>>);
PARAXIS_ENTRY_TASK(copy_entries<std::complex<float>, complex>);
PARAXIS_ENTRY_TASK(copy_entries<complex, std::complex<float>>);
PARAXIS_ENTRY_TASK(copy_entries<std::complex<float>, narrow_complex>);
PARAXIS_ENTRY_TASK(copy_entries<narrow_complex, std::complex<float>>);
PARAXIS_ITEM_TASK(measure_columns<std::complex<float>>);
PARAXIS_ITEM_TASK(measure_columns<std::complex<double>>);

}  // namespace paraxis::detail::cuda
