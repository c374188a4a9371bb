// Tridiagonal and bidiagonal matrices are diagonalised on the host. Their reduction, and the
// back-transformation of their vectors, run on the GPU.

#include <vector>

#include "instantiate.hpp"
#include "paraxis/backend/cpu/configuration.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/primitives/condensed/kernels.hpp"

namespace paraxis::detail::cuda {
namespace {

buffer<double> host_twin(const matrix_ref<double>& matrix) {
  return host_buffer<double>(matrix.rows, matrix.cols, column_major);
}

}  // namespace

template <class R>
void solve_tridiagonal(const executor& k, std::vector<R>& diagonal, const std::vector<R>& off_diagonal,
                       const matrix_ref<R>& z) {
  const buffer<R> vectors = host_twin(z);
  cpu::solve_tridiagonal(cpu::threaded_executor(simd_level::automatic, 0), diagonal, off_diagonal,
                         vectors.ref());
  k.copy(vectors.cref(), z);
}

template <class R>
void solve_bidiagonal(const executor& k, std::vector<R>& diagonal, const std::vector<R>& above,
                      const matrix_ref<R>& u, const matrix_ref<R>& v) {
  const buffer<R> left = host_twin(u);
  const buffer<R> right = host_twin(v);
  cpu::solve_bidiagonal(cpu::threaded_executor(simd_level::automatic, 0), diagonal, above, left.ref(),
                        right.ref());
  k.copy(left.cref(), u);
  k.copy(right.cref(), v);
}

PARAXIS_INSTANTIATE(solve_tridiagonal<double>);
PARAXIS_INSTANTIATE(solve_bidiagonal<double>);

}  // namespace paraxis::detail::cuda
