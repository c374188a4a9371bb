#pragma once

#include <concepts>
#include <string_view>

#include "paraxis/primitives/reductions/saved_moments.hpp"
#include "paraxis/scalers.hpp"

// The saved layout of the scalers. These names are stable; docs/models.md lists them.
namespace paraxis::detail {

template <class Scaler, class T>
struct scaler_layout : facade_layout<Scaler, T> {
  static index_t inputs(const scaler_model<T>& model) { return model.mean.rows(); }

  template <class Options>
  static void transfer(auto& file, const Options& /*options*/, auto& model) {
    file.tensor("mean", model.mean, {any_length});
    const index_t p = model.mean.rows();
    require(p >= 1, "the scaler has no columns");
    file.tensor("minimum", model.minimum, {p});
    file.tensor("maximum", model.maximum, {p});
    if constexpr (std::same_as<Options, standard_scaler_options>)
      file.tensor("scale", model.scale, {p}, allowed_values::infinite_too);
    transfer_maps(file, "forward_maps", model.forward, p);
    transfer_maps(file, "inverse_maps", model.inverse, p);
    file.warnings(model.warnings);
    if (!file.has(summary_marker, model.seen.rows > 0)) return;
    [[maybe_unused]] const column_summary seen = transfer_moments(file, model.seen, p, 1);
    if constexpr (requires { model.seen = seen; }) model.seen = seen;  // Only when reading.
  }
};

template <class T, class Backend>
struct saved_layout<minmax_scaler<T, Backend>> : scaler_layout<minmax_scaler<T, Backend>, T> {
  static constexpr std::string_view kind = "minmax_scaler";
};

template <class T, class Backend>
struct saved_layout<standard_scaler<T, Backend>> : scaler_layout<standard_scaler<T, Backend>, T> {
  static constexpr std::string_view kind = "standard_scaler";
};

}  // namespace paraxis::detail
