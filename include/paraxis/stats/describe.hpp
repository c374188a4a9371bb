#pragma once

#include <Eigen/Core>
#include <utility>

#include "paraxis/data/eigen.hpp"
#include "paraxis/stats/column_statistics.hpp"
#include "paraxis/stats/entry_points.hpp"

namespace paraxis {
namespace detail {

inline column_statistics statistics_from(column_figures found) {
  const auto figure = [&](column_figures::figure which) {
    return eigen_copy<Eigen::VectorXd>(found.by_column.ref().middle_cols(which, 1));
  };
  return {found.rows,
          found.weight,
          figure(column_figures::mean),
          figure(column_figures::deviation),
          figure(column_figures::minimum),
          figure(column_figures::lower_quartile),
          figure(column_figures::median),
          figure(column_figures::upper_quartile),
          figure(column_figures::maximum),
          eigen_copy<Eigen::MatrixXd>(found.correlation.ref()),
          std::move(found.warnings)};
}

}  // namespace detail

/// Each column's mean, deviation, extremes and quartiles, and the correlations, in double for any table.
/// Throws `invalid_input` if it is empty, or with `skip_missing` if a column has no value.
template <detail::any_backend Backend, detail::matrix_input X>
column_statistics describe(const Backend& backend, const X& x, const describe_options& options = {}) {
  using T = detail::scalar_of<X>;
  return detail::on_every_rank(backend, [&](const auto& where) {
    const detail::input<T, Backend> values(x);
    return detail::statistics_from(detail::describe_table<T>(where, values.table(options.weights), options));
  });
}

/// The same for a sparse table, whose zeros count. Its correlations are dense, so turn them off for a wide
/// one. Throws `invalid_input` too for an offset or an index that is out
/// of range, or if the options have `skip_missing`.
template <detail::any_backend Backend, detail::sparse_input X>
column_statistics describe(const Backend& backend, const X& x, const describe_options& options = {}) {
  using T = detail::scalar_of<X>;
  return detail::on_every_rank(backend, [&](const auto& where) {
    return detail::statistics_from(
        detail::describe_table<T>(where, detail::table_input<T, Backend>(x).table(options.weights), options));
  });
}

/// The same for a source. Unless the rows fit in memory, exact quartiles read them again for each byte of a
/// `T`. Throws `invalid_input` if that takes a `rewind` which the source lacks, or if the options have
/// `weights` or `skip_missing`.
template <detail::any_backend Backend, class T>
column_statistics describe(const Backend& backend, const row_source<T>& source,
                           const describe_options& options = {}) {
  return detail::on_every_rank(backend, [&](const auto& where) {
    detail::require(detail::ref_of(options.weights).index() == 0,
                    "a source's weights come with its rows, not in the options");
    detail::require(!options.skip_missing, "skip_missing takes a matrix, not a source");
    return detail::statistics_from(detail::describe_table<T>(where, {&source}, options));
  });
}

}  // namespace paraxis
