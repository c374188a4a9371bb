#include <cublas_v2.h>

#include <algorithm>
#include <memory>

#include "cuda_calls.hpp"
#include "limits/limits.hpp"
#include "timing.hpp"

namespace paraxis::bench {
namespace {

double least_gpu_seconds(const std::function<void()>& queue) {
  return least_seconds([&] {
    queue();
    wait_for_gpu();
  });
}

/// The better of a copy and a dot product. Each passes over two arrays.
double device_bandwidth(cublasHandle_t cublas) {
  constexpr int count = 1 << 28;
  const device_array<float> from(count);
  device_array<float> to(count);
  float dot = 0;
  const double copy_seconds = least_gpu_seconds([&] { to.copy_from(from); });
  const double dot_seconds = least_gpu_seconds(
      [&] { require_success(cublasSdot(cublas, count, from.data(), 1, to.data(), 1, &dot), "cublasSdot"); });
  return 2.0 * count * sizeof(float) / std::min(copy_seconds, dot_seconds);
}

double upload_bandwidth() {
  constexpr std::size_t size = std::size_t{1} << 28U;
  void* pinned = nullptr;
  require_success(cudaMallocHost(&pinned, size), "cudaMallocHost");
  const std::unique_ptr<void, decltype(&cudaFreeHost)> owner(pinned, cudaFreeHost);
  const device_array<char> to(size);
  return size / least_gpu_seconds([&] {
           require_success(cudaMemcpy(to.data(), pinned, size, cudaMemcpyHostToDevice), "cudaMemcpy");
         });
}

/// `Sum` is the type that cuBLAS adds in, and is at least as wide as `entries`.
template <class Sum>
double product_flops(cublasHandle_t cublas, cudaDataType entries, cublasComputeType_t sums, int n) {
  const std::size_t size = static_cast<std::size_t>(n) * n;
  const device_array<Sum> a(size);
  const device_array<Sum> b(size);
  const device_array<Sum> c(size);
  const Sum one = 1;
  const Sum zero = 0;
  return 2.0 * n * n * n / least_gpu_seconds([&] {
           require_success(
               cublasGemmEx(cublas, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, a.data(), entries, n, b.data(),
                            entries, n, &zero, c.data(), entries, n, sums, CUBLAS_GEMM_DEFAULT),
               "cublasGemmEx");
         });
}

}  // namespace

rates gpu_limits() {
  const auto cublas = make_handle(cublasCreate, cublasDestroy);
  return {{"memory", device_bandwidth(cublas.get())},
          {"upload", upload_bandwidth()},
          {"f64", product_flops<double>(cublas.get(), CUDA_R_64F, CUBLAS_COMPUTE_64F, 4096)},
          {"f32", product_flops<float>(cublas.get(), CUDA_R_32F, CUBLAS_COMPUTE_32F, 8192)},
          {"f16", product_flops<float>(cublas.get(), CUDA_R_16F, CUBLAS_COMPUTE_32F, 8192)}};
}

}  // namespace paraxis::bench
