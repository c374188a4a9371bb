#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <vector>

#include "paraxis/cmace/correntropy_sums.hpp"
#include "paraxis/cmace/image_weights.hpp"
#include "paraxis/cmace/mace_tasks.hpp"
#include "paraxis/cmace/model.hpp"

// Trains a CMACE filter, and scores with it.
namespace paraxis::detail {

/// Folds the training images and V's inverse into a table for each pixel, so that scoring is linear in the
/// pixels.
template <filter_kernels K>
void tabulate(const K& k, const matrix_ref<const double>& x, const matrix_ref<const double>& factors,
              const bump_factors& bumps, cmace_model& model) {
  const level_grid& grid = model.grid = bumps.of_probes;
  model.mixtures = lasting_buffer<double>(k, model.pixels, grid.count);
  model.table = lasting_buffer<double>(k, model.pixels, grey_levels);
  k.for_items(
      ceil_div(model.pixels, gather_bumps::band),
      gather_bumps{x, upload(k, model.solution.weights).data(), bumps.of_training, model.mixtures.ref()});
  apply_inverse(k, factors, model.mixtures.ref().transposed(), bumps.gain);

  const buffer<double> at_greys = k.template allocate<double>(grid.count, grey_levels);
  k.for_entries(grey_levels, grid.count, tabulate_bumps{grid, at_greys.ref()});
  gemm(k, as_is(model.mixtures.ref()), as_is(at_greys.ref()), model.table.ref(), assigning);
}

/// The ranks all have the images, and share the sums.
template <filter_kernels K>
cmace_model train(const context<K>& where, const image_set& images, const std::vector<double>& targets,
                  const cmace_options& options) {
  const K& k = where.k;
  const matrix_ref<const double> x = images.pixels();
  cmace_model model{
      x.cols, checked_width(options.sigma ? *options.sigma : silverman_width_of(images), options.tolerance)};
  const pixel_range range = images.range(k);
  const correntropy_sums sums(k, resolve(options.method, range, model.width, x.rows, x.cols), range,
                              model.width, where.ranks);
  model.rank = sums.rank();

  const buffer<double> v = sums.by_lag(x, {options.progress, "lags"});
  stage(options.progress, "inverse").report(0.0);
  const buffer<double> factors = k.template allocate<double>(2, x.cols);
  factor_inverse(k, v.cref(), 1 + options.white_noise, factors.ref());
  const buffer<double> t = sums.matrix(factors.cref(), x, x, {options.progress, "matrix"});
  model.solution = weigh_images(download(k, t.cref()), targets, options.regularization, images.blanks());

  stage(options.progress, "filter").report(0.0);
  const std::optional<bump_factors> bumps = fewest_bumps(range, model.width);
  if (bumps && model.rank) {
    tabulate(k, x, factors.cref(), *bumps, model);
  } else {
    model.images = lasting_buffer<double>(k, x.rows, x.cols);
    model.factors = lasting_buffer<double>(k, 2, x.cols);
    k.copy(x, model.images.ref());
    k.copy(factors.cref(), model.factors.ref());
  }
  k.finish();
  return model;
}

/// All is resident.
template <class P, filter_kernels K>
void score_resident(const K& k, const cmace_model& model, const matrix_ref<const P>& probes, double* scores) {
  if (!model.rank) {
    const buffer<double> t = k.template allocate<double>(probes.rows, model.images.rows());
    direct_matrix(k, model.factors.cref(), widened(k, probes).cref(), model.images.cref(), model.width.sigma,
                  t.ref(), {});
    k.for_items(probes.rows,
                weigh_pixels<double>{t.cref(), upload(k, model.solution.weights).data(), scores});
  } else if constexpr (std::same_as<P, std::uint8_t>) {
    look_up(k, probes, model.table.data(), scores);
  } else {
    k.for_items(probes.rows,
                sum_responses<P>{probes, model.table.data(), model.grid, model.mixtures.data(), scores});
  }
}

/// A score is the sum of these, by pixel and channel, times a probe's `channels_of`. The direct method has
/// none.
inline matrix_ref<const double> coefficients_of(const cmace_model& model) {
  return model.mixtures.cref();
}

inline signal_set channels_of(const cmace_model& model, const matrix_ref<const double>& image) {
  return {image, {.grid = model.grid}, model.grid.count};
}

}  // namespace paraxis::detail
