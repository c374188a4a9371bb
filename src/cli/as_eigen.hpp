#pragma once

#include <Eigen/Core>
#include <paraxis/io/table.hpp>

namespace cli {

template <class T>
using row_major_matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class T>
auto as_eigen(const paraxis::io::shared_matrix<T>& values) {
  using strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  const auto& view = values.view;
  return Eigen::Map<const Eigen::MatrixX<T>, Eigen::Unaligned, strides>(
      view.data(), view.rows(), view.cols(),
      view.order() == paraxis::row_major ? strides(1, view.stride()) : strides(view.stride(), 1));
}

}  // namespace cli
