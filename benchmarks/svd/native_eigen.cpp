#include "svd/native_eigen.hpp"

// The linker keeps one copy of each inline function. Under Eigen's own name, this unit's copies and those
// built for a plain processor would stand in for each other, though they differ in speed and in alignment.
#define Eigen native_eigen  // NOLINT(readability-identifier-naming)
#include <Eigen/Core>
#include <Eigen/SVD>

namespace paraxis::bench::svd_family::native {

using matrix_in = Eigen::Map<const Eigen::MatrixXd>;
using matrix_out = Eigen::Map<Eigen::MatrixXd>;

void bdcsvd(const double* a, std::ptrdiff_t rows, std::ptrdiff_t cols, double* u, double* values, double* v) {
  const Eigen::BDCSVD<Eigen::MatrixXd> solver(matrix_in(a, rows, cols),
                                              Eigen::ComputeThinU | Eigen::ComputeThinV);
  const std::ptrdiff_t rank = solver.singularValues().size();
  Eigen::MatrixXd::Map(u, rows, rank) = solver.matrixU();
  Eigen::VectorXd::Map(values, rank) = solver.singularValues();
  Eigen::MatrixXd::Map(v, cols, rank) = solver.matrixV();
}

void jacobi_loop(const float* a, std::ptrdiff_t count, float* u, float* values, float* v) {
  using square = Eigen::Matrix<float, batch_side, batch_side>;
#pragma omp parallel for schedule(static)
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    const std::ptrdiff_t start = index * square::SizeAtCompileTime;
    const Eigen::JacobiSVD<square, Eigen::NoQRPreconditioner> solver(
        square::Map(a + start), Eigen::ComputeFullU | Eigen::ComputeFullV);
    square::Map(u + start) = solver.matrixU();
    Eigen::Vector<float, batch_side>::Map(values + index * batch_side) = solver.singularValues();
    square::Map(v + start) = solver.matrixV();
  }
}

void multiply(const product& job) {
  matrix_out out(job.out, job.rows, job.cols);
  if (job.transposed == product::side::left) {
    out.noalias() =
        matrix_in(job.left, job.inner, job.rows).transpose() * matrix_in(job.right, job.inner, job.cols);
  } else {
    out.noalias() =
        matrix_in(job.left, job.rows, job.inner) * matrix_in(job.right, job.cols, job.inner).transpose();
  }
}

const char* eigen_version() {
  return PARAXIS_EIGEN_VERSION;
}

const char* instruction_sets() {
  return Eigen::SimdInstructionSetsInUse();
}

}  // namespace paraxis::bench::svd_family::native
