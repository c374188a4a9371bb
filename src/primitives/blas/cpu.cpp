#include "paraxis/primitives/blas/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/primitives/blas/cpu/digit_syrk.hpp"
#include "paraxis/primitives/blas/cpu/gemm.hpp"
#include "paraxis/primitives/blas/cpu/table_gemm.hpp"

namespace paraxis::detail::cpu {

PARAXIS_FOR_REALS(syrk_with_totals);
PARAXIS_FOR_REALS(table_syrk);
PARAXIS_INSTANTIATE(table_gemm<float, float>);
PARAXIS_INSTANTIATE(table_gemm<float, double>);
PARAXIS_INSTANTIATE(table_gemm<double, double>);
PARAXIS_FOR_REALS(thin_gemm);
PARAXIS_FOR_WORKING_TYPES(gemm);
PARAXIS_FOR_WORKING_TYPES(gemv_pair);
PARAXIS_FOR_WORKING_TYPES(hemv);
PARAXIS_FOR_WORKING_TYPES(herk);

}  // namespace paraxis::detail::cpu
