// Reads and frees each kind of result that the compiled library fills.

#include "iris_check.hpp"

int main() {
  const Eigen::MatrixXd x =
      Eigen::Map<const Eigen::Matrix<double, iris::rows, iris::cols, Eigen::RowMajor>>(iris::values.data());

  const auto factors = paraxis::svd<>().compute(x);
  const Eigen::MatrixXd scaled = factors.u() * factors.singular_values().asDiagonal();
  const bool multiplies_back = scaled.lazyProduct(factors.v().transpose()).isApprox(x);

  const auto clusters = paraxis::kmeans<>({.clusters = 3}).fit(x);
  const bool labels_agree = clusters.labels() == clusters.predict(x) && clusters.sizes().sum() == iris::rows;

  const auto pca = paraxis::pca<>().fit(x);
  const bool are_orthonormal = pca.components().lazyProduct(pca.components().transpose()).isIdentity();
  return multiplies_back && labels_agree && are_orthonormal ? check_iris(pca.variances()) : EXIT_FAILURE;
}
