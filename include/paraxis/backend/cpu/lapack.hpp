#pragma once

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/backend/cpu/blas_threads.hpp"
#include "paraxis/backend/cpu/copy.hpp"
#include "paraxis/backend/cpu/runtime.hpp"
#include "paraxis/core/buffer.hpp"

// The adapter to LAPACKE. Results follow the conventions of `dense_kernels`.
namespace paraxis::detail::cpu {

struct lapack_routines {
  int (*dgesdd)(int, char, int, int, double*, int, double*, double*, int, double*, int);
  int (*dgeqrf)(int, int, int, double*, int, double*);
  int (*dorgqr)(int, int, int, int, double*, int, const double*);
  int (*dbdsdc)(int, char, char, int, double*, double*, double*, int, double*, int, double*, int*);
  blas_thread_control threads;
};

/// One call's column-major copy of a matrix, its share of the threads, and its status checks.
class lapack_call {
 public:
  static constexpr int layout = 102;  // LAPACK_COL_MAJOR

  /// The routine's workspace is `workspace_factor` times the matrix.
  lapack_call(const runtime& runtime, const matrix_ref<const double>& matrix, double workspace_factor)
      : workspace_bytes_(workspace_factor * bytes_of<double>(matrix.rows, matrix.cols)),
        limit_(runtime.lapack->threads, runtime.threads) {
    require_host_memory(workspace_bytes_);
    if (workspace_bytes_ / sizeof(double) > std::numeric_limits<int>::max()) {
      throw invalid_input(
          concat("a ", matrix.rows, " x ", matrix.cols, " problem is beyond LAPACK's 32-bit sizes"));
    }
    copy_ = host_buffer<double>(matrix.rows, matrix.cols, column_major);
    copy(runtime, matrix, copy_.ref());
  }

  [[nodiscard]] matrix_ref<double> matrix() const { return copy_.ref(); }
  [[nodiscard]] double* data() const { return copy_.data(); }
  [[nodiscard]] int rows() const { return static_cast<int>(copy_.rows()); }
  [[nodiscard]] int cols() const { return static_cast<int>(copy_.cols()); }

  void check(int status, const char* routine) const {
    constexpr int no_workspace = -1010;  // LAPACK_WORK_MEMORY_ERROR
    if (status == no_workspace) throw out_of_memory(workspace_bytes_, "host");
    if (status > 0) throw not_converged(concat("LAPACK's ", routine, " did not converge"));
    if (status < 0) throw backend_error(concat("LAPACK's ", routine, " refused its argument ", -status));
  }

 private:
  double workspace_bytes_;
  blas_thread_limit limit_;
  buffer<double> copy_;
};

inline std::vector<double> lapack_svd(const runtime& runtime, const matrix_ref<double>& matrix) {
  // The left vectors of the transpose are the right vectors wanted, and 'O' leaves them in place.
  const lapack_call call(runtime, matrix.transposed(), 5.01);
  const buffer<double> unwanted = host_buffer<double>(matrix.rows, matrix.rows);
  std::vector<double> values(matrix.rows);
  call.check(runtime.lapack->dgesdd(lapack_call::layout, 'O', call.rows(), call.cols(), call.data(),
                                    call.rows(), values.data(), nullptr, 1, unwanted.data(), call.rows()),
             "dgesdd");
  copy(runtime, call.matrix().transposed().read_only(), matrix);
  return values;
}

inline void lapack_basis(const runtime& runtime, const matrix_ref<double>& matrix) {
  const lapack_call call(runtime, matrix, 1);
  std::vector<double> taus(matrix.cols);
  call.check(runtime.lapack->dgeqrf(lapack_call::layout, call.rows(), call.cols(), call.data(), call.rows(),
                                    taus.data()),
             "dgeqrf");
  call.check(runtime.lapack->dorgqr(lapack_call::layout, call.rows(), call.cols(), call.cols(), call.data(),
                                    call.rows(), taus.data()),
             "dorgqr");
  copy(runtime, call.matrix().read_only(), matrix);
}

/// Returns false where LAPACK gives up, which it does on rare matrices. Vectors are column-major.
inline bool lapack_bidiagonal(const runtime& runtime, std::vector<double>& diagonal,
                              std::vector<double> above, const matrix_ref<double>& u,
                              const matrix_ref<double>& v) {
  if (u.rows >= 26'000) return false;  // Its workspace would not have a 32-bit length.
  const blas_thread_limit limit(runtime.lapack->threads, runtime.threads);
  std::vector<double> values = diagonal;
  if (runtime.lapack->dbdsdc(lapack_call::layout, 'U', 'I', static_cast<int>(u.rows), values.data(),
                             above.data(), u.data, static_cast<int>(u.col_stride), v.data,
                             static_cast<int>(v.col_stride), nullptr, nullptr) != 0) {
    return false;
  }
  for (index_t col = 0; col < v.cols; ++col) {
    for (index_t row = 0; row < col; ++row) std::swap(v(row, col), v(col, row));
  }
  diagonal = std::move(values);
  return true;
}

}  // namespace paraxis::detail::cpu
