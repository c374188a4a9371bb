#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstdint>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/cmace/images.hpp"

namespace paraxis {

/// The images, one a row, with white Gaussian noise. Each one's variance over its noise's is `snr_db` in
/// decibels. Nothing is rounded or clipped.
template <detail::any_backend Backend, detail::matrix_input X>
Eigen::MatrixXd add_noise(const Backend& backend, const X& images, double snr_db, std::uint64_t seed = 0) {
  detail::require(detail::is_finite(snr_db) && snr_db >= -300,
                  "the signal-to-noise ratio must be finite, and -300 dB or more, not ", snr_db);
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  detail::image_set noisy = detail::read_images<Backend>(k, images);
  k.for_entries(images.cols(), images.rows(),
                detail::add_gaussian_noise{noisy.writable_pixels(), noisy.statistics(),
                                           std::pow(10, -snr_db / 20), detail::substream(seed, 1)});
  return detail::delivered<double>(k, noisy.pixels());
}

}  // namespace paraxis
