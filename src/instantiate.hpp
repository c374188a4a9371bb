#pragma once

#include <complex>

#include "paraxis/core/number.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.

/// Instantiates a function template, as in PARAXIS_INSTANTIATE(gemm<double>), without repeating its
/// signature.
#define PARAXIS_INSTANTIATE(...) template decltype(__VA_ARGS__) __VA_ARGS__

#define PARAXIS_FOR_REALS(kernel)     \
  PARAXIS_INSTANTIATE(kernel<float>); \
  PARAXIS_INSTANTIATE(kernel<double>)

/// The types that a CPU decomposes a matrix in. A GPU has no long double.
#define PARAXIS_FOR_WORKING_TYPES(kernel)              \
  PARAXIS_INSTANTIATE(kernel<double>);                 \
  PARAXIS_INSTANTIATE(kernel<complex_number<double>>); \
  PARAXIS_INSTANTIATE(kernel<long double>)

/// The types that every back end can decompose large or batched matrices in.
#define PARAXIS_FOR_PLAIN_TYPES(kernel)               \
  PARAXIS_FOR_REALS(kernel);                          \
  PARAXIS_INSTANTIATE(kernel<complex_number<float>>); \
  PARAXIS_INSTANTIATE(kernel<complex_number<double>>)

// The launches of a task on a GPU.
#define PARAXIS_ENTRY_TASK(...) \
  template void executor::for_entries(index_t, index_t, const __VA_ARGS__&) const
#define PARAXIS_ITEM_TASK(...) template void executor::for_items(index_t, const __VA_ARGS__&) const

#define PARAXIS_REAL_TASK(launch, task) \
  launch(task<float>);                  \
  launch(task<double>)
#define PARAXIS_PLAIN_TASK(launch, task) \
  PARAXIS_REAL_TASK(launch, task);       \
  launch(task<complex_number<float>>);   \
  launch(task<complex_number<double>>)

// An entry_points.cpp is compiled once for each executor. The build defines PARAXIS_FOR_GPU for the GPU's.
#ifdef PARAXIS_FOR_GPU
#define PARAXIS_EXECUTOR cuda::executor
#define PARAXIS_LONG_DOUBLE_ENTRY(entry) static_assert(true)
#else
#define PARAXIS_EXECUTOR cpu::executor
#define PARAXIS_LONG_DOUBLE_ENTRY(entry) PARAXIS_INSTANTIATE(entry<long double, PARAXIS_EXECUTOR>)
#endif

/// For an entry point whose only template argument is its executor.
#define PARAXIS_ENTRY(entry) PARAXIS_INSTANTIATE(entry<PARAXIS_EXECUTOR>)

#define PARAXIS_REAL_ENTRY(entry)                      \
  PARAXIS_INSTANTIATE(entry<float, PARAXIS_EXECUTOR>); \
  PARAXIS_INSTANTIATE(entry<double, PARAXIS_EXECUTOR>)

#define PARAXIS_PORTABLE_ENTRY(entry)                                \
  PARAXIS_REAL_ENTRY(entry);                                         \
  PARAXIS_INSTANTIATE(entry<std::complex<float>, PARAXIS_EXECUTOR>); \
  PARAXIS_INSTANTIATE(entry<std::complex<double>, PARAXIS_EXECUTOR>)

#define PARAXIS_DECOMPOSITION_ENTRY(entry) \
  PARAXIS_PORTABLE_ENTRY(entry);           \
  PARAXIS_LONG_DOUBLE_ENTRY(entry)

// NOLINTEND(bugprone-macro-parentheses)
