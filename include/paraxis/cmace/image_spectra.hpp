#pragma once

#include <utility>
#include <vector>

#include "paraxis/cmace/images.hpp"
#include "paraxis/cmace/mace_tasks.hpp"

namespace paraxis::detail {

/// The two-dimensional DFTs of resident images of any shape: a row for an image, a column for a frequency.
template <filter_kernels K>
class image_spectra {
 public:
  image_spectra(const K& k, const matrix_ref<const double>& images, image_shape shape)
      : k_(k),
        shape_(shape),
        values_(k.template allocate<phasor>(images.rows, images.cols, column_major)),
        spare_(k.template allocate<phasor>(images.rows, images.cols, column_major)) {
    convert(k, images, values_.ref());
    transform(false);
  }

  [[nodiscard]] matrix_ref<phasor> values() const { return values_.ref(); }

  /// The real images that have these spectra, by rows. It overwrites the spectra.
  [[nodiscard]] buffer<double> invert() {
    transform(true);
    buffer<double> images = k_.template allocate<double>(values_.rows(), values_.cols());
    scale_into(k_, one_part(values_.ref(), 0), images.ref(), {1 / static_cast<double>(shape_.pixels())});
    return images;
  }

 private:
  /// Each axis is transformed while it is the outer one, since a pass works on long runs of neighbours. So
  /// frequencies go down the image first.
  void transform(bool is_inverse) {
    const index_t outer = is_inverse ? shape_.width : shape_.height;
    const index_t inner = shape_.pixels() / outer;
    transform_outer_axis(outer, is_inverse);
    std::vector<index_t> sources(shape_.pixels());
    for (index_t i = 0; i < shape_.pixels(); ++i) sources[i] = i % outer * inner + i / outer;
    convert(k_, values_.ref(), spare_.ref(), {.source_cols = upload(k_, sources).data()});
    std::swap(values_, spare_);
    transform_outer_axis(inner, is_inverse);
  }

  void transform_outer_axis(index_t length, bool is_inverse) {
    const index_t inner = values_.rows() * values_.cols() / length;
    const buffer<phasor> roots = k_.template allocate<phasor>(length, 1);
    k_.for_entries(length, 1, fill_roots{roots.data(), length});
    for (index_t done = 1; done < length;) {
      const index_t left = length / done;
      index_t radix = left % 4 == 0 ? 4 : 2;
      while (left % radix != 0) ++radix;
      run_fourier_pass(k_,
                       {values_.data(), spare_.data(), roots.data(), length, inner, radix, done, is_inverse});
      std::swap(values_, spare_);
      done *= radix;
    }
  }

  K k_;
  image_shape shape_;
  buffer<phasor> values_;
  buffer<phasor> spare_;
};

}  // namespace paraxis::detail
