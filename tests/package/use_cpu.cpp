#include "iris_check.hpp"

int main() {
  const Eigen::MatrixXd flowers =
      Eigen::Map<const Eigen::Matrix<double, iris::rows, iris::cols, Eigen::RowMajor>>(iris::values.data());
  paraxis::pca<> pca;
  pca.fit(-flowers);
  const Eigen::MatrixXd scores = pca.transform(flowers);
  const Eigen::MatrixXd by_hand = (flowers.rowwise() - pca.mean().transpose()) * pca.components().transpose();
  if (!scores.isApprox(by_hand) || !pca.inverse_transform(scores).isApprox(flowers)) return EXIT_FAILURE;
  return check_iris(pca.variances());
}
