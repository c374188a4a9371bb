#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>

#include "paraxis/core/image_shape.hpp"
#include "paraxis/core/optional_count.hpp"
#include "paraxis/core/options.hpp"
#include "paraxis/core/progress.hpp"

namespace paraxis {

/// How sums of the kernel over all pairs of pixels are taken.
enum class correntropy_method {
  automatic,  ///< Whichever should be quicker.
  factored,   ///< By FFT, through a factoring of the kernel.
  direct,     ///< Term by term.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(correntropy_method method) {
  constexpr std::string_view names[] = {"automatic", "factored", "direct"};
  return names[static_cast<int>(method)];
}

struct correntropy_options {
  correntropy_method method = correntropy_method::automatic;  ///< How the sums are taken.
  /// The most that the factored method is off in a value of the kernel, as a share of its peak.
  double tolerance = 1e-14;

  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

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
  correntropy_method method = correntropy_method::automatic;  ///< How the sums are taken.
  /// The most that the factored method is off in a value of the kernel, as a share of its peak.
  double tolerance = 1e-14;

  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

/// The options of `mace`.
struct mace_options {
  std::optional<image_shape> shape{};  ///< The images' height and width, which must be given.
  /// A score is the best over the probe's shifts by up to this many pixels, across and down.
  index_t shifts = 0;
  double regularization = 0;  ///< As in `cmace_options`. Targets are then met only roughly.
  /// This share of the images' mean power is added at each frequency.
  double white_noise = 0;

  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

/// The ring round a peak, between two squares. Distances are in pixels from the peak.
struct sidelobe_options {
  index_t peak_radius = 2;  ///< The inner square, which is left out.
  index_t radius = 10;      ///< The outer square.
};

struct search_options {
  index_t peaks = 1;  ///< The most peaks to report.
  /// Peaks lie at least this many pixels apart, across or down. By default, half of the filter's shorter
  /// side.
  optional_count separation{};
};

/// A window of a scene, by its top left pixel.
struct peak {
  index_t row = 0;
  index_t column = 0;
  double score = 0;
};

struct random_projection_options {
  index_t components = 256;  ///< k, the number of values in a projected row.
  std::uint64_t seed = 0;    ///< The same seed draws the same matrix.

  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

namespace detail {

/// A kernel's width, and how far a factoring of it may be off, as a share of its peak.
struct kernel_width {
  double sigma = 1;
  double tolerance = 1e-14;

  [[nodiscard]] double log_accuracy() const { return std::log(4 / tolerance); }
  [[nodiscard]] double peak() const { return std::numbers::inv_sqrtpi / std::numbers::sqrt2 / sigma; }
};

inline void require_sigma(double sigma) {
  require(is_finite(sigma) && sigma > 0, "sigma must be positive and finite, not ", sigma);
  require(sigma >= 1e-300 && sigma <= 1e300, "sigma must be between 1e-300 and 1e300, not ", sigma);
}

inline void require_tolerance(double tolerance) {
  require(is_finite(tolerance) && tolerance >= 1e-15 && tolerance <= 0.01,
          "the tolerance must be between 1e-15 and 0.01, not ", tolerance);
}

inline kernel_width checked_width(double sigma, double tolerance = kernel_width{}.tolerance) {
  require_sigma(sigma);
  require_tolerance(tolerance);
  return {sigma, tolerance};
}

/// The rule for a share of a diagonal that is added to it.
struct added_share {
  std::string_view noun;

  void operator()(double value) const {
    require(is_finite(value) && value >= 0 && value <= 1e12, noun, " must be from 0 to 1e12, not ", value);
  }
};

template <>
struct option_list<mace_options> {
  static void visit(auto& options, auto&& option) {
    option("shape", options.shape);
    option("shifts", options.shifts, not_negative{"shifts"});
    option("regularization", options.regularization, added_share{"regularization"});
    option("white_noise", options.white_noise, added_share{"white_noise"});
  }
};

template <>
struct option_list<cmace_options> {
  static void visit(auto& options, auto&& option) {
    option_list<mace_options>::visit(options, option);
    option("sigma", options.sigma, require_sigma);
    option("method", options.method);
    option("tolerance", options.tolerance, require_tolerance);
  }
};

template <>
struct option_list<random_projection_options> {
  static void visit(auto& options, auto&& option) {
    option("components", options.components, at_least{1, "the number of components"});
    option("seed", options.seed);
  }
};

template <class Options>
void validate_filter(const Options& options) {
  check_each_option(options);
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
  validate_filter(options);
}

inline void validate(const mace_options& options) {
  require(options.shape.has_value(),
          "a MACE filter needs the images' shape, as in {.shape = image_shape{64, 48}}");
  validate_filter(options);
}

}  // namespace detail
}  // namespace paraxis
