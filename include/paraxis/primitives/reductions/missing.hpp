#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"
#include "paraxis/backend/common/task_kernels.hpp"
#include "paraxis/primitives/reductions/missing_tasks.hpp"

// Tables with missing cells, which are NaN. Infinity is refused as ever.
namespace paraxis {

/// What `present_means` found, by column.
struct present_column_means {
  Eigen::VectorXd means;    ///< 0 for a column without a cell.
  Eigen::VectorXd weights;  ///< The number of cells, or the sum of their rows' weights.
};

namespace detail {

template <class T>
struct present_cells {
  buffer<T> values;
  weighting weights;
};

/// The cells that a column of a resident table has, in rows of positive weight.
template <class T, task_kernels K>
present_cells<T> present_cells_of(const K& k, const matrix_ref<const T>& x, index_t col,
                                  const weighting& weights) {
  const partition runs{x.rows, 256};
  const buffer<present_count> counts = k.template allocate<present_count>(runs.count(), 1);
  gather_present<T> gather{x.middle_cols(col, 1), weights.roots.data(), runs, counts.data()};
  k.for_items(runs.count(), gather);
  std::vector<index_t> starts{0};
  for (const present_count& run : fetch(k, counts)) {
    if (run.first_infinite >= 0) throw non_finite_value(run.first_infinite, col);
    starts.push_back(starts.back() + run.cells);
  }

  const index_t cells = starts.back();
  if (cells == 0) return {};
  present_cells<T> found{k.template allocate<T>(cells, 1), {static_cast<double>(cells), 1, {cells, 0}}};
  if (gather.roots != nullptr) found.weights.roots = k.template allocate<double>(cells, 1);
  const buffer<index_t> resident_starts = upload(k, starts);
  gather.starts = resident_starts.data();
  gather.values = found.values.data();
  gather.kept_roots = found.weights.roots.data();
  k.for_items(runs.count(), gather);
  if (gather.roots != nullptr) {
    found.weights.scale = weights.scale;
    found.weights.total =
        k.total_columns(unmapped(found.weights.roots.cref()), {}).front().squares / weights.scale;
  }
  return found;
}

/// Calls `use(first_column, values, weights)` on parts of a resident table that have no gaps: each run of
/// complete columns, and the cells of each other column, which may be none.
template <class T, task_kernels K, class Use>
void for_present_cells(const K& k, const matrix_ref<const T>& x, const weighting& weights, Use use) {
  const std::vector<column_total> totals =
      k.total_columns(mapped_table<T>{x, nullptr, weights.roots.data()}, {});
  const auto may_have_gaps = [](const column_total& total) { return !is_finite(total.sum); };
  for (index_t first = 0; first < x.cols;) {
    const index_t end = std::find_if(totals.begin() + first, totals.end(), may_have_gaps) - totals.begin();
    if (end > first) use(first, x.middle_cols(first, end - first), weights);
    if (end == x.cols) return;
    const present_cells<T> cells = present_cells_of(k, x, end, weights);
    use(end, packed_ref<const T>(cells.values.data(), cells.values.rows(), 1, column_major, K::on_device),
        cells.weights);
    first = end + 1;
  }
}

/// Writes a resident table to `out`, wherever that lies, with `fillings` in its gaps.
template <class T, task_kernels K>
void write_filled(const K& k, const matrix_ref<const T>& x, const std::vector<double>& fillings,
                  const matrix_ref<T>& out) {
  const bool is_staged = out.on_device != K::on_device;
  const buffer<T> staged = is_staged ? k.template allocate<T>(x.rows, x.cols, column_major) : buffer<T>();
  k.for_entries(x.rows, x.cols, fill_gaps<T>{x, upload(k, fillings).data(), is_staged ? staged.ref() : out});
  if (is_staged) k.copy(staged.cref(), out);
}

}  // namespace detail

/// Each column's weighted mean over the cells that are not NaN.
template <detail::any_backend Backend, detail::matrix_input X>
present_column_means present_means(const Backend& backend, const X& x, const row_weights& weights = {}) {
  using T = detail::scalar_of<X>;
  const detail::input<T, Backend> table(x);
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  const detail::weighting all = detail::weigh_part(k, detail::ref_of(weights), x.rows());
  present_column_means found{Eigen::VectorXd::Zero(x.cols()), Eigen::VectorXd::Zero(x.cols())};
  if (all.rows.positive == 0 || x.cols() == 0) return found;
  k.require_placed(table.ref());
  detail::for_present_cells(
      k, detail::resident<T>(k, table.ref()).ref(), all,
      [&](index_t col, const detail::matrix_ref<const T>& cells, const detail::weighting& own) {
        if (cells.rows == 0) return;
        for (const detail::column_moment& column : detail::summarize_columns(k, cells, own, {}).columns) {
          found.means[col] = column.mean();
          found.weights[col++] = own.total;
        }
      });
  return found;
}

/// A copy of `x` in which each NaN is its column's entry of `values`, an Eigen vector.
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
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  k.require_placed(table.ref());
  detail::write_filled(k, detail::resident<T>(k, table.ref()).ref(), fillings, detail::eigen_ref(filled));
  return filled;
}

}  // namespace paraxis
