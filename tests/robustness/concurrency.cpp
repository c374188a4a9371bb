#include <future>
#include <latch>
#include <memory>

#include "robustness/jobs.hpp"
#include "support/rig.hpp"

#ifdef PARAXIS_TEST_CUDA
#include <cuda_runtime_api.h>
#endif

namespace paraxis::test::robustness {
namespace {

/// Checks that `work(thread)`, on threads that start together, gives each one's `expected` every time.
void check_together(const std::vector<answers>& expected, const std::function<answers(int)>& work) {
  std::latch start(std::ssize(expected));
  std::vector<std::future<std::vector<answers>>> results;
  results.reserve(expected.size());
  for (int thread = 0; thread < std::ssize(expected); ++thread) {
    results.push_back(std::async(std::launch::async, [&, thread] {
      start.arrive_and_wait();
      return std::vector<answers>{work(thread), work(thread), work(thread)};
    }));
  }
  for (int thread = 0; thread < std::ssize(expected); ++thread) {
    CAPTURE(thread);
    for (const answers& found : results[thread].get()) CHECK(equal(found, expected[thread]));
  }
}

/// Each thread has a list of jobs, and data of its own, so that a shared buffer would show.
void check_fits_together(const std::vector<job>& alone, const std::vector<std::vector<job>>& by_thread) {
  for (std::size_t i = 0; i < alone.size(); ++i) {
    CAPTURE(alone[i].name);
    const matrix probes = alone[i].input(0);
    std::vector<matrix> inputs;
    std::vector<answers> expected;
    while (inputs.size() < by_thread.size()) {
      inputs.push_back(alone[i].input(inputs.size() + 1));
      expected.push_back(alone[i].run(inputs.back(), probes));
    }
    check_together(expected, [&](int thread) { return by_thread[thread][i].run(inputs[thread], probes); });
  }
}

/// The shared model has not been asked before, so the threads race for whatever it works out on demand.
void check_questions_together(const std::vector<job>& jobs) {
  for (const job& each : jobs) {
    CAPTURE(each.name);
    const matrix x = each.input(0);
    std::vector<matrix> probes;
    std::vector<answers> expected;
    for (const int seed : {1, 2, 3}) expected.push_back(each.run(x, probes.emplace_back(each.input(seed))));
    const any_model shared = each.unfitted({});
    shared.fit(x);
    check_together(expected, [&](int thread) { return shared.ask(probes[thread]); });
  }
}

TEST_CASE("every facade can be fitted on several threads at once", "[robustness][threads]") {
  const auto serial = jobs_on(serial_cpu(), input_size::small);
  check_fits_together(serial, {serial, serial, jobs_on(openmp_cpu(2), input_size::small)});
}

TEST_CASE("every model can be asked by several threads at once", "[robustness][threads]") {
  check_questions_together(jobs_on(openmp_cpu(2), input_size::small));
}

#ifdef PARAXIS_TEST_CUDA
/// It does not wait for the default stream, so work that strays there comes out of order.
auto non_blocking_stream() {
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  return std::shared_ptr<CUstream_st>(stream, cudaStreamDestroy);
}

TEST_CASE("every facade can be fitted on several threads at once (GPU)", "[robustness][threads][cuda]") {
  require_gpu();
  const auto jobs = jobs_on(cuda_backend{}, input_size::small);
  check_fits_together(jobs, {jobs, jobs, jobs});
}

TEST_CASE("every model can be asked by several threads at once (GPU)", "[robustness][threads][cuda]") {
  require_gpu();
  check_questions_together(jobs_on(cuda_backend{}, input_size::small));
  INFO("on a stream");
  const auto stream = non_blocking_stream();
  check_questions_together(jobs_on(cuda_backend{stream.get()}, input_size::small, input_place::resident));
}

TEST_CASE("every facade can run on two streams at once", "[robustness][threads][cuda]") {
  require_gpu();
  const auto first = non_blocking_stream();
  const auto second = non_blocking_stream();
  for (const input_place place : {input_place::host, input_place::resident}) {
    CAPTURE(place == input_place::resident);
    const auto on = [&](cudaStream_t stream) {
      return jobs_on(cuda_backend{stream}, input_size::large, place);
    };
    check_fits_together(on(nullptr), {on(first.get()), on(second.get())});
  }
}
#endif

}  // namespace
}  // namespace paraxis::test::robustness
