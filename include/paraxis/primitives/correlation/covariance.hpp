#pragma once

#include <Eigen/Core>
#include <cmath>
#include <vector>

#include "paraxis/backend/common/rank_rows.hpp"
#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/correlation/entry_points.hpp"

namespace paraxis {

namespace detail {

template <class Backend, class X, class Out>
void write_pairs(const Backend& backend, const X& x, pair_statistic statistic,
                 const covariance_options& options, Out& out) {
  using T = scalar_of<X>;
  on_every_rank(backend, [&](const auto& where) {
    const input<T, Backend> values(x);
    write_pair_statistics(where, values.table(options.weights), statistic, options, output<T, Backend>(out));
  });
}

template <class Backend, class X>
Eigen::MatrixX<scalar_of<X>> pairs(const Backend& backend, const X& x, pair_statistic statistic,
                                   const covariance_options& options) {
  return on_every_rank(backend, [&](const auto& where) {
    const input<scalar_of<X>, Backend> values(x);
    const cell shape = shape_of(options.layout, agreed_cols(where.ranks, x.rows() > 0, x.cols()));
    auto result = eigen_matrix<Eigen::MatrixX<scalar_of<X>>>(shape.row, shape.col);
    write_pair_statistics(where, values.table(options.weights), statistic, options, eigen_ref(result));
    return result;
  });
}

}  // namespace detail

/// The covariances of the p columns of `x`, from one pass over it: p x p, or packed. Throws `invalid_input`
/// unless the rows' total weight exceeds `ddof`, or if a covariance overflows.
template <detail::any_backend Backend, detail::matrix_input X>
Eigen::MatrixX<detail::scalar_of<X>> covariance(const Backend& backend, const X& x,
                                                const covariance_options& options = {}) {
  return detail::pairs(backend, x, detail::pair_statistic::covariance, options);
}

template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_output Out>
void covariance(const Backend& backend, const X& x, Out&& out, const covariance_options& options = {}) {
  detail::write_pairs(backend, x, detail::pair_statistic::covariance, options, out);
}

/// Pearson's correlations of the p columns of `x`: p x p, or packed. A constant column has none: its row and
/// column hold 0, on the diagonal too. Throws `invalid_input` for fewer than 2 rows.
template <detail::any_backend Backend, detail::matrix_input X>
Eigen::MatrixX<detail::scalar_of<X>> correlation(const Backend& backend, const X& x,
                                                 const covariance_options& options = {}) {
  return detail::pairs(backend, x, detail::pair_statistic::correlation, options);
}

template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_output Out>
void correlation(const Backend& backend, const X& x, Out&& out, const covariance_options& options = {}) {
  detail::write_pairs(backend, x, detail::pair_statistic::correlation, options, out);
}

}  // namespace paraxis
