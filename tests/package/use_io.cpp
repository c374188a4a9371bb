#include <paraxis/io/read.hpp>
#include <sstream>

#include "iris_check.hpp"

int main() {
  std::stringstream text;
  text << "sepal length, sepal width, petal length, petal width\n";
  for (int i = 0; i < iris::rows * iris::cols; ++i)
    text << iris::values[i] << ((i + 1) % iris::cols == 0 ? '\n' : ',');

  const auto flowers = paraxis::io::read_table(text).numbers<double>();
  paraxis::pca<> pca;
  pca.fit(flowers.view);
  return check_iris(pca.variances());
}
