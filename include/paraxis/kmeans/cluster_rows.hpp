#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "paraxis/data/resident_table.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/kmeans/first_outside.hpp"
#include "paraxis/kmeans/kernels.hpp"
#include "paraxis/kmeans/lloyd_tasks.hpp"
#include "paraxis/kmeans/stored_rows.hpp"
#include "paraxis/primitives/reductions/centred_pass.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"
#include "paraxis/primitives/sparse/moments.hpp"

namespace paraxis::detail {

template <class V, class K>
buffer<V> filled_vector(const K& k, index_t size, V value) {
  buffer<V> vector = k.template allocate<V>(size, 1);
  k.for_entries(size, 1, fill_values<V>{vector.data(), value});
  return vector;
}

/// A resident copy, packed by rows.
template <class T, any_executor K>
buffer<T> packed_copy(const K& k, const matrix_ref<const T>& from) {
  buffer<T> copy = k.template allocate<T>(from.rows, from.cols);
  k.copy(from, copy.ref());
  return copy;
}

/// Where a column's values lie.
struct column_range {
  double minimum = 0;
  double middle = 0;
  double maximum = 0;
};

/// The mean, to a quarter of a deviation. Narrow values less this mostly stay exact in a filter's FP16.
inline double round_mean(const column_moment& column) {
  const double unit = power_of_two_within(column.deviation(1)) / 2;
  return column.mean_square > 0 ? unit * std::round(column.mean() / unit) : column.mean();
}

/// Owns what a `cluster_table` points to. Kernels need it framed first: given a centre, a base and a scale.
template <class T>
class cluster_rows {
 public:
  /// A table that is not resident is copied.
  template <cluster_kernels<T> K>
  cluster_rows(const K& k, const stored_rows<T>& x, const weights_ref& weights = {})
      : cluster_rows(k, x, weights, weigh_table(k, x, weights)) {}

  /// For weights that have been checked.
  template <cluster_kernels<T> K>
  cluster_rows(const K& k, const stored_rows<T>& x, const weights_ref& weights, weighting checked)
      : weighting_(std::move(checked)) {
    if (x.sparse != nullptr) {
      keep_entries(k, *x.sparse);
    } else {
      values_ = {k, x, row_major};
      table_.values = values_.ref();
    }
    std::visit([&](const auto& column) { keep_weights(k, column); }, weights);
  }

  /// No rows, but a frame for others to share.
  explicit cluster_rows(index_t cols) { table_.values.cols = cols; }

  [[nodiscard]] const cluster_table<T>& table() const { return table_; }
  /// The table's weights are the user's times its `scale`.
  [[nodiscard]] const weighting& weights() const { return weighting_; }

  /// After a result in `U` was not finite: names the value to blame, if there is one.
  template <class U, cluster_kernels<T> K>
  [[noreturn]] void refuse_result(const K& k) const {
    require_finite_values(k);
    throw invalid_input(concat("the result overflows ", scalar_name<U>));
  }

  /// Reads the table once, and refuses NaN.
  template <cluster_kernels<T> K>
  void frame_by_columns(const K& k, const progress_callback& progress = {}) {
    frame_by_summary(k, summarize_columns(k, table_.values, weighting_, progress), table_.values.is_narrow());
  }

  /// Returns the mean of the columns' variances, as a squared distance.
  template <any_executor K>
  double frame_by_summary(const K& k, const column_summary& summary, bool is_narrow) {
    std::vector<column_range> ranges;
    for (const column_moment& column : summary.columns) {
      if (!is_finite((column.maximum - column.minimum) * 4 * static_cast<double>(summary.rows)))
        throw too_large_to_sum(std::ssize(ranges));
      ranges.push_back({column.minimum, is_narrow ? round_mean(column) : column.mean(), column.maximum});
    }
    frame(k, ranges, true);

    double variance = 0;
    for (const column_moment& column : summary.columns)
      variance += std::pow(std::sqrt(column.mean_square) / column.prescale * table_.distance_scale(), 2);
    return variance / static_cast<double>(table_.cols());
  }

  /// Takes the frame from some finite points on the host, without reading the rows.
  template <any_executor K>
  void frame_by_points(const K& k, const matrix_ref<const T>& points) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const double share = 1 / static_cast<double>(points.rows);
    std::vector<column_range> ranges(points.cols, {infinity, 0, -infinity});
    for_each_stored(points, [&](index_t row, index_t col) {
      const double value = points(row, col);
      column_range& range = ranges[col];
      range = {std::min(range.minimum, value), range.middle + value * share, std::max(range.maximum, value)};
    });
    frame(k, ranges, false);
  }

