#pragma once

#include <string>
#include <vector>

#include "paraxis/svd/spectrum.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"

namespace paraxis::test {

/// The serial and OpenMP back ends differ only in the value of their kernels. One type for both halves the
/// templates to compile.
struct cpu_backend {
  std::string name;
  detail::cpu::kernels kernels;
  index_t memory_budget = 0;
};

cpu_backend serial_cpu(simd_level simd = simd_level::automatic);
cpu_backend openmp_cpu(int threads = 0, simd_level simd = simd_level::automatic);

std::vector<simd_level> supported_simd_levels();

/// At each SIMD level: serial, and threaded.
std::vector<cpu_backend> every_cpu();

}  // namespace paraxis::test

template <>
struct paraxis::detail::backend_traits<paraxis::test::cpu_backend> {
  static cpu::kernels kernels(const test::cpu_backend& backend) { return backend.kernels; }
};

// The CPU kernels take longer to compile than many tests together, so cpu_backends.cpp does it for them all.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types.
#define PARAXIS_CPU_KERNELS_OF(instance, T)                                                                  \
  instance void kernels::copy(const matrix_ref<const T>&, const matrix_ref<T>&) const;                       \
  instance std::vector<column_total> kernels::total_columns(const mapped_table<T>&, const stage&) const;     \
  instance weight_counts kernels::root_weights(const matrix_ref<const T>&, double, double*) const;           \
  instance std::vector<double> kernels::order_statistics(const matrix_ref<const T>&, const rank_query&,      \
                                                         const stage&) const;                                \
  instance bool kernels::write_table(const mapped_table<T>&, const matrix_ref<float>&, const stage&) const;  \
  instance bool kernels::write_table(const mapped_table<T>&, const matrix_ref<double>&, const stage&) const; \
  instance std::vector<column_total> kernels::scatter(const mapped_table<T>&, precision,                     \
                                                      const matrix_ref<double>&, const stage&) const;        \
  instance void kernels::gram(const mapped_table<T>&, const matrix_ref<double>&, const stage&) const;        \
  instance void kernels::qr_triangle(const mapped_table<T>&, const matrix_ref<double>&, const stage&) const; \
  instance class nearest_search<T>;                                                                          \
  instance void kernels::sum_clusters(const cluster_table<T>&, const int*, const matrix_ref<double>&) const; \
  instance double kernels::measure_rows(const cluster_table<T>&, const matrix_ref<const T>&, const int*,     \
                                        double*) const;                                                      \
  instance bool kernels::point_distances(const cluster_table<T>&, const matrix_ref<const T>&,                \
                                         const matrix_ref<T>&) const;                                        \
  instance void kernels::try_seeds(const cluster_table<T>&, const seed_trials<T>&) const;                    \
  PARAXIS_CPU_MULTIPLY(instance, T, double)
#define PARAXIS_CPU_MULTIPLY(instance, T, U)                                                          \
  instance bool kernels::multiply(const mapped_table<T>&, const matrix_ref<const double>&, precision, \
                                  const column_map*, const matrix_ref<U>&, const stage&) const;
#define PARAXIS_CPU_KERNELS(instance)                                                        \
  namespace paraxis::detail::cpu {                                                           \
  PARAXIS_CPU_KERNELS_OF(instance, float)                                                    \
  PARAXIS_CPU_KERNELS_OF(instance, double)                                                   \
  PARAXIS_CPU_MULTIPLY(instance, float, float)                                               \
  }                                                                                          \
  namespace paraxis::detail {                                                                \
  instance spectrum spectrum_of_triangle(const cpu::kernels&, buffer<double>, const stage&); \
  }
// NOLINTEND(bugprone-macro-parentheses)

PARAXIS_CPU_KERNELS(extern template)
