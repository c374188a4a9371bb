#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "paraxis/primitives/correlation/row_summary.hpp"
#include "paraxis/primitives/correlation/running_summary.hpp"
#include "paraxis/primitives/reductions/merge_moments.hpp"

namespace paraxis::detail {

/// Converts a summary that was made with `weights`. Its matrix may have any number of rows.
template <any_executor K>
running_summary as_running(const K& k, row_summary summary, const weighting& weights) {
  running_summary running{.moments = std::move(summary.moments), .products = summary.error.products};
  const bool is_scatter = summary.form == summary_form::scatter;
  const double factor = 1 / (std::sqrt(weights.scale) * running.unit());
  std::vector<double>& entries = is_scatter ? running.scatter : running.rows;
  entries = download(k, summary.matrix.cref());
  for (double& entry : entries) entry *= is_scatter ? factor * factor : factor;
  running.excess = std::move(summary.error.drift);
  for (index_t col = 0; col < std::ssize(running.excess); ++col) running.excess[col] *= running.diagonal(col);
  return running;
}

/// Adds a part's matrices to those of `both`, which has the moments of all. Returns the part's share of each
/// diagonal entry of the scatter matrix, times its conditioning.
inline std::vector<double> add_matrices(running_summary& both, const running_summary& part) {
  const index_t cols = both.cols();
  std::vector<double> factors(cols);
  std::vector<double> assured(cols);
  for (index_t col = 0; col < cols; ++col) {
    const column_moment& column = part.moments.columns[col];
    if (column.minimum == column.maximum) continue;  // It is all zeros, and its prescale means nothing.
    factors[col] = part.unit() / both.unit() * (both.moments.columns[col].prescale / column.prescale);
    assured[col] = part.conditioning * part.diagonal(col) * factors[col] * factors[col];
  }
  if (!part.scatter.empty()) both.scatter.resize(part.scatter.size());
  for (index_t row = 0; !part.scatter.empty() && row < cols; ++row) {
    for (index_t col = 0; col < cols; ++col)
      both.scatter[row * cols + col] += part.scatter[row * cols + col] * (factors[row] * factors[col]);
  }
  if (!part.excess.empty()) both.excess.resize(cols);
  for (index_t col = 0; col < std::ssize(part.excess); ++col)
    both.excess[col] += part.excess[col] * squared(factors[col]);
  const index_t first = both.row_count();
  both.rows.insert(both.rows.end(), part.rows.begin(), part.rows.end());
  for (index_t row = first; row < both.row_count(); ++row) {
    for (index_t col = 0; col < cols; ++col) both.rows[row * cols + col] *= factors[col];
  }
  if (part.products == precision::single) both.products = precision::single;
  return assured;
}

/// The p x p triangle R with R'R = rows' rows, by TSQR.
template <dense_kernels<double> K>
buffer<double> triangle_of(const K& k, const matrix_ref<const double>& rows) {
  buffer<double> triangle = k.template allocate<double>(rows.cols, rows.cols);
  tsqr(k, unmapped(rows), triangle.ref(), {});
  return triangle;
}

/// The summary of the rows of both. They come from tables of `T`, and either may be empty.
template <class T, dense_kernels<double> K>
running_summary merge_summaries(const K& k, const running_summary& a, const running_summary& b) {
  if (a.moments.rows == 0 || b.moments.rows == 0) return a.moments.rows == 0 ? b : a;
  require(a.cols() == b.cols(), "these rows have ", b.cols(), " columns, but those before had ", a.cols());
  running_summary both{.moments = merge_moments<T>(a.moments, b.moments), .conditioning = 1};
  both.rows.reserve(a.rows.size() + b.rows.size() + both.cols());
  const std::vector<double> from_a = add_matrices(both, a);
  const std::vector<double> from_b = add_matrices(both, b);

  const auto [lighter, heavier] = std::minmax(a.moments.weight, b.moments.weight);
  const double step_weight = std::sqrt(heavier / both.moments.weight * lighter) / both.unit();
  for (index_t col = 0; col < both.cols(); ++col) {
    const double prescale = both.moments.columns[col].prescale;
    both.rows.push_back(step_weight * gap_between(with_prescale(a.moments.columns[col], prescale),
                                                  with_prescale(b.moments.columns[col], prescale)));
    if (both.diagonal(col) > 0)
      both.conditioning = std::min(both.conditioning, (from_a[col] + from_b[col]) / both.diagonal(col));
  }
  if (both.row_count() > 2 * both.cols()) both.rows = download(k, triangle_of(k, both.rows_ref()).cref());
  return both;
}

/// The whole summary as one resident scatter matrix.
template <table_blas_kernels<double> K>
row_summary as_scatter(const K& k, const running_summary& running) {
  buffer<double> scatter = k.template allocate<double>(running.cols(), running.cols());
  if (running.rows.empty()) {
    std::vector<double> entries = running.scatter;
    entries.resize(running.cols() * running.cols());
    assign(k, entries, scatter.ref());
  } else {
    table_syrk(k, unmapped(resident<double>(k, running.rows_ref()).ref()), scatter.ref(), {});
    if (!running.scatter.empty())
      update_symmetric(k, scatter.ref(), {.addend = resident<double>(k, running.scatter_ref()).ref()});
  }
  return {running.moments, summary_form::scatter, std::move(scatter), running.divisor(), running.error()};
}

}  // namespace paraxis::detail
