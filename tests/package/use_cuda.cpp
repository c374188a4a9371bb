#include "iris_check.hpp"

int main() {
  if (!paraxis::cuda_available()) {
    std::cout << "Skipped: the program is built, but there is no GPU to run it on\n";
    return EXIT_SUCCESS;
  }
  const paraxis::device_matrix<double> flowers(iris_view());
  paraxis::pca<double, paraxis::cuda_backend> pca;
  pca.fit(flowers.view());
  return check_iris(pca.variances());
}
