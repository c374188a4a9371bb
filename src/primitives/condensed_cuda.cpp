// Tridiagonal and bidiagonal matrices are diagonalised on the host. Their reduction, and the products that
// turn their vectors back, run on the GPU.

#include "paraxis/primitives/condensed/cpu/solvers.hpp"

#include <vector>

#include "paraxis/backend/cpu/configuration.hpp"
#include "paraxis/backend/cuda.hpp"

namespace paraxis::detail::cuda {
namespace {

buffer<double> host_twin(const matrix_ref<double>& matrix) {
  return host_buffer<double>(matrix.rows, matrix.cols, column_major);
}

}  // namespace

void kernels::solve_tridiagonal(std::vector<double>& diagonal, const std::vector<double>& beside,
                                const matrix_ref<double>& z) const {
  const buffer<double> vectors = host_twin(z);
  cpu::solve_tridiagonal(cpu::threaded_runtime(simd_level::automatic, 0), diagonal, beside, vectors.ref());
  copy(vectors.cref(), z);
}

void kernels::solve_bidiagonal(std::vector<double>& diagonal, const std::vector<double>& above,
                               const matrix_ref<double>& u, const matrix_ref<double>& v) const {
  const buffer<double> left = host_twin(u);
  const buffer<double> right = host_twin(v);
  cpu::solve_bidiagonal(cpu::threaded_runtime(simd_level::automatic, 0), diagonal, above, left.ref(),
                        right.ref());
  copy(left.cref(), u);
  copy(right.cref(), v);
}

}  // namespace paraxis::detail::cuda
