#pragma once

#include <Eigen/Core>
#include <algorithm>

#include "paraxis/cmace/facade.hpp"
#include "paraxis/cmace/mace_model.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"

namespace paraxis {

/// The minimum average correlation energy filter. It is linear: a score is the sum of a probe's pixels times
/// the filter's. `filter_facade` has `fit`, `score` and `search`.
template <class T = double, class Backend = default_backend>
class mace : public detail::filter_facade<mace<T, Backend>, T, Backend, mace_options, detail::mace_model> {
 public:
  using mace::filter_facade::filter_facade;

  /// As a picture: height x width.
  [[nodiscard]] Eigen::MatrixX<T> filter() const {
    return as_picture(this->kernels(), this->model().coefficients().data);
  }

  /// Height x width: entry (y, x) is the score of one probe, a row, once it is rolled up by y and left by x.
  template <detail::matrix_input X>
  [[nodiscard]] Eigen::MatrixX<T> correlation_plane(const X& probe) const {
    this->require_pixels(probe.rows(), probe.cols());
    detail::require(probe.rows() == 1, "a correlation plane is of one probe, not of ", probe.rows());
    const auto k = this->kernels();
    const detail::image_set image = detail::read_images<Backend>(k, probe);
    return as_picture(k, this->model().planes(k, image.pixels()).data());
  }

  /// For each probe, how many standard deviations its plane's highest point stands above the ring round it.
  template <detail::matrix_input X>
  [[nodiscard]] Eigen::VectorX<T> peak_to_sidelobe(const X& probes, const sidelobe_options& ring = {}) const {
    this->require_pixels(probes.rows(), probes.cols());
    const image_shape shape = this->model().shape();
    detail::require(ring.peak_radius >= 0 &&
                        ring.peak_radius < std::min(ring.radius, std::max(shape.height, shape.width) / 2),
                    "a plane of ", shape.height, " x ", shape.width, " has no ring between the radii ",
                    ring.peak_radius, " and ", ring.radius);
    const auto k = this->kernels();
    const auto ratios = k.template allocate<double>(probes.rows(), 1);
    detail::for_finite_pieces(k, detail::image_input<X, Backend>(probes).ref(), 6 * shape.pixels(),
                              {this->options().progress, "planes"}, [&](index_t first, const auto& piece) {
                                const auto planes = this->model().planes(k, detail::widened(k, piece).cref());
                                k.for_items(piece.rows,
                                            detail::measure_peaks{planes.cref(), shape, ring.peak_radius,
                                                                  ring.radius, ratios.data() + first});
                              });
    return detail::delivered<T>(k, ratios.cref());
  }

 private:
  template <class K>
  [[nodiscard]] Eigen::MatrixX<T> as_picture(const K& k, const double* pixels) const {
    const image_shape shape = this->model().shape();
    return detail::delivered<T>(
        k, detail::packed_ref(pixels, shape.height, shape.width, row_major, K::on_device));
  }
};

}  // namespace paraxis
