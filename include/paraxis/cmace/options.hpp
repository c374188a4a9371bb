#pragma once

#include <optional>

#include "paraxis/core/image_shape.hpp"
#include "paraxis/core/optional_count.hpp"
#include "paraxis/core/serialization.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/cmace/correntropy_sums.hpp"

namespace paraxis {

struct cmace_options {
  /// The kernel's width, in the pixels' units. By default, Silverman's.
  std::optional<double> sigma{};
  /// Needed only for shifts and for searches.
  std::optional<image_shape> shape{};
  /// A score is the best over the probe's shifts by up to this many pixels, across and down.
  index_t shifts = 0;
  /// This share of T's mean diagonal is added to its diagonal. Targets are then met only roughly.
  double regularization = 0;
  /// This share of V's diagonal is added to it, which trades a sharp peak for a tolerance of noise.
  double white_noise = 0;
  correntropy_method method = correntropy_method::automatic;
  /// The most that the factored method is off in a value of the kernel, as a share of its peak.
  double tolerance = 1e-14;

  progress_callback progress{};
};

/// As for `cmace_options`, but that the shape is always needed.
struct mace_options {
  std::optional<image_shape> shape{};
  index_t shifts = 0;
  double regularization = 0;
  /// This share of the images' mean power is added at each frequency.
  double white_noise = 0;

  progress_callback progress{};
};

/// The ring round a peak, between two squares. Distances are in pixels from the peak.
struct sidelobe_options {
  index_t peak_radius = 2;
  index_t radius = 10;
};

struct search_options {
  index_t peaks = 1;
  /// Peaks lie at least this many pixels apart, across or down. By default, half of the filter's shorter
  /// side.
  optional_count separation{};
};

namespace detail {

inline void require_share(const char* name, double value) {
  require(is_finite(value) && value >= 0 && value <= 1e12, name, " must be from 0 to 1e12, not ", value);
}

template <class Options>
void validate_filter(const Options& options) {
  require_share("regularization", options.regularization);
  require_share("white_noise", options.white_noise);
  require(options.shifts >= 0, "shifts must be 0 or more, not ", options.shifts);
  require(options.shape || options.shifts == 0, "shifts need the images' shape");
  if (!options.shape) return;
  const auto [height, width] = *options.shape;
  constexpr index_t longest = index_t{1} << 31;
  require(std::min(height, width) >= 1 && std::max(height, width) < longest, "an image cannot be ", height,
          " high and ", width, " wide");
  require(options.shifts < std::max(height, width), "shifts of ", options.shifts,
          " leave nothing of an image ", height, " high and ", width, " wide");
}

inline void validate(const cmace_options& options) {
  require_width(options.sigma.value_or(1), options.tolerance);
  validate_filter(options);
}

inline void validate(const mace_options& options) {
  require(options.shape.has_value(),
          "a MACE filter needs the images' shape, as in {.shape = image_shape{64, 48}}");
  validate_filter(options);
}

/// What the ranks of a distributed call must agree on.
inline parcel deciding_values(const mace_options& options) {
  return packed(options.shape.value_or(image_shape{}), options.regularization, options.white_noise);
}

inline parcel deciding_values(const cmace_options& options) {
  return packed(options.sigma.value_or(0), options.regularization, options.white_noise, options.method,
                options.tolerance);
}

}  // namespace detail
}  // namespace paraxis
