#pragma once

#include <Eigen/Core>
#include <vector>

#include "paraxis/core/eigen.hpp"
#include "paraxis/primitives/column_summary.hpp"
#include "paraxis/primitives/mapping.hpp"

namespace paraxis {

namespace detail {

template <class Mean, class Scale>
std::vector<column_map> centering_maps(const Mean& mean, const Scale& scale, index_t cols) {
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
    // Keeps the reciprocal, and the difference of two huge values, within range.
    const double prescale = prescale_for<double>(divisor, divisor);
    maps[col] = {prescale, origin * prescale, 1 / (divisor * prescale)};
  }
  return maps;
}

}  // namespace detail

/// Fills `out`, a view of x's shape, with (x - mean) / scale. `out` may be `x` itself.
/// `mean` and `scale` are Eigen vectors with an entry per column, and may be more precise than `x`.
template <class Backend, detail::matrix_input X, detail::eigen_dense Mean, detail::eigen_dense Scale,
          detail::matrix_output Out>
void center_and_scale(const Backend& backend, const X& x, const Mean& mean, const Scale& scale, Out&& out) {
  using T = detail::scalar_of<X>;
  const detail::input<T, Backend> table(x);
  const auto from = table.ref();
  const auto to = detail::output<T, Backend>(out);
  detail::require_shape(to, from.rows, from.cols, "the output");
  const bool in_place =
      from.data == to.data && from.row_stride == to.row_stride && from.col_stride == to.col_stride;
  if (!in_place) detail::require_apart(from, to);

  const auto k = detail::backend_traits<Backend>::kernels(backend);
  const auto maps = detail::upload(k, detail::centering_maps(mean, scale, from.cols));
  const detail::mapped_table<T> mapped{from, maps.data()};
  // Checked first, so that a refusal does not leave the caller's only copy half changed.
  if (const auto bad = in_place ? k.find_non_finite(mapped) : std::nullopt)
    throw non_finite_value(bad->row, bad->col);
  detail::write_finite(k, mapped, to);
}

template <class Backend, detail::matrix_input X, detail::eigen_dense Mean, detail::eigen_dense Scale>
Eigen::MatrixX<detail::scalar_of<X>> center_and_scale(const Backend& backend, const X& x, const Mean& mean,
                                                      const Scale& scale) {
  auto result = detail::eigen_matrix<Eigen::MatrixX<detail::scalar_of<X>>>(x.rows(), x.cols());
  center_and_scale(backend, x, mean, scale, detail::host_view_of(result));
  return result;
}

/// Fills `out` with x - mean.
template <class Backend, detail::matrix_input X, detail::eigen_dense Mean, detail::matrix_output Out>
void center(const Backend& backend, const X& x, const Mean& mean, Out&& out) {
  center_and_scale(backend, x, mean, Eigen::VectorXd::Ones(x.cols()), out);
}

template <class Backend, detail::matrix_input X, detail::eigen_dense Mean>
Eigen::MatrixX<detail::scalar_of<X>> center(const Backend& backend, const X& x, const Mean& mean) {
  return center_and_scale(backend, x, mean, Eigen::VectorXd::Ones(x.cols()));
}

}  // namespace paraxis
