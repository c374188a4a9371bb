#pragma once

#include <Eigen/Core>
#include <cmath>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/primitives/correlation/summarize_parts.hpp"

namespace paraxis {

enum class symmetric_layout {
  full,    ///< p x p.
  packed,  ///< p (p + 1) / 2 x 1: the upper triangle, column by column, as LAPACK packs it.
};

struct covariance_options {
  row_weights weights{};
  double ddof = 1;  ///< Covariances divide by the total weight less this. Correlations do not depend on it.
  symmetric_layout layout = symmetric_layout::full;
  progress_callback progress{};
};

namespace detail {

enum class pair_statistic { covariance, correlation };

inline cell shape_of(symmetric_layout layout, index_t size) {
  return layout == symmetric_layout::full ? cell{size, size} : cell{packed_position(0, size), 1};
}

/// Turns a scatter matrix into the statistic, of columns that are each multiplied by `gain`.
template <product_kernels<double> K>
void scale_to_pairs(const K& k, row_summary& summary, pair_statistic statistic, double gain = 1) {
  const bool is_correlation = statistic == pair_statistic::correlation;
  std::vector<double> factors(summary.moments.columns.size());
  for (index_t col = 0; col < std::ssize(factors); ++col) {
    const column_moment& column = summary.moments.columns[col];
    if (column.mean_square > 0)
      factors[col] = gain / (is_correlation ? std::sqrt(column.mean_square) : column.prescale);
  }
  scale_columns(k, summary, std::move(factors), is_correlation);
}

template <class T, class K>
void write_pairs(table_parts<T, K>& table, pair_statistic statistic, const covariance_options& options,
                 const matrix_ref<T>& to) {
  const K& k = table.where().k;
  const cell shape = shape_of(options.layout, table.cols());
  require_shape(to, shape.row, shape.col, "the output");
  row_summary summary = summarize_scatter(table, true, options.progress);

  const bool is_correlation = statistic == pair_statistic::correlation;
  if (is_correlation && summary.moments.rows < 2) throw invalid_input("a correlation needs at least 2 rows");
  const double gain =
      is_correlation ? 1 : std::sqrt(variance_correction(summary.moments.weight, options.ddof));
  scale_to_pairs(k, summary, statistic, gain);

  if (options.layout == symmetric_layout::packed) {
    buffer<double> packed = k.template allocate<double>(shape.row, 1);
    k.pack_triangle(summary.matrix.cref(), packed.data());
    summary.matrix = std::move(packed);
  }
  if (!k.write_table(unmapped(summary.matrix.cref()), to, {})) {
    throw invalid_input(concat("a covariance overflows ", scalar_name<T>, "; scale the table down first"));
  }
}

template <class Backend, class X, class Out>
void write_pairs(const Backend& backend, const X& x, pair_statistic statistic,
                 const covariance_options& options, Out& out) {
  using T = scalar_of<X>;
  on_every_rank(backend, [&](const auto& where) {
    const input<T, Backend> values(x);
    require_apart(values.ref(), output<T, Backend>(out));
    auto table = parts_of(where, values.ref(), ref_of(options.weights));
    write_pairs(table, statistic, options, output<T, Backend>(out));
  });
}

template <class Backend, class X>
Eigen::MatrixX<scalar_of<X>> pairs(const Backend& backend, const X& x, pair_statistic statistic,
                                   const covariance_options& options) {
  return on_every_rank(backend, [&](const auto& where) {
    const input<scalar_of<X>, Backend> values(x);
    auto table = parts_of(where, values.ref(), ref_of(options.weights));
    const cell shape = shape_of(options.layout, table.cols());
    auto result = eigen_matrix<Eigen::MatrixX<scalar_of<X>>>(shape.row, shape.col);
    write_pairs(table, statistic, options, eigen_ref(result));
    return result;
  });
}

}  // namespace detail

/// The covariances of x's columns, from one pass over it.
template <detail::any_backend Backend, detail::matrix_input X>
Eigen::MatrixX<detail::scalar_of<X>> covariance(const Backend& backend, const X& x,
                                                const covariance_options& options = {}) {
  return detail::pairs(backend, x, detail::pair_statistic::covariance, options);
}

template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_output Out>
void covariance(const Backend& backend, const X& x, Out&& out, const covariance_options& options = {}) {
  detail::write_pairs(backend, x, detail::pair_statistic::covariance, options, out);
}

/// Pearson's correlations. A constant column has none: its row and column hold 0, on the diagonal too.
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
