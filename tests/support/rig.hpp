#pragma once

#include <concepts>
#include <type_traits>
#include <vector>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/primitives/blas/table_products.hpp"
#include "support/catch.hpp"
#include "support/compare.hpp"
#include "support/cpu_backends.hpp"
#include "support/placed.hpp"
#include "support/reference.hpp"
#include "support/sparse.hpp"

// Runs one test body on every back end:
//
//   BACKEND_TEST("the mean of a constant is that constant", "[moments]") {
//     CHECK(equal(reduce_columns(on.backend, on.table(filled({9, 2}, 4))).mean(), 4));
//   }
//
// The body sees the types T, Backend and Space, and a rig named `on`.
namespace paraxis::test {

using detail::precision;

/// A scalar type, a back end, and the memory that tables lie in.
template <class T, class Backend, class Space>
struct rig {
  static constexpr bool on_device = detail::executor_of<Backend>::on_device;
  using own_space = std::conditional_t<on_device, device_space, host_space>;

  Backend backend;

  [[nodiscard]] auto executor() const { return detail::executor_for(backend); }

  [[nodiscard]] placed_in<T, Space> table(const matrix& values, layout how = {}) const {
    return {values, how};
  }

  /// A view of the entries that are not 0, which owns them.
  [[nodiscard]] sparse_view<T, Space> sparse(const matrix& values, sparse_layout how = {}) const {
    return place_sparse<T, Space>(sparse_arrays(values, how));
  }

  /// In the back end's own memory.
  [[nodiscard]] placed_in<T, own_space> output(shape size, layout how = {}) const { return {size, how}; }

  /// Doubles in the back end's own memory, as kernels take their small arguments.
  [[nodiscard]] placed<double> resident(const matrix& values, layout how = {}) const {
    return {values, how, on_device};
  }

  /// For each memory that the back end can reach, whether it is a device's.
  [[nodiscard]] std::vector<bool> memories() const {
    return on_device ? std::vector{false, true} : std::vector{false};
  }

  [[nodiscard]] std::vector<precision> precisions() const {
    if constexpr (std::same_as<T, float>) return {precision::full, precision::single};
    return {precision::full};
  }

  /// The coarsest products that the public functions may use on this table.
  [[nodiscard]] precision products_for(const matrix& x) const {
    return detail::fastest_precision<T>(executor(), detail::matrix_ref<const T>{nullptr, x.rows(), x.cols()});
  }
};

/// The references take an empty vector for no weights, which the library would refuse.
inline row_weights weights_or_none(const vector& weights) {
  return weights.size() == 0 ? row_weights() : row_weights(weights);
}

enum class coverage {
  everything,
  resident_doubles,  ///< For what reads no table, so that its type and memory do not matter.
  one_cpu,           ///< For what is too large to repeat on every CPU back end.
};

template <coverage Cover, class Space, class Backend, class Body>
void run_scalars(const Backend& backend, Body body) {
  if constexpr (Cover != coverage::resident_doubles) {
    INFO("in float");
    body(rig<float, Backend, Space>{backend});
  }
  INFO("in double");
  body(rig<double, Backend, Space>{backend});
}

template <coverage Cover, class Body>
void run_on_cpus(Body body) {
  for (const cpu_backend& backend : Cover == coverage::one_cpu ? std::vector{openmp_cpu()} : every_cpu()) {
    INFO(backend.name);
    run_scalars<Cover, host_space>(backend, body);
  }
}

#ifdef PARAXIS_TEST_CUDA
inline void require_gpu() {
  if (!cuda_available()) skip("there is no GPU");
}

template <coverage Cover, class Body>
void run_on_gpu(Body body) {
  require_gpu();
  for (const bool fp64_tensor_cores : {true, false}) {
    CAPTURE(fp64_tensor_cores);
    const cuda_backend backend{.fp64_tensor_cores = fp64_tensor_cores};
    if constexpr (Cover != coverage::resident_doubles) {
      INFO("tables in host memory");
      run_scalars<Cover, host_space>(backend, body);
    }
    INFO("tables in device memory");
    run_scalars<Cover, device_space>(backend, body);
  }
}

#define PARAXIS_GPU_CASE(cover, body, name, tags)                  \
  TEST_CASE(name " (GPU)", tags "[cuda]") {                        \
    run_on_gpu<coverage::cover>([](const auto& on) { body(on); }); \
  }
#else
#define PARAXIS_GPU_CASE(cover, body, name, tags)
#endif

}  // namespace paraxis::test

#define PARAXIS_CASES(cover, body, name, tags)                      \
  template <class T, class Backend, class Space>                    \
  void body(const rig<T, Backend, Space>& on);                      \
  TEST_CASE(name, tags) {                                           \
    run_on_cpus<coverage::cover>([](const auto& on) { body(on); }); \
  }                                                                 \
  PARAXIS_GPU_CASE(cover, body, name, tags)                         \
  template <class T, class Backend, class Space>                    \
  void body(const rig<T, Backend, Space>& on)
#define PARAXIS_PASTE(left, right) left##right
#define PARAXIS_BODY(number) PARAXIS_PASTE(test_body_, number)

// These belong in an unnamed namespace within paraxis::test.
#define BACKEND_TEST(name, tags) PARAXIS_CASES(everything, PARAXIS_BODY(__COUNTER__), name, tags)
#define RESIDENT_TEST(name, tags) PARAXIS_CASES(resident_doubles, PARAXIS_BODY(__COUNTER__), name, tags)
#define LARGE_TEST(name, tags) PARAXIS_CASES(one_cpu, PARAXIS_BODY(__COUNTER__), name, tags "[large]")
