#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "paraxis/data/per_device.hpp"
#include "paraxis/kmeans/centroid_panels.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"

namespace paraxis::detail {

/// Owns what `centroid_panels` points to, and the frame that rows must have to meet it. It may outlive the
/// call that made it.
template <class T>
class prepared_centroids {
 public:
  /// For finite centroids on the host. Without a `scale`, it takes one from their ranges. `prices` are
  /// squared distances in that scale.
  template <any_executor K>
  prepared_centroids(const K& k, const matrix_ref<const T>& centroids, std::optional<double> scale = {},
                     const std::vector<double>& prices = {})
      : points_(lasting_copy(k, centroids)) {
    const index_t cols = centroids.cols;
    std::vector<double> centre_and_base = centre_of(centroids);
    centre_and_base.resize(2 * cols);
    centre_and_base_ = lasting_copy(k, packed_ref<const double>(centre_and_base.data(), 2, cols));
    frame_.centre = centre_and_base_.data();
    frame_.base = centre_and_base_.data() + cols;
    frame_.scale = scale ? *scale : scale_of(centroids);
    if (!prices.empty()) prices_ = lasting_copy(k, packed_ref(prices.data(), 1, centroids.rows));

    view_ = {points_.cref(), prices_.data(), nullptr, std::expm1(static_cast<double>(cols + 8) * 0x1p-24)};
    const std::vector<float> panels = panels_of(centroids, centre_and_base, prices);
    panels_ = lasting_copy(k, packed_ref(panels.data(), std::ssize(panels) / view_.width, view_.width));
    view_.panels = panels_.data();
  }

  /// It has no rows.
  [[nodiscard]] const cluster_table<T>& frame() const { return frame_; }
  [[nodiscard]] const centroid_panels<T>& panels() const { return view_; }
  [[nodiscard]] matrix_ref<const T> points() const { return view_.points; }

 private:
  /// Each column's median over some of the centroids. One far centroid would drag their mean away from all
  /// the others, and the filter's error grows with the distance from the centre.
  static std::vector<double> centre_of(const matrix_ref<const T>& centroids) {
    const matrix_ref<const T> some = centroids.every_nth_row(ceil_div(centroids.rows, 127));
    std::vector<double> centre(some.cols);
    std::vector<T> column(some.rows);
    for (index_t col = 0; col < some.cols; ++col) {
      for (index_t row = 0; row < some.rows; ++row) column[row] = some(row, col);
      std::nth_element(column.begin(), column.begin() + some.rows / 2, column.end());
      centre[col] = column[some.rows / 2];
    }
    return centre;
  }

  static double scale_of(const matrix_ref<const T>& centroids) {
    double widest = 0;
    double largest = 0;
    for_each_stored(centroids, [&](index_t row, index_t col) {
      const double value = centroids(row, col);
      widest = std::max(widest, std::abs(value - centroids(0, col)));
      largest = std::max(largest, std::abs(value));
    });
    return prescale_for<T>(0, widest > 0 && is_finite(widest) ? widest : largest);
  }

  /// Turns the filter off if a score could overflow.
  std::vector<float> panels_of(const matrix_ref<const T>& centroids, const std::vector<double>& centre,
                               const std::vector<double>& prices) {
    constexpr index_t width = centroid_panels<T>::width;
    const double price_unit = std::pow(frame_.scale / frame_.distance_scale(), 2);
    std::vector<float> panels(view_.padded_count() * view_.depth());
    for (index_t cluster = 0; cluster < view_.padded_count(); ++cluster) {
      float* const lane = &panels[cluster / width * width * view_.depth() + cluster % width];
      lane[centroids.cols * width] = std::numeric_limits<float>::max();
      if (cluster >= centroids.rows) continue;
      double squares = prices.empty() ? 0 : prices[cluster] * price_unit;
      for (index_t col = 0; col < centroids.cols; ++col) {
        const double value = (centroids(cluster, col) - centre[col]) * frame_.scale;
        lane[col * width] = static_cast<float>(-value);
        squares += value * value;
      }
      if (!is_finite(squares) || squares >= view_.longest) view_.error = 1;
      lane[centroids.cols * width] = static_cast<float>((0.5 - view_.error) * squares);
    }
    return panels;
  }

  buffer<T> points_;
  buffer<double> centre_and_base_;
  buffer<double> prices_;
  buffer<float> panels_;
  cluster_table<T> frame_;
  centroid_panels<T> view_;
};

}  // namespace paraxis::detail
