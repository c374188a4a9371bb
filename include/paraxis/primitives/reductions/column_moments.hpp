#pragma once

#include <Eigen/Core>
#include <cmath>
#include <utility>

#include "paraxis/core/facade_access.hpp"
#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/reductions/entry_points.hpp"

namespace paraxis {

/// What `reduce_columns` found, over the rows of positive weight. Each result has an entry per column; one
/// beyond the range of `T` is infinite.
template <class T>
class column_moments {
 public:
  using vector = Eigen::VectorX<T>;

  /// The number of rows, or the sum of their weights.
  [[nodiscard]] double weight() const { return summary_.weight; }

  /// The weighted sums.
  [[nodiscard]] vector sum() const {
    return each([&](const moment& column) {
      return (column.origin * weight() + column.shifted_sum) / column.prescale;
    });
  }

  /// The weighted means.
  [[nodiscard]] vector mean() const { return each(&moment::mean); }
  /// The least values.
  [[nodiscard]] vector minimum() const { return each(&moment::minimum); }
  /// The largest values.
  [[nodiscard]] vector maximum() const { return each(&moment::maximum); }

  /// The variances, which divide by `weight() - ddof`. Throws `invalid_input` unless `ddof` is at least 0 and
  /// below that weight.
  [[nodiscard]] vector variance(double ddof = 1) const {
    const double correction = detail::variance_correction(weight(), ddof);
    return each([&](const moment& column) {
      return column.mean_square * correction / column.prescale / column.prescale;
    });
  }

  /// The variances' square roots, which are in range even where the variances are not. Throws as `variance`
  /// does.
  [[nodiscard]] vector deviation(double ddof = 1) const {
    const double correction = detail::variance_correction(weight(), ddof);
    return each([&](const moment& column) { return column.deviation(correction); });
  }

 private:
  friend struct detail::facade_access;

  using moment = detail::column_moment;

  explicit column_moments(detail::column_summary summary) : summary_(std::move(summary)) {}

  template <class Entry>
  [[nodiscard]] vector each(Entry entry) const {
    return detail::eigen_vector<T>(summary_.columns, entry);
  }

  detail::column_summary summary_;
};

namespace detail {

template <class T = double>
column_moments<T> moments_from(column_summary summary) {
  return facade_access::make<column_moments<T>>(std::move(summary));
}

}  // namespace detail

/// Every column's sum, mean, variance, minimum and maximum, from one pass over `x`. Throws `invalid_input` if
/// it is empty, or every row has a weight of 0.
template <detail::any_backend Backend, detail::matrix_input X>
column_moments<detail::widened_scalar<X>> reduce_columns(const Backend& backend, const X& x,
                                                         const row_weights& weights = {},
                                                         const progress_callback& progress = {}) {
  using T = detail::widened_scalar<X>;
  return detail::on_every_rank(backend, [&](const auto& where) {
    return detail::moments_from<T>(
        detail::summarize_table<T>(where, detail::table_input<T, Backend>(x).table(weights), progress));
  });
}

template <detail::any_backend Backend, class T>
column_moments<T> reduce_columns(const Backend& backend, const row_source<T>& source,
                                 const progress_callback& progress = {}) {
  return detail::on_every_rank(backend, [&](const auto& where) {
    return detail::moments_from<T>(detail::summarize_table<T>(where, {&source}, progress));
  });
}

}  // namespace paraxis
