#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "paraxis/primitives/correlation/gram_accuracy.hpp"
#include "paraxis/primitives/correlation/merge_summaries.hpp"
#include "paraxis/primitives/correlation/running_summary.hpp"

// Reduces a table to a `running_summary`, in one pass over its parts.
namespace paraxis::detail {

/// The eigenvalues of a scatter matrix's correlations, in descending order, and its eigenvectors as rows. A
/// constant column counts as an uncorrelated one.
template <dense_kernels<double> K>
std::pair<std::vector<double>, std::vector<double>> solve_correlations(const K& k,
                                                                       const running_summary& summary) {
  const index_t cols = summary.cols();
  std::vector<double> factors(cols);
  for (index_t col = 0; col < cols; ++col)
    factors[col] = summary.diagonal(col) > 0 ? 1 / std::sqrt(summary.diagonal(col)) : 0;
  std::vector<double> entries = summary.scatter;
  for (index_t row = 0; row < cols; ++row) {
    for (index_t col = 0; col < cols; ++col)
      entries[row * cols + col] = row == col ? 1 : entries[row * cols + col] * factors[row] * factors[col];
  }
  const buffer<double> matrix = k.template allocate<double>(cols, cols);
  assign(k, entries, matrix.ref());
  std::vector<double> values = syev(k, matrix.ref(), true);
  return {std::move(values), download(k, matrix.cref())};
}

/// The whole summary as one resident triangle. The scatter matrix is well conditioned, so its root loses
/// nothing.
template <dense_kernels<double> K>
row_summary as_triangle(const K& k, const running_summary& running) {
  const index_t cols = running.cols();
  std::vector<double> stack;
  if (!running.scatter.empty()) {
    std::vector<double> values;
    std::tie(values, stack) = solve_correlations(k, running);
    for (index_t i = 0; i < cols * cols; ++i)
      stack[i] *=
          std::sqrt(std::max(values[i / cols], 0.0)) * std::sqrt(std::max(running.diagonal(i % cols), 0.0));
  }
  stack.insert(stack.end(), running.rows.begin(), running.rows.end());
  return {running.moments, summary_form::triangle,
          triangle_of(k, packed_ref<const double>(stack.data(), std::ssize(stack) / cols, cols)),
          running.divisor()};
}

/// A short part's centred rows, as they are. A single one is all zeros, and is left out.
template <class T, dense_kernels<T> K>
running_summary summarize_short(const K& k, const widening_ref<T>& x, const weighting& weights,
                                const progress_callback& progress) {
  column_summary moments = summarize_columns(k, x, weights, progress);
  if (moments.rows == 1) return {std::move(moments)};
  const buffer<column_map> maps = upload(k, centred_maps(moments, std::vector<double>(x.cols, 1.0)));
  buffer<double> rows = k.template allocate<double>(x.rows, x.cols);
  write_finite(k, mapped_table<T>{x, maps.data(), weights.roots.data()}, rows.ref());
  return as_running(k, {std::move(moments), summary_form::triangle, std::move(rows)}, weights);
}

/// The summary of the rows `before`, and of x's.
template <class T, dense_kernels<T> K>
running_summary with_rows(const K& k, const running_summary& before, const widening_ref<T>& x,
                          const weighting& weights, reduction_plan& plan, const progress_callback& progress) {
  const auto joined = [&](const running_summary& part) { return merge_summaries<T>(k, before, part); };
  const auto by_products = [&](precision products) {
    return joined(as_running(k, summarize_scatter(k, x, weights, products, progress), weights));
  };
  if (x.rows <= x.cols) return joined(summarize_short(k, x, weights, progress));
  const std::span<const precision> ladder = precision_ladder(k, x, weights.rows);
  if (plan.by == reduction::quick_products) return by_products(ladder.front());
  if (plan.by == reduction::full_products) return by_products(precision::full);

  for (const precision products : ladder) {
    if (plan.by == reduction::qr || before.moments.rows < plan.fails_until(products)) continue;
    running_summary after = by_products(products);
    // Merging maintains a lower bound on the conditioning, so an eigensolve is seldom needed.
    const double error = after.error().share();
    const double least = error / variance_tolerance<T>;
    if (after.conditioning < least && least <= 1) {
      const std::vector<double> values = solve_correlations(k, after).first;
      // Lowered to allow for the eigensolver's own error, here and in `as_triangle`.
      after.conditioning = values.back() / (1 + eigensolver_error * values.front() / error);
    }
    if (after.conditioning >= least) return after;
    plan.fails_until(products) = 2 * after.moments.rows;
  }
  column_summary moments = summarize_columns(k, x, weights, progress);
  return joined(as_running(k, summarize_triangle(k, x, weights, std::move(moments), progress), weights));
}

/// All-reduces the summaries of every rank's parts, with the rows `before`, which all ranks share.
template <class T, dense_kernels<T> K>
running_summary summarize_parts(table_parts<T, K>& table, const running_summary& before, reduction_plan& plan,
                                const progress_callback& progress) {
  const context<K>& where = table.where();
  running_summary own;
  const running_summary none;
  const running_summary* latest = where.ranks.rank() == 0 ? &before : &none;
  for_weighted_parts(table, progress, "covariance", [&](const table_part<T>& part, const weighting& weights) {
    const index_t height = std::min(latest->moments.rows + part.values.rows, table.cols());
    const double bytes = bytes_of<double>(height, table.cols());
    if (where.memory_budget > 0 && bytes > static_cast<double>(where.memory_budget))
      throw out_of_memory(bytes, "budgeted");
    own = with_rows(where.k, *latest, part.values, weights, plan, *part.progress);
    latest = &own;
  });
  if (latest != &own) own = *latest;
  return where.ranks.all_reduce(std::move(own), [&](running_summary& lower, const running_summary& higher) {
    lower = merge_summaries<T>(where.k, lower, higher);
  });
}

/// The scatter matrix of a table in parts, in the fastest precision if `is_quick`, else in double.
template <class T, dense_kernels<T> K>
row_summary summarize_scatter(table_parts<T, K>& table, bool is_quick, const progress_callback& progress) {
  const K& k = table.where().k;
  if (table.is_whole()) {
    const auto& [x, given] = table.only_piece();
    const weighting weights = weigh_table(k, x, given);
    const precision products = is_quick ? fastest_precision(k, x, weights.rows) : precision::full;
    return summarize_scatter(k, x, weights, products, progress);
  }
  reduction_plan plan{is_quick ? reduction::quick_products : reduction::full_products};
  const running_summary running = summarize_parts(table, {}, plan, progress);
  require_rows(table, running.moments);
  return as_scatter(k, running);
}

}  // namespace paraxis::detail
