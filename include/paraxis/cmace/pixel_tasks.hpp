#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/image_shape.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/random.hpp"
#include "paraxis/primitives/blas/operand.hpp"
#include "paraxis/primitives/fft/signals.hpp"

// Tasks on images, one a row. Their grids are transposed, so that neighbouring threads take neighbouring
// pixels.
namespace paraxis::detail {

PARAXIS_HOST_DEVICE inline bool is_grey_level(double value) {
  return value >= 0 && value < grey_levels && static_cast<int>(value) == value;
}

/// Draw number `counter` of the stream `seed`, by Box and Muller's method.
PARAXIS_HOST_DEVICE inline double standard_normal(std::uint64_t seed, std::uint64_t counter) {
  return std::sqrt(-2 * std::log(1 - unit_uniform(seed, 2 * counter))) *
         std::cos(std::numbers::pi * signed_uniform(seed, 2 * counter + 1));
}

/// to = alpha from, or to += alpha from, computed in double.
template <class From, class To>
struct scale_pixels {
  matrix_ref<const From> from;
  matrix_ref<To> to;
  epilogue how;

  PARAXIS_HOST_DEVICE void operator()(index_t col, index_t row) const {
    const double value = how.alpha * from(row, col);
    to(row, col) = static_cast<To>(how.accumulates ? to(row, col) + value : value);
  }
};

/// For each image, how many of its pixels are not grey levels.
struct count_other_levels {
  matrix_ref<const double> images;
  index_t* counts;

  [[nodiscard]] constexpr index_t length() const { return images.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    index_t count = 0;
    for (const index_t col : share(team, images.cols)) count += is_grey_level(images(row, col)) ? 0 : 1;
    count = team_sum(team, count);
    if (team.rank() == 0) counts[row] = count;
  }
};

/// to = alpha z, or to += alpha z, for standard normal draws z that are numbered row by row.
struct normal_draws {
  matrix_ref<double> to;
  std::uint64_t seed;
  epilogue how;
  const double* row_factors = nullptr;  ///< Of alpha.

  [[nodiscard]] constexpr std::uint64_t counter(index_t row, index_t col) const {
    return row * to.cols + col;
  }

  PARAXIS_HOST_DEVICE void put(index_t row, index_t col, double draw) const {
    how.store(to(row, col), row_factors != nullptr ? row_factors[row] * draw : draw);
  }

  PARAXIS_HOST_DEVICE void operator()(index_t col, index_t row) const {
    put(row, col, standard_normal(seed, counter(row, col)));
  }
};

/// The places of a window in an image, row by row. Beyond the image's edges, the nearest pixel repeats.
struct window_places {
  image_shape image;
  image_shape window;
  image_shape places;
  index_t margin = 0;  ///< The first place is this far above and left of the image.
};

/// im2col: rows from `first` on of the list of all windows of all images.
template <class P>
struct cut_windows {
  matrix_ref<const P> images;
  window_places where;
  index_t first;
  matrix_ref<P> windows;  ///< By rows.

  PARAXIS_HOST_DEVICE void operator()(index_t y, index_t row) const {
    const index_t place = (first + row) % where.places.pixels();
    const index_t image = (first + row) / where.places.pixels();
    const index_t line =
        std::clamp<index_t>(place / where.places.width + y - where.margin, 0, where.image.height - 1);
    const index_t left = place % where.places.width - where.margin;
    const index_t width = where.window.width;
    const index_t last = where.image.width - 1;
    const index_t stride = images.col_stride;
    const P* const from = &images(image, line * where.image.width);
    P* const to = &windows(row, y * width);
    const index_t inside = std::clamp<index_t>(-left, 0, width);
    const index_t outside = std::clamp(last + 1 - left, inside, width);
    for (index_t x = 0; x < inside; ++x) to[x] = from[0];
    if (stride == 1 && inside < outside) {
      std::memcpy(to + inside, from + left + inside, (outside - inside) * sizeof(P));
    } else {
      for (index_t x = inside; x < outside; ++x) to[x] = from[(left + x) * stride];
    }
    for (index_t x = outside; x < width; ++x) to[x] = from[last * stride];
  }
};

/// Each row's largest entry or, if it `sums`, their sum.
struct fold_each_row {
  matrix_ref<const double> values;
  bool sums;
  double* out;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t /*col*/) const {
    double result = values(row, 0);
    for (index_t col = 1; col < values.cols; ++col)
      result = sums ? result + values(row, col) : std::max(result, values(row, col));
    out[row] = result;
  }
};

/// Flattens each channel of a filter into one signal, with its rows zero-padded to the image's width.
struct widen_filter {
  matrix_ref<const double> filter;  ///< A row for each pixel, and a column for each channel.
  index_t width;
  index_t image_width;
  matrix_ref<double> signals;

  PARAXIS_HOST_DEVICE void operator()(index_t at, index_t channel) const {
    const index_t x = at % image_width;
    signals(channel, at) = x < width ? filter(at / image_width * width + x, channel) : 0;
  }
};

}  // namespace paraxis::detail
