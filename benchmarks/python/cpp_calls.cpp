// The C++ side of compare.py: each job as a C++ user writes it, on the array that Python has.

#include <chrono>
#include <cstdint>
#include <iostream>
#include <paraxis/paraxis.hpp>
#include <paraxis/stats.hpp>
#include <string_view>

namespace paraxis::bench {

/// compare.py has the same fields.
struct request {
  const char* task;
  const void* values;
  const int* indices;  ///< Null for a dense table.
  const int* offsets;
  index_t entries;
  index_t count;  ///< Of a stack's matrices, or 0.
  index_t rows;
  index_t cols;
  index_t k;
  index_t entry_bytes;
  index_t is_on_gpu;
  double answer;  ///< One figure of the result, which Python's must match.
};

namespace {

template <class T, class Backend>
double fit_table(std::string_view task, const auto& x, index_t k) {
  if (task == "kmeans") return kmeans<T, Backend>({.clusters = k}).fit(x).inertia();
  pca<T, Backend> model({.components = k > 0 ? optional_count(k) : optional_count()});
  return model.fit(x).variances()[0];
}

template <class T, class Backend, class Space>
double answer_of(const request& job) {
  const std::string_view task = job.task;
  const auto* values = static_cast<const T*>(job.values);
  if (job.indices != nullptr) {
    const sparse_view<T, Space> x(values, job.indices, job.offsets, job.rows, job.cols, job.entries,
                                  row_major);
    return fit_table<T, Backend>(task, x, job.k);
  }
  const matrix_view<const T, Space> x(values, job.rows, job.cols, row_major);
  if (job.count > 0) {
    const batch_view stack(x, job.count);
    if (task == "batched_kmeans")
      return batched_kmeans<T, Backend>({.clusters = job.k}).fit(stack).inertias()[0];
    if (task == "svd") return static_cast<double>(batched_svd<T, Backend>().compute(stack).failures());
    return static_cast<double>(batched_eigh<T, Backend>().compute(stack).failures());
  }
  if (task == "svd") return svd<T, Backend>().compute(x).singular_values()[0];
  if (task == "eigh") return eigh<T, Backend>().compute(x).eigenvalues()[0];
  if (task == "describe") return describe(Backend{}, x).median[0];
  if (task == "cmace") return cmace<double, Backend>().fit(x).sigma();
  return fit_table<T, Backend>(task, x, job.k);
}

template <class T>
double answer_in(const request& job) {
#ifdef PARAXIS_BENCH_CUDA
  if (job.is_on_gpu != 0) return answer_of<T, cuda_backend, device_space>(job);
#endif
  return answer_of<T, default_backend, host_space>(job);
}

}  // namespace

/// Returns the seconds that it took, or -1 after a failure.
extern "C" [[gnu::visibility("default")]] double paraxis_time(request* job) try {
  const auto start = std::chrono::steady_clock::now();
  job->answer = job->entry_bytes == sizeof(double) ? answer_in<double>(*job) : answer_in<float>(*job);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return -1;
}

}  // namespace paraxis::bench
