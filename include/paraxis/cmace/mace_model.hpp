#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "paraxis/cmace/options.hpp"
#include "paraxis/cmace/image_weights.hpp"
#include "paraxis/core/facade_access.hpp"
#include "paraxis/backend/common/rank_group.hpp"
#include "paraxis/cmace/image_spectra.hpp"

namespace paraxis::detail {

/// A trained MACE filter (Mahalanobis, Kumar and Casasent, 1987), in a back end's memory.
class mace_model {
 public:
  static constexpr const char* name = "mace";

  template <filter_kernels K>
  mace_model(const K& k, image_set images, const Eigen::VectorXd& targets, const mace_options& options,
             const rank_group& /*each trains alike*/)
      : shape_(options.shape.value_or(image_shape{})),
        filter_(lasting_buffer<double>(k, shape_.pixels(), 1)) {
    stage(options.progress, "spectra").report(0.0);
    const double largest = std::max({-images.range().minimum, images.range().maximum, 1e-300});
    const double scale = 1 / power_of_two_within(largest);
    blend_pixels(k, images.pixels(), images.writable_pixels(), {scale});
    const matrix_ref<const double> x = images.pixels();
    const buffer<double> whitened = whiten(k, x, options.white_noise);

    stage(options.progress, "matrix").report(0.0);
    const buffer<double> t = k.template allocate<double>(x.rows, x.rows);
    k.product(as_is(x), adjoint(whitened.ref()), t.ref(), assigning);
    solution_ =
        weigh_images(delivered<double>(k, t.cref()), targets, options.regularization, images.blanks());
    k.product(adjoint(whitened.ref()), adjoint(upload(k, solution_.weights).ref()), filter_.ref(), {scale});
    k.finish();
  }

  [[nodiscard]] index_t pixels() const { return shape_.pixels(); }
  [[nodiscard]] image_shape shape() const { return shape_; }
  [[nodiscard]] const std::vector<warning>& warnings() const { return solution_.warnings; }

  /// A column.
  [[nodiscard]] matrix_ref<const double> coefficients() const { return filter_.cref(); }
  [[nodiscard]] static signal_set channels_of(const matrix_ref<const double>& image) { return {image}; }

  /// All is resident.
  template <class P, filter_kernels K>
  // NOLINTNEXTLINE(readability-non-const-parameter): the task writes them.
  void score(const K& k, const matrix_ref<const P>& probes, double* scores) const {
    k.for_items(probes.rows, weigh_pixels<P>{probes, filter_.data(), scores});
  }

  /// Each resident probe's circular correlation with the filter, as a row.
  template <filter_kernels K>
  [[nodiscard]] buffer<double> planes(const K& k, const matrix_ref<const double>& probes) const {
    const image_spectra own(k, filter_.cref().transposed(), shape_);
    image_spectra spectra(k, probes, shape_);
    k.for_entries(probes.rows, probes.cols, match_spectrum{spectra.values(), own.values().data});
    return spectra.invert();
  }

 private:
  friend struct saved_layout<mace_model>;

  mace_model() = default;

  /// Divides each image's spectrum by the images' mean power at each frequency.
  template <filter_kernels K>
  [[nodiscard]] buffer<double> whiten(const K& k, const matrix_ref<const double>& x,
                                      double white_noise) const {
    constexpr double rounding_power = 1e-26;
    image_spectra spectra(k, x, shape_);
    const buffer<double> power = k.template allocate<double>(x.cols, 1);
    k.for_entries(x.cols, 1, average_power{spectra.values(), power.data()});
    const std::vector<double> powers = fetch(k, power);
    const double mean = std::accumulate(powers.begin(), powers.end(), 0.0) / static_cast<double>(x.cols);
    k.for_entries(x.rows, x.cols,
                  divide_by_power{spectra.values(), power.data(), white_noise * mean, rounding_power * mean});
    return spectra.invert();
  }

  image_shape shape_;
  buffer<double> filter_;
  image_weights solution_;
};

}  // namespace paraxis::detail
