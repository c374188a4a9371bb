// The principal components of Fisher's Iris.

#include <iostream>
#include <paraxis/paraxis.hpp>

#include "data/iris.hpp"

int main() {
  // Rows are observations. Any dense Eigen matrix would do as well as a view.
  const auto flowers = paraxis::host_view(iris::values.data(), iris::rows, iris::cols, paraxis::row_major);

  paraxis::pca<> pca;
  pca.fit(flowers);
  const Eigen::MatrixXd scores = pca.transform(flowers);

  const Eigen::IOFormat precise(10, Eigen::DontAlignCols, "  ");
  const Eigen::IOFormat brief(4, 0, "  ", "\n", "  ");
  std::cout << "PCA of Fisher's Iris (1936): " << iris::rows << " flowers\n\n"
            << "Variances: " << pca.variances().transpose().format(precise) << '\n'
            << "Shares:    " << pca.variance_ratio().transpose().format(precise) << "\n\n"
            << "Axes, one a row (sepal length and width, petal length and width):\n"
            << pca.components().format(brief) << "\n\n"
            << "Scores of the first three flowers:\n"
            << scores.topRows(3).format(brief) << '\n';
}
