#pragma once

#include <string_view>

#include "paraxis/eigh.hpp"
#include "paraxis/io/saved/transfer.hpp"

// The saved layout of `eigh`. These names are stable; docs/models.md lists them.
namespace paraxis::detail {

template <>
inline constexpr eigh_method last_value<eigh_method> = eigh_method::tridiagonal;
template <>
inline constexpr pair_ordering last_value<pair_ordering> = pair_ordering::cyclic;

void transfer_report(auto& file, auto& model) {
  file.result("method", model.method);
  file.result("sweeps", model.report.sweeps);
  file.result("off_norm", model.report.off_norm);
  file.warnings(model.warnings);
}

template <class T, class Backend>
struct saved_layout<eigh<T, Backend>> : facade_layout<eigh<T, Backend>, T> {
  static constexpr std::string_view kind = "eigh";

  static index_t inputs(const eigh_model<T>& model) { return model.values.rows(); }

  static void transfer(auto& file, const eigh_options& options, auto& model) {
    file.tensor("eigenvalues", model.values, {any_length}, allowed_values::infinite_too);
    if (options.vectors) file.resident_tensor("eigenvectors", model.vectors, {inputs(model), inputs(model)});
    transfer_report(file, model);
  }
};

}  // namespace paraxis::detail
