#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/reductions/entry_points.hpp"

namespace paraxis {

namespace detail {

/// (x - origin) / divisor, prescaled so that no step overflows unless the result does.
inline column_map centering_map(double origin, double divisor) {
  constexpr double headroom = 0x1p960;  // An origin this small is lost in the rounding of the largest double.
  double prescale = prescale_for<double>(divisor, divisor);
  if (prescale > 1 && std::abs(divisor) * prescale > 1) prescale /= 2;
  if (std::abs(origin) * prescale > headroom) prescale = headroom * prescale_for<double>(origin, origin);
  // This floor binds only where any value but the origin itself overflows.
  const double scaled_divisor = std::max(std::abs(divisor) * prescale, std::numeric_limits<double>::min());
  return {prescale, origin * prescale, std::copysign(1 / scaled_divisor, divisor)};
}

template <class Mean, class Scale>
std::vector<column_map> centering_maps(const Mean& mean, const Scale& scale, index_t cols) {
  if (std::min(mean.rows(), mean.cols()) > 1 || std::min(scale.rows(), scale.cols()) > 1)
    throw invalid_input("the mean and the scale must be vectors");
  if (mean.size() != cols || scale.size() != cols) {
    throw invalid_input(concat("the table has ", cols, " columns, but the ",
                               mean.size() != cols ? "mean" : "scale", " has ",
                               mean.size() != cols ? mean.size() : scale.size(), " entries"));
  }
  std::vector<column_map> maps(cols);
  for (index_t col = 0; col < cols; ++col) {
    const auto origin = static_cast<double>(mean(col));
    const auto divisor = static_cast<double>(scale(col));
    if (!is_finite(origin) || !is_finite(divisor) || divisor == 0) {
      throw invalid_input(concat("column ", col, " (counting from 0) has a mean of ", origin,
                                 " and a scale of ", divisor,
                                 "; both must be finite, and the scale cannot be 0"));
    }
    maps[col] = centering_map(origin, divisor);
  }
  return maps;
}

}  // namespace detail

/// (x - mean) / scale, in x's shape. `out` may be `x` itself. `mean` and `scale` have an entry per column,
/// and may be more precise than `x`. Throws `invalid_input` if one of those is not finite, a scale is 0, or a
/// result overflows.
template <detail::any_backend Backend, detail::matrix_input X, detail::eigen_dense Mean,
          detail::eigen_dense Scale, detail::matrix_output Out>
void center_and_scale(const Backend& backend, const X& x, const Mean& mean, const Scale& scale, Out&& out) {
  using T = detail::scalar_of<X>;
  const detail::input<T, Backend> table(x);
  const detail::matrix_ref<T> to = detail::output<T, Backend>(out);
  detail::map_columns<T>(detail::executor_for(backend), table.ref(),
                         detail::centering_maps(mean, scale, x.cols()), to, {});
}

template <detail::any_backend Backend, detail::matrix_input X, detail::eigen_dense Mean,
          detail::eigen_dense Scale>
Eigen::MatrixX<detail::scalar_of<X>> center_and_scale(const Backend& backend, const X& x, const Mean& mean,
                                                      const Scale& scale) {
  auto result = detail::eigen_matrix<Eigen::MatrixX<detail::scalar_of<X>>>(x.rows(), x.cols());
  center_and_scale(backend, x, mean, scale, result);
  return result;
}

/// x - mean: `center_and_scale` with scales of 1.
template <detail::any_backend Backend, detail::matrix_input X, detail::eigen_dense Mean,
          detail::matrix_output Out>
void center(const Backend& backend, const X& x, const Mean& mean, Out&& out) {
  center_and_scale(backend, x, mean, Eigen::VectorXd::Ones(x.cols()), out);
}

template <detail::any_backend Backend, detail::matrix_input X, detail::eigen_dense Mean>
Eigen::MatrixX<detail::scalar_of<X>> center(const Backend& backend, const X& x, const Mean& mean) {
  return center_and_scale(backend, x, mean, Eigen::VectorXd::Ones(x.cols()));
}

}  // namespace paraxis
