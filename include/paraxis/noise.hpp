#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <Eigen/Core>
#include <cmath>
#include <cstdint>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/cmace/eigen_images.hpp"

namespace paraxis {

/// The images, one a row, with white Gaussian noise. Each one's variance over its noise's is `snr_db` in
/// decibels. Nothing is rounded or clipped. Throws `invalid_input` unless `snr_db` is finite, and at least
/// -300.
template <detail::any_backend Backend, detail::matrix_input X>
Eigen::MatrixXd add_noise(const Backend& backend, const X& images, double snr_db, std::uint64_t seed = 0) {
  detail::require(detail::is_finite(snr_db) && snr_db >= -300,
                  "the signal-to-noise ratio must be finite, and -300 dB or more, not ", snr_db);
  const auto k = detail::executor_for(backend);
  const auto noisy = detail::noisy_images(k, detail::image_input<X, Backend>(images).table(), snr_db, seed);
  return detail::delivered<double>(k, noisy.cref());
}

}  // namespace paraxis

PARAXIS_END_HEADER
