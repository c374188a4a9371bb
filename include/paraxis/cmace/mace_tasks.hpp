#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/image_shape.hpp"
#include "paraxis/primitives/fft/tasks.hpp"

// The parts of a MACE filter. Spectra have a row for each image, and a column for each frequency.
namespace paraxis::detail {

struct average_power {
  matrix_ref<const phasor> spectra;
  double* power;

  PARAXIS_HOST_DEVICE void operator()(index_t frequency, index_t /*col*/) const {
    double sum = 0;
    for (index_t row = 0; row < spectra.rows; ++row) sum += squared(spectra(row, frequency));
    power[frequency] = sum / static_cast<double>(spectra.rows);
  }
};

/// A frequency at which the images have only rounding errors is left out.
struct divide_by_power {
  matrix_ref<phasor> spectra;
  const double* power;
  double noise;
  double negligible;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t frequency) const {
    const bool counts = power[frequency] > negligible;
    spectra(row, frequency) = counts ? spectra(row, frequency) / (power[frequency] + noise) : phasor(0);
  }
};

struct match_spectrum {
  matrix_ref<phasor> spectra;
  const phasor* filter;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t frequency) const {
    spectra(row, frequency) = spectra(row, frequency) * conjugate(filter[frequency]);
  }
};

template <class P>
struct weigh_pixels {
  matrix_ref<const P> images;
  const double* filter;
  double* scores;

  [[nodiscard]] constexpr index_t length() const { return images.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    const auto term = [&](index_t pixel) { return filter[pixel] * images(row, pixel); };
    const index_t step = team.size();
    double sum = 0;
    index_t pixel = team.rank();
    // Unrolled by four, to shorten the dependency chain.
    for (; pixel + 3 * step < images.cols; pixel += 4 * step)
      sum += (term(pixel) + term(pixel + step)) + (term(pixel + 2 * step) + term(pixel + 3 * step));
    for (; pixel < images.cols; pixel += step) sum += term(pixel);
    sum = team_sum(team, sum);
    if (team.rank() == 0) scores[row] = sum;
  }
};

/// The peak-to-sidelobe ratio of each correlation plane. Planes wrap at their edges.
struct measure_peaks {
  matrix_ref<const double> planes;
  image_shape shape;
  index_t peak_radius;
  index_t radius;
  double* ratios;

  [[nodiscard]] constexpr index_t length() const { return planes.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    double height = std::numeric_limits<double>::lowest();
    for (const index_t at : share(team, planes.cols)) height = std::max(height, planes(row, at));
    height = team_max(team, height);
    const index_t peak =
        first_largest(team, planes.cols, [&](index_t at) { return planes(row, at) == height ? 1.0 : 0.0; });

    const auto sum_over_ring = [&](auto term) {
      double sum = 0;
      for (const index_t at : share(team, planes.cols)) {
        const index_t distance = std::max(apart(at / shape.width, peak / shape.width, shape.height),
                                          apart(at % shape.width, peak % shape.width, shape.width));
        if (distance > peak_radius && distance <= radius) sum += term(height - planes(row, at));
      }
      return team_sum(team, sum);
    };
    const double count = sum_over_ring([](double /*depth*/) { return 1.0; });
    const double rise = sum_over_ring([](double depth) { return depth; }) / count;
    const double squares = sum_over_ring([&](double depth) { return squared(depth / rise - 1); });
    // A plane that is flat but for rounding has no peak.
    if (team.rank() == 0) ratios[row] = rise > 1e-12 * std::abs(height) ? std::sqrt(count / squares) : 0;
  }

  static constexpr index_t apart(index_t a, index_t b, index_t period) {
    const index_t gap = a > b ? a - b : b - a;
    return std::min(gap, period - gap);
  }
};

}  // namespace paraxis::detail
