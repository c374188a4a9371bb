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
PARAXIS_FOR_PLAIN_TYPES(gemm);
PARAXIS_INSTANTIATE(gemm<long double>);
PARAXIS_FOR_PLAIN_TYPES(gemm_batched);
PARAXIS_INSTANTIATE(gemm_batched<long double>);
PARAXIS_FOR_PLAIN_TYPES(gemv_pair);
PARAXIS_INSTANTIATE(gemv_pair<long double>);
PARAXIS_FOR_PLAIN_TYPES(hemv);
PARAXIS_INSTANTIATE(hemv<long double>);
PARAXIS_FOR_PLAIN_TYPES(herk);
PARAXIS_INSTANTIATE(herk<long double>);

}  // namespace paraxis::detail::cpu
