#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/core/partition.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/fft/signals.hpp"
#include "paraxis/data/pieces.hpp"
#include "paraxis/primitives/blas/working.hpp"
#include "paraxis/cmace/pixel_tasks.hpp"

// Brings users' images, one a row, into a back end's memory, and results back out.
namespace paraxis::detail {

template <class K>
concept filter_kernels = matrix_kernels<K, double> &&
    requires(const K& k, filtering each, summed_correlation summed, stage pass,
             matrix_ref<const std::uint8_t> images, const double* table, double* sums) {
  k.filter_signals(each);
  k.sum_correlations(summed, pass);
  // Each image's sum over its pixels of table[pixel * grey_levels + value].
  k.look_up(images, table, sums);
};

template <class X, class Backend>
class image_input : public any_input<scalar_of<X>, Backend> {
  static_assert(real_scalar<scalar_of<X>> || std::same_as<scalar_of<X>, std::uint8_t>,
                "paraxis: pixels are of type std::uint8_t, float or double; use .cast<double>()");

 public:
  using any_input<scalar_of<X>, Backend>::any_input;
};

/// The order in which the correlation kernels best write a signal a row.
template <class K>
inline constexpr storage_order signal_order = K::on_device ? row_major : column_major;

/// By rows. It may outlive the call that made it.
template <class T, memory_kernels K>
buffer<T> lasting_buffer(const K& k, index_t rows, index_t cols) {
  if constexpr (K::on_device) {
    return {k.allocate_lasting(bytes_of<T>(rows, cols)), rows, cols, row_major, true};
  } else {
    return k.template allocate<T>(rows, cols);
  }
}

/// Between resident matrices.
template <class From, class To, memory_kernels K>
void blend_pixels(const K& k, const matrix_ref<From>& from, const matrix_ref<To>& to,
                  const blend& how = assigning) {
  k.for_entries(to.cols, to.rows, scale_pixels<std::remove_const_t<From>, To>{from.read_only(), to, how});
}

/// From a resident matrix to the caller's, wherever that is.
template <class T, memory_kernels K>
void deliver(const K& k, const matrix_ref<const double>& from, const matrix_ref<T>& to, double factor = 1) {
  const buffer<T> rounded = k.template allocate<T>(to.rows, to.cols);
  blend_pixels(k, from, rounded.ref(), {factor});
  k.copy(rounded.cref(), to);
  k.finish();
}

template <class T, memory_kernels K>
Eigen::MatrixX<T> delivered(const K& k, const matrix_ref<const double>& from, double factor = 1) {
  auto matrix = eigen_matrix<Eigen::MatrixX<T>>(from.rows, from.cols);
  deliver(k, from, eigen_ref(matrix), factor);
  return matrix;
}

/// A resident copy in double, by rows.
template <class P, memory_kernels K>
buffer<double> widened(const K& k, const matrix_ref<const P>& images) {
  k.require_placed(images);
  buffer<double> copy = k.template allocate<double>(images.rows, images.cols);
  blend_pixels(k, resident<P>(k, images).ref(), copy.ref());
  return copy;
}

/// The values that some images hold.
struct pixel_range {
  double minimum = 0;
  double maximum = 0;
  bool is_grey_levels = false;  ///< Whether all are whole numbers from 0 to 255.

  [[nodiscard]] pixel_range with(const pixel_range& other) const {
    return {std::min(minimum, other.minimum), std::max(maximum, other.maximum),
            is_grey_levels && other.is_grey_levels};
  }
};

/// Images that are resident, in double, and known to be finite.
class image_set {
 public:
  template <class P, memory_kernels K>
  image_set(const K& k, const matrix_ref<const P>& images) {
    require(!images.empty(), "there must be at least one image of at least one pixel, not ", images.rows,
            " x ", images.cols);
    pixels_ = widened(k, images);
    statistics_ = k.template allocate<image_statistics>(images.rows, 1);
    k.for_items(images.rows, measure_images{pixels_.cref(), statistics_.data()});
    const std::vector<image_statistics> each = fetch(k, statistics_);
    range_ = {each[0].minimum, each[0].maximum, true};
    for (index_t row = 0; row < images.rows; ++row) {
      if (each[row].first_non_finite < images.cols) throw non_finite_value(row, each[row].first_non_finite);
      if (each[row].minimum == each[row].maximum && images.cols > 1) blanks_.push_back(row);
      range_ = range_.with({each[row].minimum, each[row].maximum, each[row].other_than_grey_levels == 0});
    }
    require(is_finite(range_.maximum - range_.minimum), "the pixels' range overflows double");
    deviation_ = pooled_deviation(each);
  }

  [[nodiscard]] matrix_ref<const double> pixels() const { return pixels_.cref(); }
  /// For those who need no more of it than its statistics as they were.
  [[nodiscard]] matrix_ref<double> writable_pixels() { return pixels_.ref(); }
  [[nodiscard]] const image_statistics* statistics() const { return statistics_.data(); }
  [[nodiscard]] const pixel_range& range() const { return range_; }
  /// The images that have one value throughout.
  [[nodiscard]] const std::vector<index_t>& blanks() const { return blanks_; }
  /// The sample standard deviation of all the pixels.
  [[nodiscard]] double deviation() const { return deviation_; }

 private:
  [[nodiscard]] double pooled_deviation(const std::vector<image_statistics>& each) const {
    const double extent = range_.maximum - range_.minimum;
    if (extent == 0) return 0;
    const auto images = static_cast<double>(each.size());
    const double count = images * static_cast<double>(pixels_.cols());
    const auto place = [&](const image_statistics& image) { return (image.mean - range_.minimum) / extent; };
    double mean = 0;
    for (const image_statistics& image : each) mean += place(image) / images;
    double squares = 0;
    for (const image_statistics& image : each)
      squares += squared(image.deviation / extent) + squared(place(image) - mean);
    return extent * std::sqrt(squares / images * count / (count - 1));
  }

  buffer<double> pixels_;
  buffer<image_statistics> statistics_;
  pixel_range range_;
  std::vector<index_t> blanks_;
  double deviation_ = 0;
};

template <class Backend, class X, class K>
image_set read_images(const K& k, const X& x) {
  return {k, image_input<X, Backend>(x).ref()};
}

}  // namespace paraxis::detail
