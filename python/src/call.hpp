#pragma once

#include <chrono>
#include <exception>
#include <paraxis/backend/common/context.hpp>
#include <paraxis/backend/cuda.hpp>
#include <paraxis/backend/openmp.hpp>
#include <paraxis/core/progress.hpp>
#include <string>
#include <utility>

#include "table.hpp"

// A call into the library. It runs without the GIL, so it must not touch a Python object.
namespace paraxis::python {

/// Releases the GIL for a scope, and takes it back now and then to look for Ctrl-C and to show progress.
class released_gil {
 public:
  released_gil();
  ~released_gil();
  released_gil(const released_gil&) = delete;
  released_gil& operator=(const released_gil&) = delete;

  /// The progress callback of every call.
  static bool watch(const progress& now);

  /// For the steps on a CPU that report no progress. Throws `cancelled` once Python has raised anything.
  static void checkpoint();

  /// What Python raised meanwhile, if anything.
  [[nodiscard]] std::exception_ptr interruption() const { return interruption_; }

 private:
  using clock = std::chrono::steady_clock;

  static constexpr std::chrono::milliseconds interval{100};

  static released_gil*& innermost();
  bool goes_on();
  void report();

  released_gil* outer_;
  clock::time_point next_report_ = clock::now() + interval;
  std::string stage_ = "starting";
  double fraction_ = 0;
  std::exception_ptr interruption_;
  PyThreadState* state_;
};

template <class Work>
auto without_gil(Work work) {
  const released_gil released;
  try {
    return work();
  } catch (const cancelled&) {
    std::rethrow_exception(released.interruption());
  }
}

/// Throws a `backend_error` that says why this GPU cannot be used, if so.
cuda_backend usable_gpu(int gpu);

/// Calls `use(backend)` without the GIL.
template <class Use>
auto with_backend(int gpu, Use use) {
  return without_gil([&] {
    if (gpu == no_gpu) return use(default_backend{});
#ifdef PARAXIS_PYTHON_CUDA
    return use(usable_gpu(gpu));
#else
    throw backend_error("this paraxis was built without CUDA; install it again where nvcc exists");
#endif
  });
}

/// Calls `work(context)` where the table is to be worked on.
template <class Work>
auto run(const table& x, Work work, bool is_interruptible = true) {
  return with_backend(x.gpu(), [&](const auto& backend) {
    detail::context<detail::executor_of<std::decay_t<decltype(backend)>>> where{
        detail::executor_for(backend)};
    if constexpr (requires { where.k.checkpoint; })
      where.k.checkpoint = is_interruptible ? released_gil::checkpoint : nullptr;
    return work(std::as_const(where));
  });
}

}  // namespace paraxis::python
