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
#include "paraxis/primitives/reductions/centred_pass.hpp"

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
  if constexpr (std::is_same_v<P, double>) {
    k.copy(images, copy.ref());
  } else {
    scale_into(k, resident<P>(k, images).ref(), copy.ref());
  }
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
    try {
      moments_ =
          summarize_columns<double>(k, pixels().transposed(), weigh_rows(k, weights_ref{}, images.cols), {})
              .columns;
    } catch (const non_finite_value&) {
      throw_non_finite<double>(k, unmapped(pixels()));  // With its place the right way round.
    }
    minimum_ = std::ranges::min(moments_, {}, &column_moment::minimum).minimum;
    maximum_ = std::ranges::max(moments_, {}, &column_moment::maximum).maximum;
    require(is_finite(maximum_ - minimum_), "the pixels' range overflows double");
  }

  [[nodiscard]] matrix_ref<const double> pixels() const { return pixels_.cref(); }
  /// Leaves it without pixels.
  [[nodiscard]] buffer<double> take_pixels() { return std::move(pixels_); }
  /// Writing to these does not update the statistics.
  [[nodiscard]] matrix_ref<double> writable_pixels() { return pixels_.ref(); }
  [[nodiscard]] double minimum() const { return minimum_; }
  [[nodiscard]] double maximum() const { return maximum_; }

  /// It may take a pass over the pixels.
  template <any_executor K>
  [[nodiscard]] pixel_range range(const K& k) const {
    if (!is_grey_level(minimum_) || !is_grey_level(maximum_)) return {minimum_, maximum_, false};
    const buffer<index_t> others = k.template allocate<index_t>(pixels_.rows(), 1);
    k.for_items(others.rows(), count_other_levels{pixels(), others.data()});
    return {minimum_, maximum_, std::ranges::max(fetch(k, others)) == 0};
  }

  /// The images that have one value throughout.
  [[nodiscard]] std::vector<index_t> blanks() const {
    std::vector<index_t> rows;
    for (index_t row = 0; row < pixels_.rows() && pixels_.cols() > 1; ++row) {
      if (moments_[row].minimum == moments_[row].maximum) rows.push_back(row);
    }
    return rows;
  }

  /// Each image's root mean square about its mean.
  [[nodiscard]] std::vector<double> deviations() const {
    std::vector<double> each(moments_.size());
    std::ranges::transform(moments_, each.begin(),
                           [](const column_moment& image) { return image.deviation(1); });
    return each;
  }

  /// The sample standard deviation of all the pixels.
  [[nodiscard]] double deviation() const {
    const double extent = maximum_ - minimum_;
    if (extent == 0) return 0;
    const auto images = static_cast<double>(pixels_.rows());
    const double count = images * static_cast<double>(pixels_.cols());
    const auto place = [&](const column_moment& image) { return (image.mean() - minimum_) / extent; };
    double mean = 0;
    for (const column_moment& image : moments_) mean += place(image) / images;
    double squares = 0;
    for (const column_moment& image : moments_)
      squares += squared(image.deviation(1) / extent) + squared(place(image) - mean);
    return extent * std::sqrt(squares / images * count / (count - 1));
  }

 private:
  buffer<double> pixels_;
  std::vector<column_moment> moments_;  ///< By image.
  double minimum_ = 0;
  double maximum_ = 0;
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
