// What docs/dependencies.md says of the libraries beneath.

#include <future>
#include <optional>
#include <thread>

#include "paraxis/backend/cpu/configuration.hpp"
#include "support/rig.hpp"

#ifdef PARAXIS_TEST_CUDA
#include <cuda_runtime_api.h>

#include <chrono>
#include <memory>

#include "paraxis/device_matrix.hpp"
#include "paraxis/kmeans.hpp"
#endif

namespace paraxis::test {
namespace {

struct blas_counts {
  int second_within = 0;
  int first_after = 0;
  int second_after = 0;
};

/// Two threads hold the BLAS to one worker, and the first to come is the first to leave.
blas_counts overlap_blas_limits(const detail::cpu::blas_thread_control& control) {
  blas_counts seen;
  std::promise<void> second_came;
  std::promise<void> first_left;
  std::optional<detail::cpu::blas_thread_limit> first(std::in_place, control, 1);
  std::thread second([&] {
    {
      const detail::cpu::blas_thread_limit limit(control, 1);
      second_came.set_value();
      first_left.get_future().wait();
      seen.second_within = control.get();
    }
    seen.second_after = control.get();
  });
  second_came.get_future().wait();
  first.reset();
  first_left.set_value();
  second.join();
  seen.first_after = control.get();
  return seen;
}

TEST_CASE("threads that limit the BLAS at once leave its setting as it was", "[cpu]") {
  static int of_process = 8;
  static thread_local int of_thread = 8;
  using control = detail::cpu::blas_thread_control;
  for (const control& blas :
       {control{[] { return of_process; }, [](int count) { of_process = count; }},
        control{[] { return of_thread; }, [](int count) { of_thread = count; }, true}}) {
    CAPTURE(blas.is_per_thread);
    const blas_counts seen = overlap_blas_limits(blas);
    CHECK(seen.second_within == 1);
    CHECK(seen.first_after == 8);
    CHECK(seen.second_after == 8);
  }
}

#ifdef PARAXIS_TEST_CUDA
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
  detail::cuda::kernels(backend).copy(
      detail::packed_ref<const double>(x.data(), x.rows(), x.cols(), column_major),
      detail::packed_ref(arrival.data(), x.rows(), x.cols(), column_major, true));
  CHECK(arrival.to_host().isOnes(0));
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