  /// The same for rows of length 1, whose distances need no scale.
  template <any_executor K>
  void frame_by_directions(const K& k, const matrix_ref<const T>& points) {
    frame_by_points(k, points);
    table_.scale = 1;
  }

  /// `other`'s frame has to outlive this.
  void frame_like(const cluster_table<T>& other) {
    table_ = {table_.values, table_.weights,  table_.lengths,   other.centre, other.base,
              other.scale,   other.sums_logs, other.based_cols, table_.sparse};
  }

  /// From now on, rows are normalised to length 1 as they are read. They must then be framed by points.
  template <cluster_kernels<T> K>
  void use_directions(const K& k) {
    lengths_ = k.template allocate<T>(table_.rows(), 1);
    k.for_items(table_.rows(), measure_lengths<T>{table_.values, lengths_.data(), table_.sparse});
    using limits = std::numeric_limits<T>;
    if (const auto row = first_outside(k, lengths_.cref(), table_.weights, limits::min(), limits::max())) {
      require_finite_values(k);
      throw invalid_entry(
          *row, 0,
          concat("spherical centroids need a direction, but the length is 0 or out of range for ",
                 scalar_name<T>, " at row ", *row));
    }
    table_.lengths = lengths_.data();
  }

  /// For sums of logarithms.
  template <cluster_kernels<T> K>
  void require_positive(const K& k, index_t col) const {
    using limits = std::numeric_limits<T>;
    const auto row = first_outside(k, table_.values.middle_cols(col, 1), table_.weights, limits::denorm_min(),
                                   limits::max());
    if (!row) return;
    throw invalid_entry(
        *row, col,
        concat("geometric centroids need positive values, as from a min-max scaling to [1, 10], "
               "but there is 0 or less at row ",
               *row, ", column ", col));
  }

 private:
  template <class K>
  void require_finite_values(const K& k) const {
    if (table_.is_sparse()) return require_finite(k, sparse_, table_.weights);
    if (const auto bad = find_non_finite(k, mapped_table<T>{table_.values, nullptr, table_.weights}))
      throw non_finite_value(bad->row, bad->col);
  }

  template <class K>
  void keep_entries(const K& k, const sparse_ref<T>& x) {
    if (x.on_device != K::on_device) sparse_copy_ = resident_copy(k, x);
    sparse_ = x.on_device != K::on_device ? sparse_copy_.ref() : x;
    offsets_ = k.template allocate<index_t>(x.rows + 1, 1);
    k.for_entries(x.rows + 1, 1, lower_offsets{sparse_.offsets, 0, {offsets_.data(), true}});
    table_.values = stored_rows<T>::shape_of(sparse_);
    table_.sparse = {sparse_.values, sparse_.indices, offsets_.data(), offsets_.data() + 1};
  }

  template <class K>
  void keep_weights(const K& /*k*/, std::monostate /*none*/) {}

  template <class K, class W>
  void keep_weights(const K& k, const matrix_ref<const W>& column) {
    const buffer<column_map> map = upload(k, std::vector<column_map>{{.prescale = weighting_.scale}});
    weights_ = k.template allocate<double>(column.rows, 1);
    write_finite(k, mapped_table<W>{column, map.data()}, weights_.ref());
    table_.weights = weights_.data();
  }

  template <any_executor K>
  void frame(const K& k, const std::vector<column_range>& ranges, bool holds_every_row) {
    const index_t cols = table_.cols();
    std::vector<double> centre_and_base(2 * cols);
    double widest = 0;
    double largest = 0;
    for (index_t col = 0; col < cols; ++col) {
      const auto [minimum, middle, maximum] = ranges[col];
      centre_and_base[col] = static_cast<T>(std::clamp(middle, minimum, maximum));
      centre_and_base[cols + col] = holds_every_row ? std::clamp(0.0, minimum, maximum) : 0;
      widest = std::max(widest, maximum - minimum);
      largest = std::max({largest, -minimum, maximum});
    }
    table_.based_cols = cols - std::count(centre_and_base.begin() + cols, centre_and_base.end(), 0.0);
    frame_ = upload(k, centre_and_base);
    table_.centre = frame_.data();
    table_.base = frame_.data() + cols;
    const double extent = widest > 0 && is_finite(widest) ? widest : largest;
    table_.scale = table_.lengths != nullptr ? 1 : prescale_for<T>(0, extent);
  }

  weighting weighting_;
  resident_table<T> values_;
  sparse_buffer<T> sparse_copy_;
  sparse_ref<T> sparse_;
  buffer<index_t> offsets_;
  buffer<double> weights_;
  buffer<T> lengths_;
  buffer<double> frame_;
  cluster_table<T> table_{};
};

}  // namespace paraxis::detail
