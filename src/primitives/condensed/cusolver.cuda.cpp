// Dense factorisations: cuSOLVER's, and the host's for what is too small to keep a GPU busy.

#include "instantiate.hpp"

#include <limits>
#include <vector>

#include "paraxis/backend/cuda/session.cuh"
#include "paraxis/core/order.hpp"
#include "paraxis/primitives/blas/entry_tasks.hpp"
#include "paraxis/primitives/condensed/kernels.hpp"
#include "workspace.hpp"

namespace paraxis::detail::cuda {
namespace {

/// A column-major matrix's shape for the routines that count in `int`, their workspace too.
struct narrow_shape {
  explicit narrow_shape(const matrix_ref<double>& matrix)
      : rows(static_cast<int>(matrix.rows)),
        cols(static_cast<int>(matrix.cols)),
        stride(static_cast<int>(matrix.col_stride)) {
    require(matrix.col_stride * matrix.cols <= std::numeric_limits<int>::max(), "a ", matrix.rows, " x ",
            matrix.cols, " problem is beyond cuSOLVER's 32-bit sizes");
  }

  int rows;
  int cols;
  int stride;
};

/// Calls `routine(status)`, where `status` is the device integer that cuSOLVER reports in.
template <class Routine>
void run_checked(const session& gpu, const char* action, Routine routine) {
  const buffer<int> status = gpu.write(0);
  check(routine(status.data()), action);
  const int reported = gpu.read(status).front();
  if (reported > 0) throw not_converged(concat("cuSOLVER could not ", action, ": it did not converge"));
  if (reported < 0)
    throw backend_error(concat("cuSOLVER could not ", action, ": it refused argument ", -reported));
}

std::vector<double> eigh_on_host(const executor& k, const matrix_ref<double>& matrix) {
  const buffer<double> copy = host_buffer<double>(matrix.rows, matrix.cols);
  k.copy(matrix.read_only(), copy.ref());
  std::vector<double> values = cpu::syev(host_executor(), copy.ref(), true);
  k.copy(copy.cref(), matrix);
  return values;
}

/// In place, on a column-major matrix.
template <class S>
std::vector<double> eigh_by_cusolver(const session& gpu, const matrix_ref<S>& matrix, bool wants_vectors) {
  constexpr const char* action = "solve a symmetric eigenproblem";
  constexpr bool is_float = std::same_as<real_of<S>, float>;
  constexpr cudaDataType real_type = is_float ? CUDA_R_32F : CUDA_R_64F;
  constexpr cudaDataType type = is_complex<S> ? (is_float ? CUDA_C_32F : CUDA_C_64F) : real_type;
  const cusolverEigMode_t mode = wants_vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  auto* const solver = gpu.resources().solver(gpu.stream());
  const auto values = gpu.allocate<real_of<S>>(1, matrix.rows);
  const auto call = [&](auto routine, auto... workspace) {
    return routine(solver, nullptr, mode, CUBLAS_FILL_MODE_LOWER, matrix.rows, type, matrix.data,
                   matrix.col_stride, real_type, values.data(), type, workspace...);
  };
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  check(call(PARAXIS_CUSOLVER(cusolverDnXsyevd_bufferSize), &device_bytes, &host_bytes), action);
  const allocation device_work = gpu.allocate_bytes(static_cast<double>(device_bytes));
  const buffer<char> host_work = host_buffer<char>(1, static_cast<index_t>(host_bytes));
  run_checked(gpu, action, [&](int* status) {
    return call(PARAXIS_CUSOLVER(cusolverDnXsyevd), device_work.get(), device_bytes, host_work.data(),
                host_bytes, status);
  });
  const auto found = gpu.read(values);
  return {found.begin(), found.end()};
}

}  // namespace

buffer<double> factor_qr(const session& gpu, const matrix_ref<double>& matrix) {
  constexpr const char* action = "take a QR factorisation";
  auto* const solver = gpu.resources().solver(gpu.stream());
  const narrow_shape shape(matrix);
  int work_size = 0;
  check(PARAXIS_CUSOLVER(cusolverDnDgeqrf_bufferSize)(solver, shape.rows, shape.cols, matrix.data,
                                                      shape.stride, &work_size),
        action);
  const buffer<double> work = gpu.allocate<double>(1, work_size);
  buffer<double> factors = gpu.allocate<double>(1, shape.cols);
  run_checked(gpu, action, [&](int* status) {
    return PARAXIS_CUSOLVER(cusolverDnDgeqrf)(solver, shape.rows, shape.cols, matrix.data, shape.stride,
                                              factors.data(), work.data(), work_size, status);
  });
  return factors;
}

void orthonormal_basis(const executor& k, const matrix_ref<double>& matrix) {
  constexpr const char* action = "form an orthonormal basis";
  const buffer<double> basis = k.allocate<double>(matrix.rows, matrix.cols, column_major);
  k.copy(matrix.read_only(), basis.ref());
  const buffer<double> factors = factor_qr(k.gpu(), basis.ref());

  auto* const solver = k.gpu().resources().solver(k.gpu().stream());
  const narrow_shape shape(basis.ref());
  int work_size = 0;
  check(PARAXIS_CUSOLVER(cusolverDnDorgqr_bufferSize)(solver, shape.rows, shape.cols, shape.cols,
                                                      basis.data(), shape.stride, factors.data(), &work_size),
        action);
  const buffer<double> work = k.allocate<double>(1, work_size);
  run_checked(k.gpu(), action, [&](int* status) {
    return PARAXIS_CUSOLVER(cusolverDnDorgqr)(solver, shape.rows, shape.cols, shape.cols, basis.data(),
                                              shape.stride, factors.data(), work.data(), work_size, status);
  });
  k.copy(basis.cref(), matrix);
}

template <class S>
std::vector<double> syev(const executor& k, const matrix_ref<S>& matrix, bool wants_vectors) {
  constexpr index_t largest_on_host = 192;
  if constexpr (!is_complex<S>) {
    if (matrix.rows <= largest_on_host) return eigh_on_host(k, matrix);
  }
  const matrix_ref<S> vectors = matrix.transposed();
  std::vector<double> values = eigh_by_cusolver(k.gpu(), vectors, wants_vectors);
  // Reversing would not do: in a tight cluster, cuSOLVER's values may be out of order.
  const buffer<index_t> order = upload(k, sort_descending(values));
  if (wants_vectors) {
    const buffer<S> unsorted = resident_copy(k, vectors.read_only());
    k.for_entries(vectors.rows, vectors.cols,
                  copy_entries<S, S>{unsorted.cref(), vectors, {.source_cols = order.data()}});
  }
  return values;
}

PARAXIS_INSTANTIATE(syev<double>);
PARAXIS_INSTANTIATE(syev<complex_number<float>>);
PARAXIS_INSTANTIATE(syev<complex_number<double>>);

}  // namespace paraxis::detail::cuda
