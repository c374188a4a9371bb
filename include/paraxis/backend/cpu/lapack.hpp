#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "paraxis/backend/cpu/blas_threads.hpp"
#include "paraxis/backend/cpu/copy.hpp"
#include "paraxis/backend/cpu/runtime.hpp"
#include "paraxis/core/buffer.hpp"

// The adapter to LAPACKE. Results follow the conventions of `dense_kernels`.
namespace paraxis::detail::cpu {

struct lapack_routines {
  int (*dgeqrf)(int, int, int, double*, int, double*);
  int (*dorgqr)(int, int, int, int, double*, int, const double*);
  blas_thread_control threads;
};

inline constexpr int lapack_column_major = 102;

inline void check_lapack(int status, const char* routine, double workspace_bytes) {
  constexpr int no_workspace = -1010;  // LAPACK_WORK_MEMORY_ERROR
  if (status == no_workspace) throw out_of_memory(workspace_bytes, "host");
  if (status != 0) throw backend_error(concat("LAPACK's ", routine, " refused its argument ", -status));
}

inline void lapack_basis(const runtime& runtime, const matrix_ref<double>& matrix) {
  require(matrix.rows * matrix.cols <= std::numeric_limits<int>::max(), "a ", matrix.rows, " x ", matrix.cols,
          " problem is beyond LAPACK's 32-bit sizes");
  const blas_thread_limit limit(runtime.lapack->threads, runtime.threads);
  const buffer<double> basis = host_buffer<double>(matrix.rows, matrix.cols, column_major);
  copy(runtime, matrix.read_only(), basis.ref());

  const int rows = static_cast<int>(matrix.rows);
  const int cols = static_cast<int>(matrix.cols);
  const double bytes = bytes_of<double>(rows, cols);
  std::vector<double> taus(cols);
  check_lapack(runtime.lapack->dgeqrf(lapack_column_major, rows, cols, basis.data(), rows, taus.data()),
               "dgeqrf", bytes);
  check_lapack(runtime.lapack->dorgqr(lapack_column_major, rows, cols, cols, basis.data(), rows, taus.data()),
               "dorgqr", bytes);
  copy(runtime, basis.cref(), matrix);
}

}  // namespace paraxis::detail::cpu
