// Dense factorisations: cuSOLVER's, and the host's for what is too small to keep a GPU busy.

#include "paraxis/backend/cpu/dense.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "paraxis/backend/cpu/configuration.hpp"
#include "paraxis/backend/cuda/session.cuh"
#include "workspace.hpp"

namespace paraxis::detail::cuda {
namespace {

int narrow(index_t size) {
  if (size > std::numeric_limits<int>::max()) {
    throw invalid_input(concat("a size of ", size, " is beyond cuSOLVER's 32-bit sizes"));
  }
  return static_cast<int>(size);
}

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

template <class Solve>
std::vector<double> solve_on_host(const kernels& k, const matrix_ref<double>& matrix, Solve solve) {
  const buffer<double> copy = host_buffer<double>(matrix.rows, matrix.cols);
  k.copy(matrix.read_only(), copy.ref());
  std::vector<double> values = solve(cpu::threaded_runtime(simd_level::automatic, 0), copy.ref());
  k.copy(copy.cref(), matrix);
  return values;
}

}  // namespace

buffer<double> factor_qr(const session& gpu, const matrix_ref<double>& matrix) {
  constexpr const char* action = "take a QR factorisation";
  auto* const solver = gpu.resources().solver(gpu.stream());
  const int rows = narrow(matrix.rows);
  const int cols = narrow(matrix.cols);
  const int stride = narrow(matrix.col_stride);
  int work_size = 0;
  check(cusolverDnDgeqrf_bufferSize(solver, rows, cols, matrix.data, stride, &work_size), action);
  const buffer<double> work = gpu.allocate<double>(1, work_size);
  buffer<double> factors = gpu.allocate<double>(1, cols);
  run_checked(gpu, action, [&](int* status) {
    return cusolverDnDgeqrf(solver, rows, cols, matrix.data, stride, factors.data(), work.data(), work_size,
                            status);
  });
  return factors;
}

void kernels::orthonormal_basis(const matrix_ref<double>& matrix) const {
  constexpr const char* action = "form an orthonormal basis";
  const buffer<double> basis = allocate<double>(matrix.rows, matrix.cols, column_major);
  copy(matrix.read_only(), basis.ref());
  const buffer<double> factors = factor_qr(*session_, basis.ref());

  auto* const solver = session_->resources().solver(session_->stream());
  const int rows = narrow(matrix.rows);
  const int cols = narrow(matrix.cols);
  int work_size = 0;
  check(cusolverDnDorgqr_bufferSize(solver, rows, cols, cols, basis.data(), rows, factors.data(), &work_size),
        action);
  const buffer<double> work = allocate<double>(1, work_size);
  run_checked(*session_, action, [&](int* status) {
    return cusolverDnDorgqr(solver, rows, cols, cols, basis.data(), rows, factors.data(), work.data(),
                            work_size, status);
  });
  copy(basis.cref(), matrix);
}

std::vector<double> kernels::eigh(const matrix_ref<double>& matrix) const {
  constexpr index_t largest_on_host = 112;
  const index_t size = matrix.rows;
  if (size <= largest_on_host) return solve_on_host(*this, matrix, cpu::eigh);

  constexpr const char* action = "solve a symmetric eigenproblem";
  auto* const solver = session_->resources().solver(session_->stream());
  const buffer<double> vectors = resident_copy(*this, matrix.read_only());
  const buffer<double> values = allocate<double>(1, size);
  const auto call = [&](auto routine, auto... workspace) {
    return routine(solver, nullptr, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, size, CUDA_R_64F,
                   vectors.data(), size, CUDA_R_64F, values.data(), CUDA_R_64F, workspace...);
  };
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  check(call(cusolverDnXsyevd_bufferSize, &device_bytes, &host_bytes), action);
  const allocation device_work = allocate_bytes(static_cast<double>(device_bytes));
  const buffer<char> host_work = host_buffer<char>(1, static_cast<index_t>(host_bytes));
  run_checked(*session_, action, [&](int* status) {
    return call(cusolverDnXsyevd, device_work.get(), device_bytes, host_work.data(), host_bytes, status);
  });

  copy(matrix_ref<const double>{&vectors.ref()(size - 1, 0), size, size, -size, 1, true}, matrix);
  std::vector<double> descending = session_->read(values);
  std::reverse(descending.begin(), descending.end());
  return descending;
}

std::vector<double> kernels::svd(const matrix_ref<double>& matrix) const {
  return solve_on_host(*this, matrix, cpu::svd);
}

}  // namespace paraxis::detail::cuda
