#pragma once

#include <string_view>
#include <type_traits>

#include "paraxis/eigh.hpp"
#include "paraxis/io/saved/transfer.hpp"

// The saved layout of `eigh`. These names are stable; docs/models.md lists them.
namespace paraxis::detail {

template <>
inline constexpr eigh_method last_value<eigh_method> = eigh_method::lanczos;
template <>
inline constexpr triangle last_value<triangle> = triangle::upper;
template <>
inline constexpr pair_ordering last_value<pair_ordering> = pair_ordering::cyclic;

/// One for each of `count` values, or none.
void transfer_residuals(auto& file, auto& residuals, index_t count) {
  if (file.has("residuals", residuals.rows() > 0)) file.tensor("residuals", residuals, {count});
}

void transfer_report(auto& file, auto& model) {
  transfer_residuals(file, model.residuals, model.values.rows());
  file.result("method", model.method);
  file.result("sweeps", model.report.sweeps);
  file.result("off_norm", model.report.off_norm);
  file.warnings(model.warnings);
}

template <class T, class Backend>
struct saved_layout<eigh<T, Backend>> : facade_layout<eigh<T, Backend>, T> {
  static constexpr std::string_view kind = "eigh";

  static index_t inputs(const eigh_model<T>& model) { return model.size; }

  static void transfer(auto& file, const eigh_options& options, auto& model) {
    file.tensor("eigenvalues", model.values, {any_length}, allowed_values::infinite_too);
    const index_t kept = model.values.rows();
    if (options.components) {
      file.result("size", model.size);
      require(kept == *options.components && kept <= model.size, "there cannot be ", kept, " eigenvalues of ",
              *options.components, " components, in a matrix of size ", model.size);
    } else if constexpr (!std::is_const_v<std::remove_reference_t<decltype(model)>>) {
      model.size = kept;
    }
    if (options.vectors) file.resident_tensor("eigenvectors", model.vectors, {model.size, kept});
    transfer_report(file, model);
  }
};

}  // namespace paraxis::detail
