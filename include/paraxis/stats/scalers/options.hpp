#pragma once

#include <cmath>
#include <limits>

#include "paraxis/core/error.hpp"
#include "paraxis/core/options.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/core/serialization.hpp"

namespace paraxis {

struct minmax_scaler_options {
  double low = 0;   ///< Where each column's minimum goes. Both ends are rounded to the scalar type.
  double high = 1;  ///< Where its maximum goes.
  /// A column counts as constant if its range is at most this share of its largest magnitude.
  double constant_tolerance = 0;
  /// Map a constant column as one of range 1, as scikit-learn does. Otherwise it is only shifted.
  bool stretch_constants = false;
  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

struct standard_scaler_options {
  double ddof = 1;     ///< Variances divide by the rows' total weight less this.
  bool centre = true;  ///< False subtracts no mean, so that zeros stay zeros.
  bool scale = true;   ///< False divides by no deviation.
  /// A column counts as constant if its range is at most this share of its largest magnitude.
  double constant_tolerance = 0;
  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

namespace detail {

template <>
struct option_list<minmax_scaler_options> {
  static void visit(auto& options, auto&& option) {
    option("low", options.low);
    option("high", options.high);
    option("constant_tolerance", options.constant_tolerance, may_be_unsaved{},
           not_negative{"constant_tolerance"});
    option("stretch_constants", options.stretch_constants, may_be_unsaved{});
  }
};

template <>
struct option_list<standard_scaler_options> {
  static void visit(auto& options, auto&& option) {
    option("ddof", options.ddof, not_negative{"ddof"});
    option("centre", options.centre, may_be_unsaved{});
    option("scale", options.scale, may_be_unsaved{});
    option("constant_tolerance", options.constant_tolerance, may_be_unsaved{},
           not_negative{"constant_tolerance"});
  }
};

template <class T>
void validate_scaler(const minmax_scaler_options& options) {
  check_each_option(options);
  const auto require_range = [&](bool holds, const auto&... fault) {
    require(holds, "the range from ", options.low, " to ", options.high, " ", fault...);
  };
  const auto fits = [](double end) {
    return is_finite(end) && std::abs(end) <= std::numeric_limits<T>::max();
  };
  require_range(fits(options.low) && fits(options.high), "must have ends that are finite in ",
                scalar_name<T>);
  require_range(options.low < options.high, "must have its low end below its high end");
  require_range(static_cast<T>(options.low) < static_cast<T>(options.high), "is a single value in ",
                scalar_name<T>);
  // Leaves the maps room for any column, however wide or narrow.
  const double width = options.high - options.low;
  require_range(width >= 1e-200 && width <= 1e200, "must be between 1e-200 and 1e200 wide");
}

template <class T>
void validate_scaler(const standard_scaler_options& options) {
  check_each_option(options);
}

}  // namespace detail
}  // namespace paraxis
