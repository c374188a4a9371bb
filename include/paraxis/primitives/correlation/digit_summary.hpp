#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "paraxis/primitives/blas/digits/kernels.hpp"
#include "paraxis/primitives/correlation/row_summary.hpp"

// A table's scatter matrix from digits: the quickest, but accurate only along axes of enough variance.
namespace paraxis::detail {

/// Whether digits would save significant time on this table's Gram matrix, should they be accurate enough.
template <digit_kernels<float> K>
bool suits_digits(const K& k, const widening_ref<float>& x, const weight_counts& rows = {}) {
  return x.rows * x.cols >= index_t{1} << 24 && rows.faint == 0 && digits_pay(k, x);
}

/// Whether a sample of rows suggests that digits will resolve the first `axes`. Few rows, many axes and heavy
/// tails all count against them. The spectrum is not known yet, and is taken to fall as 1 / i.
template <digit_kernels<float> K>
bool digits_may_resolve(const K& k, const widening_ref<float>& x, index_t rows, index_t axes) {
  const auto cols = static_cast<double>(x.cols);
  const double last_over_mean = cols / static_cast<double>(axes) / std::log(cols);
  // The most that the columns' squared reach may be, on average and in variances.
  const double allowed = squared(variance_tolerance<float> * most_quanta / (2 * safe_deviations)) /
                         rounding_variance * static_cast<double>(rows) * last_over_mean;
  constexpr double reach_over_sample = 1.3;
  if (allowed < 4) return false;

  const widening_ref<float> sample = x.every_nth_row(x.rows / 1024 | 1);
  const auto count = static_cast<double>(sample.rows);
  double reaches = 0;
  for (const column_total& total : total_columns(k, mapped_table<float>{sample}, {})) {
    const double mean = total.sum / count;
    const double variance = total.squares / count - mean * mean;
    if (variance > 0) reaches += squared(std::max(total.maximum - mean, mean - total.minimum)) / variance;
  }
  return squared(reach_over_sample) * reaches / cols <= allowed;
}

template <digit_kernels<float> K>
row_summary summarize_by_digits(const K& k, const widening_ref<float>& x, const weighting& weights,
                                const progress_callback& progress) {
  std::vector<double> quanta;
  row_summary summary = centred_scatter(k, x, weights, [&](const mapped_table<float>& table, auto scatter) {
    digit_totals found = digit_syrk(k, table, scatter, {progress, "covariance"});
    quanta = std::move(found.quanta);
    return std::move(found.columns);
  });
  summary.error = {.products = precision::single, .noise = std::vector<double>(x.cols)};
  for (index_t col = 0; col < x.cols; ++col) {
    const double squares = summary.moments.columns[col].mean_square * summary.divisor;
    if (squares > 0) summary.error.noise[col] = rounding_variance * squared(quanta[col]) / squares;
  }
  return summary;
}

}  // namespace paraxis::detail
