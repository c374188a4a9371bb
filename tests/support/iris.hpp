#pragma once

#include <Eigen/Core>

#include "data/iris.hpp"
#include "support/matrices.hpp"

namespace paraxis::test {

inline matrix iris_table() {
  return Eigen::Map<const matrix>(iris::values.data(), iris::cols, iris::rows).transpose();
}

inline Eigen::VectorXi iris_species() {
  return Eigen::VectorXi::LinSpaced(iris::rows, 0, iris::rows - 1) / 50;
}

}  // namespace paraxis::test
