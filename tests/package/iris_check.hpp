#pragma once

#include <cstdlib>
#include <iostream>
#include <paraxis/paraxis.hpp>

#include "iris.hpp"

inline auto iris_view() {
  return paraxis::host_view(iris::values.data(), iris::rows, iris::cols, paraxis::row_major);
}

/// The exit status of a program that found these variances for Iris.
inline int check_iris(const Eigen::VectorXd& variances) {
  const Eigen::Vector4d known(4.228241706, 0.2426707479, 0.07820950004, 0.02383509297);
  std::cout << "paraxis " << paraxis::version << " found " << variances.transpose() << '\n';
  const bool right =
      variances.size() == known.size() && ((variances - known).array().abs() < 1e-9 * known.array()).all();
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
