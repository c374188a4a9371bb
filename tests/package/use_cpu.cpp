#include "iris_check.hpp"

int main() {
  paraxis::pca<> pca;
  pca.fit(iris_view());
  return check_iris(pca.variances());
}
