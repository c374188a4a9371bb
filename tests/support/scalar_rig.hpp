#pragma once

#include <complex>
#include <vector>

#include "paraxis/paraxis.hpp"
#include "support/hard_matrices.hpp"
#include "support/rig.hpp"

// Runs one test body on every back end and in every scalar type that decompositions take. The body sees the
// types T and Backend, a `backend`, and a `turn` that differs from run to run.
namespace paraxis::test {

enum class scalars { all, portable, real, only_double };

template <scalars Which, class Backend, class Body>
void run_each_scalar(const Backend& backend, int& turn, Body body) {
  const auto run = [&](auto scalar, const char* name) {
    INFO("in " << name);
    body(scalar, backend, turn++);
  };
  run(0.0, "double");
  if constexpr (Which != scalars::only_double) run(0.0F, "float");
  if constexpr (Which == scalars::all || Which == scalars::portable) {
    run(std::complex<double>{}, "complex double");
    run(std::complex<float>{}, "complex float");
  }
  if constexpr ((Which == scalars::all || Which == scalars::real) && !detail::executor_of<Backend>::on_device)
    run(0.0L, "long double");
}

template <scalars Which, class Body>
void run_scalars_on_cpus(const std::vector<cpu_backend>& backends, Body body) {
  int turn = 0;
  for (const cpu_backend& backend : backends) {
    INFO(backend.name);
    run_each_scalar<Which>(backend, turn, body);
  }
}

/// Every kind of matrix if they are small. Larger ones take a few kinds, and other runs take the rest.
inline std::vector<hardness> kinds_for(shape size, int turn) {
  std::vector<hardness> kinds;
  for (int kind = 0; kind < hardness_count; ++kind) {
    if (size.rows * size.cols < 500 || (kind + turn) % 7 == 0) kinds.push_back(static_cast<hardness>(kind));
  }
  return kinds;
}

inline void next_ordering(std::optional<pair_ordering>& ordering) {
  ordering = ordering == pair_ordering::cyclic ? pair_ordering::round_robin : pair_ordering::cyclic;
}

}  // namespace paraxis::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a template.
#define PARAXIS_CALL(body) \
  [](auto scalar, const auto& backend, int turn) { body<decltype(scalar)>(backend, turn); }
// NOLINTEND(bugprone-macro-parentheses)

#ifdef PARAXIS_TEST_CUDA
#define PARAXIS_SCALAR_GPU_CASE(which, body, name, tags)                       \
  TEST_CASE(name " (GPU)", tags "[cuda]") {                                    \
    require_gpu();                                                             \
    int turn = 0;                                                              \
    run_each_scalar<scalars::which>(cuda_backend{}, turn, PARAXIS_CALL(body)); \
  }
#else
#define PARAXIS_SCALAR_GPU_CASE(which, body, name, tags)
#endif

#define PARAXIS_SCALAR_CASES(which, cpus, body, name, tags)        \
  template <class T, class Backend>                                \
  void body(const Backend& backend, int turn);                     \
  TEST_CASE(name, tags) {                                          \
    run_scalars_on_cpus<scalars::which>(cpus, PARAXIS_CALL(body)); \
  }                                                                \
  PARAXIS_SCALAR_GPU_CASE(which, body, name, tags)                 \
  template <class T, class Backend>                                \
  void body(const Backend& backend, [[maybe_unused]] int turn)

// These belong in an unnamed namespace within paraxis::test. `which` is one of `scalars`.
#define SCALAR_TEST(which, name, tags) \
  PARAXIS_SCALAR_CASES(which, every_cpu(), PARAXIS_BODY(__COUNTER__), name, tags)
#define LARGE_SCALAR_TEST(which, name, tags) \
  PARAXIS_SCALAR_CASES(which, {openmp_cpu()}, PARAXIS_BODY(__COUNTER__), name, tags "[large]")
