#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <Eigen/Core>
#include <algorithm>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/cmace/facade.hpp"

namespace paraxis {

/// The minimum average correlation energy filter. It is linear: a score is the sum of a probe's pixels times
/// the filter's.
template <class T = double, class Backend = default_backend>
class mace : public detail::filter_facade<mace<T, Backend>, T, Backend, mace_options, detail::mace_model> {
 public:
  using mace::filter_facade::filter_facade;

  /// The filter as a picture: height x width.
  [[nodiscard]] Eigen::MatrixX<T> filter() const {
    return as_picture(this->executor(), this->model().filter.data());
  }

  /// Height x width: entry (y, x) is the score of one probe, a row, once it is rolled up by y and left by x.
  template <detail::matrix_input X>
  [[nodiscard]] Eigen::MatrixX<T> correlation_plane(const X& probe) const {
    this->require_pixels(probe.rows(), probe.cols());
    detail::require(probe.rows() == 1, "a correlation plane is of one probe, not of ", probe.rows());
    const auto k = this->executor();
    return as_picture(
        k, detail::correlation_plane_of(k, this->model(), detail::image_input<X, Backend>(probe).table())
               .data());
  }

  /// For each probe, how many standard deviations its plane's highest point stands above the ring round it.
  /// Throws `invalid_input` if the radii leave no ring.
  template <detail::matrix_input X>
  [[nodiscard]] Eigen::VectorX<T> peak_to_sidelobe(const X& probes, const sidelobe_options& ring = {}) const {
    this->require_pixels(probes.rows(), probes.cols());
    const image_shape shape = this->model().shape;
    detail::require(ring.peak_radius >= 0 &&
                        ring.peak_radius < std::min(ring.radius, std::max(shape.height, shape.width) / 2),
                    "a plane of ", shape.height, " x ", shape.width, " has no ring between the radii ",
                    ring.peak_radius, " and ", ring.radius);
    const auto k = this->executor();
    const auto ratios = detail::sidelobe_ratios(
        k, this->model(), detail::image_input<X, Backend>(probes).table(), ring, this->options().progress);
    return detail::delivered<T>(k, ratios.cref());
  }

 private:
  template <class K>
  [[nodiscard]] Eigen::MatrixX<T> as_picture(const K& k, const double* pixels) const {
    const image_shape shape = this->model().shape;
    return detail::delivered<T>(
        k, detail::packed_ref(pixels, shape.height, shape.width, row_major, K::on_device));
  }
};

}  // namespace paraxis

PARAXIS_END_HEADER
