// Wrappers of cuBLAS's gemm, hemv and herk.

#include <cublas_v2.h>

#include <type_traits>

#include "instantiate.hpp"
#include "paraxis/backend/cuda/session.cuh"
#include "paraxis/primitives/blas/cuda/cublas.hpp"
#include "workspace.hpp"

namespace paraxis::detail::cuda {
namespace {

/// cuBLAS's names for a working type.
template <class S>
struct blas;

template <>
struct blas<float> {
  using scalar = float;
  static auto gemm() { return PARAXIS_CUBLAS(cublasSgemm_v2_64); }
  static auto gemm_batched() { return PARAXIS_CUBLAS(cublasSgemmStridedBatched_64); }
  static auto hemv() { return PARAXIS_CUBLAS(cublasSsymv_v2_64); }
  static auto herk() { return PARAXIS_CUBLAS(cublasSsyrk_v2_64); }
};

template <>
struct blas<double> {
  using scalar = double;
  static auto gemm() { return PARAXIS_CUBLAS(cublasDgemm_v2_64); }
  static auto gemm_batched() { return PARAXIS_CUBLAS(cublasDgemmStridedBatched_64); }
  static auto hemv() { return PARAXIS_CUBLAS(cublasDsymv_v2_64); }
  static auto herk() { return PARAXIS_CUBLAS(cublasDsyrk_v2_64); }
};

template <>
struct blas<complex_number<float>> {
  using scalar = cuComplex;
  static auto gemm() { return PARAXIS_CUBLAS(cublasCgemm_v2_64); }
  static auto gemm_batched() { return PARAXIS_CUBLAS(cublasCgemmStridedBatched_64); }
  static auto hemv() { return PARAXIS_CUBLAS(cublasChemv_v2_64); }
  static auto herk() { return PARAXIS_CUBLAS(cublasCherk_v2_64); }
};

template <>
struct blas<complex_number<double>> {
  using scalar = cuDoubleComplex;
  static auto gemm() { return PARAXIS_CUBLAS(cublasZgemm_v2_64); }
  static auto gemm_batched() { return PARAXIS_CUBLAS(cublasZgemmStridedBatched_64); }
  static auto hemv() { return PARAXIS_CUBLAS(cublasZhemv_v2_64); }
  static auto herk() { return PARAXIS_CUBLAS(cublasZherk_v2_64); }
};

template <class S>
auto* native(S* values) {
  using scalar = typename blas<std::remove_const_t<S>>::scalar;
  return reinterpret_cast<std::conditional_t<std::is_const_v<S>, const scalar, scalar>*>(values);
}

/// The leading dimension if the columns are contiguous, else 0. A single row or column has an arbitrary
/// stride.
template <class S>
index_t leading_dimension(const matrix_ref<S>& matrix) {
  if (matrix.rows > 1 && matrix.row_stride != 1) return 0;
  return matrix.cols == 1 ? matrix.rows : matrix.col_stride;
}

struct blas_layout {
  cublasOperation_t operation;
  index_t stride;
};

template <class S>
blas_layout layout_of(const operand<S>& factor) {
  const bool is_conjugated = is_complex<S> && factor.is_conjugated;
  if (const index_t stride = leading_dimension(factor.values); stride > 0 && !is_conjugated)
    return {CUBLAS_OP_N, stride};
  return {is_conjugated ? CUBLAS_OP_C : CUBLAS_OP_T, leading_dimension(factor.values.transposed())};
}

}  // namespace

template <class S>
void cublas_gemm(const session& gpu, const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out,
                 const epilogue& how, const gemm_strides& strides) {
  if (leading_dimension(out) == 0 && out.col_stride == 1)
    return cublas_gemm(gpu, b.transposed(), a.transposed(), out.transposed(), how,
                       {strides.b, strides.a, strides.out, strides.count});
  constexpr const char* action = "multiply two matrices";
  auto* const handle = gpu.resources().blas(gpu.stream());
  const S alpha(static_cast<real_of<S>>(how.alpha));
  const S beta(how.accumulates ? 1 : 0);
  const blas_layout left = layout_of(a);
  const blas_layout right = layout_of(b);
  if (strides.count == 1) {
    check(blas<S>::gemm()(handle, left.operation, right.operation, out.rows, out.cols, a.values.cols,
                          native(&alpha), native(a.values.data), left.stride, native(b.values.data),
                          right.stride, native(&beta), native(out.data), leading_dimension(out)),
          action);
  } else {
    check(blas<S>::gemm_batched()(handle, left.operation, right.operation, out.rows, out.cols, a.values.cols,
                                  native(&alpha), native(a.values.data), left.stride, strides.a,
                                  native(b.values.data), right.stride, strides.b, native(&beta),
                                  native(out.data), leading_dimension(out), strides.out, strides.count),
          action);
  }
}

template <class S>
void cublas_hemv(const session& gpu, const matrix_ref<const S>& a, const S* x, S* y) {
  const S one(1);
  const S zero(0);
  check(blas<S>::hemv()(gpu.resources().blas(gpu.stream()), CUBLAS_FILL_MODE_LOWER, a.rows, native(&one),
                        native(a.data), leading_dimension(a), native(x), 1, native(&zero), native(y), 1),
        "multiply a symmetric matrix by a vector");
}

template <class S>
void cublas_herk(const session& gpu, const matrix_ref<const S>& columns, const matrix_ref<S>& out) {
  const real_of<S> one = 1;
  const real_of<S> zero = 0;
  check(blas<S>::herk()(gpu.resources().blas(gpu.stream()), CUBLAS_FILL_MODE_UPPER,
                        is_complex<S> ? CUBLAS_OP_C : CUBLAS_OP_T, columns.cols, columns.rows, &one,
                        native(columns.data), leading_dimension(columns), &zero, native(out.data),
                        leading_dimension(out)),
        "multiply a matrix by its adjoint");
}

PARAXIS_FOR_PLAIN_TYPES(cublas_gemm);
PARAXIS_FOR_PLAIN_TYPES(cublas_hemv);
PARAXIS_FOR_PLAIN_TYPES(cublas_herk);

}  // namespace paraxis::detail::cuda
