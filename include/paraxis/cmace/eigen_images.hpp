#pragma once

#include <concepts>
#include <cstdint>

#include "paraxis/cmace/entry_points.hpp"
#include "paraxis/data/eigen.hpp"

// Between users' images and the entry points.
namespace paraxis::detail {

template <class X, class Backend>
class image_input : public any_input<scalar_of<X>, Backend> {
  static_assert(real_scalar<scalar_of<X>> || std::same_as<scalar_of<X>, std::uint8_t>,
                "paraxis: pixels are of type std::uint8_t, float or double; use .cast<double>()");

 public:
  using any_input<scalar_of<X>, Backend>::any_input;
};

/// A resident result as an Eigen matrix, times `factor`.
template <class T, class K>
Eigen::MatrixX<T> delivered(const K& k, const matrix_ref<const double>& from, double factor = 1) {
  auto matrix = eigen_matrix<Eigen::MatrixX<T>>(from.rows, from.cols);
  deliver(k, from, eigen_ref(matrix), factor);
  return matrix;
}

}  // namespace paraxis::detail
