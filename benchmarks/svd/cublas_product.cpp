#include "svd/cublas_product.hpp"

#include <cublas_v2.h>

#include "cuda_calls.hpp"

namespace paraxis::bench::svd_family {

void multiply_by_cublas(const product& job) {
  const auto rows = static_cast<int>(job.rows);
  const auto cols = static_cast<int>(job.cols);
  const auto inner = static_cast<int>(job.inner);
  const device_array<double> left(std::span(job.left, job.rows * job.inner));
  const device_array<double> right(std::span(job.right, job.inner * job.cols));
  const device_array<double> out(job.rows * job.cols);

  const auto cublas = make_handle(cublasCreate, cublasDestroy);
  const bool by_left = job.transposed == product::side::left;
  const double one = 1;
  const double zero = 0;
  require_success(
      cublasDgemm(cublas.get(), by_left ? CUBLAS_OP_T : CUBLAS_OP_N, by_left ? CUBLAS_OP_N : CUBLAS_OP_T,
                  rows, cols, inner, &one, left.data(), by_left ? inner : rows, right.data(),
                  by_left ? inner : cols, &zero, out.data(), rows),
      "cublasDgemm");
  out.copy_to(job.out);
}

}  // namespace paraxis::bench::svd_family
