// PCA and then k-means on a GPU. The table goes there once, and its scores never come back.
//
// Any C++20 compiler builds this file: the kernels are in paraxis::cuda.

#include <algorithm>
#include <iostream>
#include <paraxis/device_matrix.hpp>
#include <paraxis/kmeans.hpp>
#include <paraxis/pca.hpp>
#include <random>

namespace {

/// Noisy rows about four centres, in groups of 10,000, 20,000, 30,000 and 40,000.
Eigen::MatrixXf planted_groups() {
  std::mt19937 generator(1);
  std::normal_distribution<float> normal;
  const auto draw = [&] { return normal(generator); };

  Eigen::MatrixXf table = Eigen::MatrixXf::NullaryExpr(100'000, 64, draw);
  Eigen::Index first = 0;
  for (const Eigen::Index size : {10'000, 20'000, 30'000, 40'000}) {
    const Eigen::RowVectorXf centre = 2 * Eigen::RowVectorXf::NullaryExpr(table.cols(), draw);
    table.middleRows(first, size).rowwise() += centre;
    first += size;
  }
  return table;
}

}  // namespace

int main() {
  if (!paraxis::cuda_available()) {
    std::cout << "Skipped: there is no GPU\n";
    return 0;
  }
  const paraxis::device_matrix<float> table(planted_groups());

  paraxis::pca<float, paraxis::cuda_backend> pca({.components = 3});
  pca.fit(table);
  paraxis::device_matrix<float> scores(table.rows(), pca.components().rows(), paraxis::row_major);
  pca.transform(table, scores.view());

  paraxis::kmeans<float, paraxis::cuda_backend> kmeans({.clusters = 4});
  kmeans.fit(scores);

  Eigen::VectorX<paraxis::index_t> sizes = kmeans.sizes();
  std::sort(sizes.begin(), sizes.end());
  std::cout << "Three axes of " << table.cols() << " hold " << 100 * pca.variance_ratio().sum()
            << "% of the variance\n"
            << "Centroids along them, one a row:\n"
            << kmeans.centroids() << '\n'
            << "Sizes: " << sizes.transpose() << '\n';
}
