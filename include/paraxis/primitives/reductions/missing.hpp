#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/reductions/entry_points.hpp"

// Tables with missing cells, which are NaN. Infinity is refused as ever.
namespace paraxis {

/// What `present_means` found, by column.
struct present_column_means {
  Eigen::VectorXd means;    ///< 0 for a column without a cell.
  Eigen::VectorXd weights;  ///< The number of cells, or the sum of their rows' weights.
};

/// Each column's weighted mean over the cells that are not NaN. An infinity still throws `non_finite_value`.
template <detail::any_backend Backend, detail::matrix_input X>
present_column_means present_means(const Backend& backend, const X& x, const row_weights& weights = {}) {
  using T = detail::scalar_of<X>;
  present_column_means found{Eigen::VectorXd::Zero(x.cols()), Eigen::VectorXd::Zero(x.cols())};
  detail::average_present_cells<T>(detail::executor_for(backend), detail::input<T, Backend>(x).table(weights),
                                   found.means.data(), found.weights.data());
  return found;
}

/// A copy of `x` in which each NaN is its column's entry of `values`, an Eigen vector. Throws `invalid_input`
/// unless that has a finite value for each column.
template <detail::any_backend Backend, detail::matrix_input X, detail::eigen_dense Values>
Eigen::MatrixX<detail::scalar_of<X>> fill_missing(const Backend& backend, const X& x, const Values& values) {
  using T = detail::scalar_of<X>;
  const detail::input<T, Backend> table(x);
  detail::require(values.size() == x.cols() && std::min(values.rows(), values.cols()) <= 1, "the table has ",
                  x.cols(), " columns, but the values to fill in are ", values.rows(), " x ", values.cols());
  std::vector<double> fillings(x.cols());
  for (index_t col = 0; col < x.cols(); ++col) {
    fillings[col] = static_cast<double>(values(col));
    detail::require(
        detail::is_finite(fillings[col]) && std::abs(fillings[col]) <= std::numeric_limits<T>::max(),
        "the value to fill column ", col, " (counting from 0) with is ", fillings[col]);
  }
  auto filled = detail::eigen_matrix<Eigen::MatrixX<T>>(x.rows(), x.cols());
  if (filled.size() == 0) return filled;
  detail::fill_missing_cells(detail::executor_for(backend), table.table(), fillings,
                             detail::eigen_ref(filled));
  return filled;
}

}  // namespace paraxis
