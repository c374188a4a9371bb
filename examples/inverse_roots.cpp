// The inverse fourth roots of many gradient statistics, as the Shampoo optimiser takes them.
// With paraxis::cuda_backend and device_batch, the same call runs on a GPU.

#include <algorithm>
#include <cstdio>
#include <paraxis/batched.hpp>

int main() {
  using Eigen::MatrixXf;
  constexpr paraxis::index_t blocks = 24;
  constexpr paraxis::index_t side = 128;
  constexpr float damping = 1e-3F;  // Of the largest eigenvalue.

  // Early in training a statistic G G' has low rank, and each layer has a scale of its own.
  MatrixXf statistics(side, side * blocks);
  float scale = 1;
  for (paraxis::index_t i = 0; i < blocks; ++i, scale /= 2) {
    const MatrixXf gradients = scale * MatrixXf::Random(side, 8 * (i + 1));
    statistics.middleCols(i * side, side) = gradients * gradients.transpose();
  }

  paraxis::batched_eigh<float> eigh;
  eigh.compute(paraxis::host_batch(statistics.data(), blocks, side, side, paraxis::column_major));

  float worst = 0;
  for (paraxis::index_t i = 0; i < blocks; ++i) {
    const float ridge = damping * eigh.eigenvalues()(0, i);
    const Eigen::VectorXf factors = (eigh.eigenvalues().col(i).array() + ridge).pow(-0.25F);
    const MatrixXf root = eigh.eigenvectors(i) * factors.asDiagonal() * eigh.eigenvectors(i).transpose();

    const MatrixXf identity = MatrixXf::Identity(side, side);
    const MatrixXf damped = statistics.middleCols(i * side, side) + ridge * identity;
    const MatrixXf square = root * root;
    worst = std::max(worst, (square * damped * square - identity).cwiseAbs().maxCoeff());
  }
  std::printf("%td inverse roots of %td x %td, with %td failures\n", blocks, side, side, eigh.failures());
  std::printf("Largest entry of R^2 S R^2 - I: %.3f\n", static_cast<double>(worst));
}
