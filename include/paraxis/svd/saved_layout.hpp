#pragma once

#include <algorithm>
#include <functional>
#include <string_view>

#include "paraxis/eigh/saved_layout.hpp"
#include "paraxis/svd.hpp"

// The saved layout of `svd`. These names are stable; docs/models.md lists them.
namespace paraxis::detail {

template <>
inline constexpr svd_method last_value<svd_method> = svd_method::lanczos;
template <>
inline constexpr svd_vectors last_value<svd_vectors> = svd_vectors::full;
void transfer_rank(auto& file, auto& rank, index_t most) {
  file.result("rank", rank);
  const index_t known = rank.value_or(0);
  require(known >= 0 && known <= most, "the rank must be from 0 to ", most, ", not ", known);
}

template <class T, class Backend>
struct saved_layout<svd<T, Backend>> : facade_layout<svd<T, Backend>, T> {
  static constexpr std::string_view kind = "svd";

  static index_t inputs(const svd_model<T>& model) { return model.cols; }

  static void transfer(auto& file, const svd_options& options, auto& model) {
    constexpr int widest_exponent = 4096;
    require(model.rows_elsewhere == 0, "an svd whose rows lie on several ranks cannot be saved");
    file.result("rows", model.rows);
    file.result("cols", model.cols);
    file.tensor("singular_values", model.values, {any_length}, allowed_values::infinite_too);
    file.tensor("scaled_values", model.scaled_values, {any_length});
    file.result("exponent", model.exponent);
    const auto& found = model.scaled_values;
    const index_t kept = model.values.rows();
    const index_t most = std::min(model.rows, model.cols);
    // With no singular value the vectors would be empty, and the file's size would not bound the claimed
    // shape.
    require(kept <= std::ssize(found) && std::ssize(found) <= most && (kept > 0 || most == 0), "a ",
            model.rows, " x ", model.cols, " matrix cannot have ", kept, " of ", found.size(),
            " singular values");
    require(std::ranges::is_sorted(found, std::greater()) && (found.empty() || found.back() >= 0),
            "the singular values are negative or out of order");
    require(model.exponent >= -widest_exponent && model.exponent <= widest_exponent,
            "the exponent cannot be ", model.exponent);
    transfer_rank(file, model.rank, std::ssize(found));
    transfer_report(file, model);

    file.result("has_vectors", model.has_vectors);
    if (!model.has_vectors) return;
    const bool are_full = options.vectors == svd_vectors::full;
    file.resident_tensor("u", model.u, {model.rows, are_full ? model.rows : kept});
    file.resident_tensor("v", model.v, {model.cols, are_full ? model.cols : kept});
  }
};

}  // namespace paraxis::detail
