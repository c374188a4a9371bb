#pragma once

#include <algorithm>
#include <concepts>
#include <numeric>
#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/cmace/image_spectra.hpp"
#include "paraxis/cmace/image_weights.hpp"
#include "paraxis/cmace/mace_tasks.hpp"
#include "paraxis/cmace/model.hpp"

// Trains a MACE filter, and scores with it.
namespace paraxis::detail {

/// Divides each image's spectrum by the images' mean power at each frequency.
template <filter_kernels K>
buffer<double> whiten_spectra(const K& k, const matrix_ref<const double>& x, image_shape shape,
                              double white_noise) {
  constexpr double rounding_power = 1e-26;
  image_spectra spectra(k, x, shape);
  const buffer<double> power = k.template allocate<double>(x.cols, 1);
  k.for_entries(x.cols, 1, average_power{spectra.values(), power.data()});
  const std::vector<double> powers = fetch(k, power);
  const double mean = std::accumulate(powers.begin(), powers.end(), 0.0) / static_cast<double>(x.cols);
  k.for_entries(x.rows, x.cols,
                divide_by_power{spectra.values(), power.data(), white_noise * mean, rounding_power * mean});
  return spectra.invert();
}

/// Every rank trains the same filter.
template <filter_kernels K>
mace_model train(const context<K>& where, image_set images, const std::vector<double>& targets,
                 const mace_options& options) {
  const K& k = where.k;
  const image_shape shape = options.shape.value_or(image_shape{});
  mace_model model{shape, shape.pixels(), lasting_buffer<double>(k, shape.pixels(), 1)};

  stage(options.progress, "spectra").report(0.0);
  const double largest = std::max({-images.minimum(), images.maximum(), 1e-300});
  const double scale = 1 / power_of_two_within(largest);
  scale_into(k, images.pixels(), images.writable_pixels(), {scale});
  const matrix_ref<const double> x = images.pixels();
  const buffer<double> whitened = whiten_spectra(k, x, shape, options.white_noise);

  stage(options.progress, "matrix").report(0.0);
  const buffer<double> t = k.template allocate<double>(x.rows, x.rows);
  gemm(k, as_is(x), adjoint(whitened.ref()), t.ref(), assigning);
  model.solution = weigh_images(download(k, t.cref()), targets, options.regularization, images.blanks());
  gemm(k, adjoint(whitened.ref()), adjoint(upload(k, model.solution.weights).ref()), model.filter.ref(),
       {scale});
  k.finish();
  return model;
}

/// All is resident.
template <class P, filter_kernels K>
void score_resident(const K& k, const mace_model& model, const matrix_ref<const P>& probes, double* scores) {
  if constexpr (real_scalar<P> && !K::on_device) {
    const matrix_ref<double> out = packed_ref(scores, probes.rows, 1);
    if constexpr (std::same_as<P, double>) {
      if (probes.col_stride == 1) return gemm(k, as_is(probes), as_is(model.filter.cref()), out, assigning);
    }
    thin_gemm(k, unmapped(probes), model.filter.cref(), out);
  } else {
    k.for_items(probes.rows, weigh_pixels<P>{probes, model.filter.data(), scores});
  }
}

inline matrix_ref<const double> coefficients_of(const mace_model& model) {
  return model.filter.cref();
}

inline signal_set channels_of(const mace_model& /*model*/, const matrix_ref<const double>& image) {
  return {image};
}

/// Each resident probe's circular correlation with the filter, as a row.
template <filter_kernels K>
buffer<double> correlation_planes(const K& k, const mace_model& model,
                                  const matrix_ref<const double>& probes) {
  const image_spectra own(k, model.filter.cref().transposed(), model.shape);
  image_spectra spectra(k, probes, model.shape);
  k.for_entries(probes.rows, probes.cols, match_spectrum{spectra.values(), own.values().data});
  return spectra.invert();
}

}  // namespace paraxis::detail
