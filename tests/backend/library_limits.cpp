// What docs/dependencies.md says of the libraries beneath.

#include <thread>

#include "support/rig.hpp"

#ifdef PARAXIS_TEST_CUDA
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <chrono>
#include <memory>

#include "../../src/backend/cuda/devices.hpp"
#include "paraxis/device_matrix.hpp"
#include "paraxis/kmeans.hpp"
#endif

namespace paraxis::test {
namespace {

#ifdef PARAXIS_TEST_CUDA
TEST_CASE("require_cuda says why a GPU cannot be used", "[cuda]") {
  CHECK_THROWS_AS(require_cuda({.device = 99}), backend_error);
}

TEST_CASE("a host matrix is read after the stream's earlier work has written it", "[cuda]") {
  require_gpu();
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  const std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> owner(stream, cudaStreamDestroy);
  const cuda_backend backend{.stream = stream};

  // Large enough that the host's threads, and not the driver, take it to pinned memory.
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(1000, 100);
  device_matrix<double> arrival(x, backend);
  const auto write_late = [](void* values) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    static_cast<Eigen::MatrixXd*>(values)->setOnes();
  };
  REQUIRE(cudaLaunchHostFunc(stream, write_late, &x) == cudaSuccess);
  detail::cuda::executor(backend).copy(
      detail::packed_ref<const double>(x.data(), x.rows(), x.cols(), column_major),
      detail::packed_ref(arrival.data(), x.rows(), x.cols(), column_major, true));
  CHECK(arrival.to_host().isOnes(0));
}

TEST_CASE("small copies are read before they return, however far behind the GPU is", "[cuda]") {
  require_gpu();
  const detail::cuda::executor k(cuda_backend{});
  const auto dawdle = [](void* /*nothing*/) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); };
  REQUIRE(cudaLaunchHostFunc(nullptr, dawdle, nullptr) == cudaSuccess);
  std::vector<double> values(30'000);
  std::vector<detail::buffer<double>> copies;
  for (int turn = 0; turn < 40; ++turn) {  // More than the pinned memory for them holds.
    std::ranges::fill(values, turn);
    copies.push_back(detail::upload(k, values));
  }
  for (int turn = 0; turn < 40; ++turn) CHECK(equal(detail::fetch(k, copies[turn]), turn));
}

TEST_CASE("a fit runs in a context that the driver made current, and the thread is left without one",
          "[cuda]") {
  require_gpu();
  const auto fit = [] {
    return kmeans<double, cuda_backend>({.clusters = 2}).fit(matrix{{0}, {2}, {9}}).inertia();
  };
  std::thread([&] {
    for (int turn = 0; turn < 2; ++turn) {
      const detail::cuda::context_scope scope(0);
      CHECK(fit() == 2);
    }
    const auto current_context = reinterpret_cast<decltype(&cuCtxGetCurrent)>(
        dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxGetCurrent"));
    CUcontext context = nullptr;
    CHECK((current_context(&context) == CUDA_SUCCESS && context == nullptr));
  }).join();
  CHECK(!cuda_available({.device = 99}));
}

TEST_CASE("an allocation that failed in the program does not fail the next fit", "[cuda]") {
  require_gpu();
  // Too many sums for shared memory, so that CUB sorts the rows.
  const Eigen::MatrixXd x = Eigen::MatrixXd::Random(2000, 64);
  kmeans<double, cuda_backend> model({.clusters = 100, .starts = 1});
  void* never = nullptr;
  REQUIRE(cudaMalloc(&never, std::size_t{1} << 50U) == cudaErrorMemoryAllocation);
  CHECK_NOTHROW(model.fit(x));
  cudaGetLastError();
}
#endif

}  // namespace
}  // namespace paraxis::test
