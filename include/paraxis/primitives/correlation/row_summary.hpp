#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "paraxis/primitives/blas/table_products.hpp"
#include "paraxis/primitives/condensed/kernels.hpp"
#include "paraxis/primitives/correlation/gram_accuracy.hpp"
#include "paraxis/primitives/correlation/options.hpp"
#include "paraxis/primitives/correlation/scatter_error.hpp"
#include "paraxis/primitives/correlation/symmetric_update.hpp"
#include "paraxis/primitives/reductions/centred_pass.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"

namespace paraxis::detail {

enum class summary_form { scatter, triangle };

/// All that PCA and covariances need of any number of rows. With Z the prescaled, centred and weighted table,
/// `matrix` is Z'Z, or the R with R'R = Z'Z, which keeps twice the digits.
struct row_summary {
  column_summary moments;
  summary_form form = summary_form::scatter;
  buffer<double> matrix;
  double divisor = 1;  ///< Z'Z / divisor holds the mean products.
  scatter_error error{};
};

/// The maps that centre each column and multiply it by its factor.
inline std::vector<column_map> centred_maps(const column_summary& moments,
                                            const std::vector<double>& factors) {
  std::vector<column_map> maps(factors.size());
  for (index_t col = 0; col < std::ssize(maps); ++col) maps[col] = moments.columns[col].centred(factors[col]);
  return maps;
}

inline std::vector<column_map> scaling_maps(const std::vector<double>& factors) {
  std::vector<column_map> maps(factors.size());
  for (index_t col = 0; col < std::ssize(maps); ++col) maps[col].factor = factors[col];
  return maps;
}

/// `syrk(table, scatter)` multiplies x, shifted to near its mean, and returns the columns' totals.
template <class T, table_blas_kernels<T> K, class Syrk>
row_summary centred_scatter(const K& k, const widening_ref<T>& x, const weighting& weights, Syrk syrk) {
  buffer<double> scatter = k.template allocate<double>(x.cols, x.cols);
  column_summary moments =
      centred_pass(k, x, weights, [&](const mapped_table<T>& table) { return syrk(table, scatter.ref()); });

  // A rank-one update moves the products from the origins to the means.
  std::vector<double> offsets(x.cols);
  for (index_t col = 0; col < x.cols; ++col) offsets[col] = moments.columns[col].offset;
  const buffer<double> outer = upload(k, offsets);
  update_symmetric(k, scatter.ref(), {.outer = outer.data(), .outer_weight = -weights.scaled_total()});
  return {std::move(moments), summary_form::scatter, std::move(scatter), weights.scaled_total()};
}

template <class T, table_blas_kernels<T> K>
row_summary summarize_scatter(const K& k, const widening_ref<T>& x, const weighting& weights,
                              precision products, const progress_callback& progress) {
  std::vector<double> drift;
  row_summary summary = centred_scatter(k, x, weights, [&](const mapped_table<T>& table, auto scatter) {
    std::vector<column_total> totals =
        syrk_with_totals(k, table, products, scatter, {progress, "covariance"});
    drift = download(k, {scatter.data, x.cols, 1, x.cols + 1, 1, scatter.on_device});
    // The moments take the diagonal as it is, so that a column's correlation with its copy is 1.
    for (index_t col = 0; col < x.cols; ++col) drift[col] -= std::exchange(totals[col].squares, drift[col]);
    return totals;
  });
  for (index_t col = 0; col < x.cols; ++col) {
    const double squares = summary.moments.columns[col].mean_square * summary.divisor;
    drift[col] = squares > 0 ? drift[col] / squares : 0;
  }
  summary.error = {products, std::move(drift)};
  return summary;
}

template <class T, dense_kernels<T> K>
row_summary summarize_triangle(const K& k, const widening_ref<T>& x, const weighting& weights,
                               column_summary moments, const progress_callback& progress) {
  buffer<double> triangle = k.template allocate<double>(x.cols, x.cols);
  const buffer<column_map> maps = upload(k, centred_maps(moments, std::vector<double>(x.cols, 1.0)));
  tsqr(k, mapped_table<T>{x, maps.data(), weights.roots.data()}, triangle.ref(), {progress, "QR"});
  return {std::move(moments), summary_form::triangle, std::move(triangle), weights.scaled_total()};
}

/// Changes a summary's matrix to that of the table with each column times its factor, and a divisor of 1.
template <table_blas_kernels<double> K>
void scale_columns(const K& k, row_summary& summary, std::vector<double> factors,
                   bool is_correlation = false) {
  const double normalizer = 1 / std::sqrt(std::exchange(summary.divisor, 1));
  for (double& factor : factors) factor *= normalizer;
  if (summary.form == summary_form::scatter) {
    const buffer<double> resident_factors = upload(k, factors);
    update_symmetric(k, summary.matrix.ref(),
                     {.factors = resident_factors.data(), .is_correlation = is_correlation});
  } else {
    const buffer<column_map> maps = upload(k, scaling_maps(factors));
    write_finite(k, mapped_table<double>{summary.matrix.cref(), maps.data()}, summary.matrix.ref());
  }
}

/// Turns a scatter matrix into the statistic, of columns that are each multiplied by `gain`.
template <table_blas_kernels<double> K>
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

}  // namespace paraxis::detail
