#include "svd/native_eigen.hpp"

// The linker keeps one copy of each inline function. Under Eigen's own name, this unit's copies and those
// built for a plain processor would stand in for each other, though they differ in speed and in alignment.
#define Eigen native_eigen  // NOLINT(readability-identifier-naming)
#include <Eigen/Core>
#include <Eigen/Eigenvalues>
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

template <int Side>
void jacobi_svd(const float* a, std::ptrdiff_t index, float* u, float* values, float* v) {
  using square = Eigen::Matrix<float, Side, Side>;
  const std::ptrdiff_t start = index * square::SizeAtCompileTime;
  const Eigen::JacobiSVD<square, Eigen::NoQRPreconditioner> solver(square::Map(a + start),
                                                                   Eigen::ComputeFullU | Eigen::ComputeFullV);
  square::Map(u + start) = solver.matrixU();
  Eigen::Vector<float, Side>::Map(values + index * Side) = solver.singularValues();
  square::Map(v + start) = solver.matrixV();
}

void jacobi_loop(const float* a, std::ptrdiff_t count, float* u, float* values, float* v) {
#pragma omp parallel for schedule(static)
  for (std::ptrdiff_t index = 0; index < count; ++index) jacobi_svd<batch_side>(a, index, u, values, v);
}

void svd_3x3_loop(const float* a, std::ptrdiff_t count, float* u, float* values, float* v) {
  for (std::ptrdiff_t index = 0; index < count; ++index) jacobi_svd<3>(a, index, u, values, v);
}

void eigh_3x3_loop(const float* a, std::ptrdiff_t count, float* u, float* values, float* /*v*/) {
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f> solver(Eigen::Matrix3f::Map(a + 9 * index));
    Eigen::Matrix3f::Map(u + 9 * index) = solver.eigenvectors();
    Eigen::Vector3f::Map(values + 3 * index) = solver.eigenvalues();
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
