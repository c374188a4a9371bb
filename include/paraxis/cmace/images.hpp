#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>
#include <vector>

#include "paraxis/cmace/kernels.hpp"
#include "paraxis/cmace/pixel_tasks.hpp"
#include "paraxis/core/partition.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/data/pieces.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/data/table_ref.hpp"
#include "paraxis/primitives/blas/working.hpp"
#include "paraxis/primitives/fft/signals.hpp"

// Brings users' images, one a row, into a back end's memory, and results back out.
namespace paraxis::detail {

/// Batches of items that each take so many signals. Long signals get more memory, or too few of them would
/// be in hand to keep the back end busy.
template <class K>
partition in_signal_batches(index_t items, index_t signals_each, index_t length) {
  return in_bounded_pieces<K>(items, signals_each * std::min(length, index_t{1} << 17));
}

/// Between resident matrices.
template <class From, class To, any_executor K>
void scale_into(const K& k, const matrix_ref<From>& from, const matrix_ref<To>& to,
                const epilogue& how = assigning) {
  k.for_entries(to.cols, to.rows, scale_pixels<std::remove_const_t<From>, To>{from.read_only(), to, how});
}

/// A resident copy in double, by rows.
template <class P, any_executor K>
buffer<double> widened(const K& k, const matrix_ref<const P>& images) {
  k.require_placed(images);
  buffer<double> copy = k.template allocate<double>(images.rows, images.cols);
  scale_into(k, resident<P>(k, images).ref(), copy.ref());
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
  template <class P, any_executor K>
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
  /// Leaves it without pixels.
  [[nodiscard]] buffer<double> take_pixels() { return std::move(pixels_); }
  /// Writing to these does not update the statistics.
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

/// Images of any stored type.
template <any_executor K>
image_set read_images(const K& k, const table_ref& images) {
  return images.with_dense([&](const auto& stored) { return image_set(k, stored); });
}

/// The same, except that a single column is one signal.
template <any_executor K>
image_set read_signals(const K& k, const table_ref& signals) {
  return signals.with_dense(
      [&](const auto& stored) { return image_set(k, stored.cols == 1 ? stored.transposed() : stored); });
}

}  // namespace paraxis::detail
