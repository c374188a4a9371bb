#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/core/warning.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"
#include "paraxis/stats/scalers/model.hpp"
#include "paraxis/stats/scalers/options.hpp"

// Turns a table's moments into the maps that scale its columns, and their inverses.
namespace paraxis::detail {

inline column_map inverse_of(const column_map& map, const column_moment& column) {
  // The whole gain may lie beyond a double's range, so the prescale takes half of its exponent.
  const int prescale_exponent = std::ilogb(map.prescale);
  const int half = -(prescale_exponent + std::ilogb(map.factor)) / 2;
  const double factor = std::ldexp(1 / map.factor, -prescale_exponent - half);
  // The origin is added last, which keeps its digits, unless a value's distance from it could overflow.
  if (column.maximum / 2 - column.minimum / 2 < std::numeric_limits<double>::max() / 4)
    return {std::ldexp(1.0, half), std::ldexp(-map.offset, half), factor, -map.origin / map.prescale};
  return {std::ldexp(1.0, half), std::ldexp(-map.offset - map.origin * map.factor, half), factor, 0};
}

/// The factor with low + factor * width as near to `high` as it can be without passing it, with or without
/// FMA.
inline double factor_to_reach(double width, double low, double high) {
  const auto reach = [&](double factor) -> std::pair<double, double> {
    const volatile double product = width * factor;  // Volatile, so that this one is not fused.
    return std::minmax({product + low, std::fma(width, factor, low)});
  };
  double factor = (high - low) / width;
  if (reach(factor).first < high) factor = std::nextafter(factor, std::numeric_limits<double>::max());
  while (reach(factor).second > high) factor = std::nextafter(factor, 0.0);
  return factor;
}

inline bool has_range(const column_moment& column, double tolerance) {
  return column.maximum - column.minimum > tolerance * std::max(-column.minimum, column.maximum);
}

/// Scales each column that `varies` by `map_of`. The others are shifted to `level`, and have a gain of
/// `stretch`.
template <class T, class Varies, class MapOf>
scaler_model<T> scale_columns(const column_summary& summary, double level, double stretch, Varies varies,
                              MapOf map_of) {
  scaler_model<T> model{.minimum = stored_vector<T>::of(summary.columns, &column_moment::minimum),
                        .maximum = stored_vector<T>::of(summary.columns, &column_moment::maximum),
                        .mean = stored_vector<T>::of(summary.columns, &column_moment::mean),
                        .seen = summary};
  std::vector<index_t> constant;
  for (index_t col = 0; col < std::ssize(summary.columns); ++col) {
    const column_moment& column = summary.columns[col];
    if (varies(column)) {
      model.forward.push_back(map_of(column));
    } else {
      model.forward.push_back(
          {1, std::clamp(column.mean(), column.minimum, column.maximum), stretch, -level});
      constant.push_back(col);
    }
    model.inverse.push_back(inverse_of(model.forward.back(), column));
  }
  if (!constant.empty()) {
    model.warnings.push_back({warning_kind::constant_columns,
                              concat("a constant column cannot be scaled, and is shifted to ", level),
                              std::move(constant)});
  }
  return model;
}

template <class T>
scaler_model<T> make_scaler_model(const column_summary& summary, const minmax_scaler_options& options) {
  // As the table will hold them, so that the inverse finds `low` again.
  const auto as_stored = [](double value) -> double { return static_cast<T>(value); };
  const double low = as_stored(options.low);
  const double high = as_stored(options.high);
  const auto varies = [&](const column_moment& column) {
    return has_range(column, options.constant_tolerance);
  };
  const double stretch = options.stretch_constants ? high - low : 1;
  return scale_columns<T>(summary, low, stretch, varies, [&](const column_moment& column) {
    const double prescale = prescale_for<double>(column.minimum, column.maximum);
    const double origin = column.minimum * prescale;
    return column_map{prescale, origin, factor_to_reach(column.maximum * prescale - origin, low, high), -low};
  });
}

template <class T>
scaler_model<T> make_scaler_model(const column_summary& summary, const standard_scaler_options& options) {
  const double correction = variance_correction(summary.weight, options.ddof);
  const auto varies = [&](const column_moment& column) {
    return column.mean_square > 0 && has_range(column, options.constant_tolerance);
  };
  const auto spread = [&](const column_moment& column) {
    return options.scale ? std::sqrt(column.mean_square * correction) : column.prescale;
  };
  scaler_model<T> model = scale_columns<T>(
      summary, 0, 1, varies, [&](const column_moment& column) { return column.centred(1 / spread(column)); });
  model.scale = stored_vector<T>::of(summary.columns, [&](const column_moment& column) {
    return varies(column) ? spread(column) / column.prescale : 1.0;
  });
  for (index_t col = 0; !options.centre && col < std::ssize(summary.columns); ++col) {
    model.forward[col] = {.prescale = model.forward[col].prescale, .factor = model.forward[col].factor};
    model.inverse[col] = inverse_of(model.forward[col], summary.columns[col]);
  }
  if (!options.centre || !options.scale) model.warnings.clear();
  if (options.scale && correction > 10) {
    model.warnings.push_back(
        {warning_kind::small_total_weight, concat("the variances divide by ", summary.weight - options.ddof,
                                                  ", the rows' total weight less ddof")});
  }
  return model;
}

}  // namespace paraxis::detail
