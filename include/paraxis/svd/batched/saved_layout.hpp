#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "paraxis/batched.hpp"
#include "paraxis/io/saved/statuses.hpp"
#include "paraxis/svd/saved_layout.hpp"

// The saved layout of a batch. These names are stable; docs/models.md lists them.
namespace paraxis::detail {

// A batch's matrices stand side by side in its model, and one after the other in a tensor of `shape`: their
// count, their rows and, unless each is a vector, their columns.

template <class T, class Backend>
void transfer_stack(model_writer<Backend>& file, const char* name, const stored_batch<T>& side,
                    const tensor_shape& shape, const std::vector<batch_status>& /*statuses*/) {
  const tensor_values<T> side_by_side = file.fetched(side.cref());
  const index_t width = shape.size() > 2 ? shape[2] : 1;
  auto stack = eigen_matrix<tensor_values<T>>(shape[0] * shape[1], width);
  for (index_t i = 0; i < shape[0]; ++i)
    stack.middleRows(i * shape[1], shape[1]) = side_by_side.middleCols(i * width, width);
  file.put(name, std::move(stack), shape, allowed_values::nan_too);
}

template <class T, class Backend>
void transfer_stack(model_reader<Backend>& file, const char* name, stored_batch<T>& side,
                    const tensor_shape& shape, const std::vector<batch_status>& statuses) {
  const tensor_values<T> stack = file.template take<T>(name, shape, allowed_values::nan_too);
  const index_t width = shape.size() > 2 ? shape[2] : 1;
  auto side_by_side = eigen_matrix<tensor_values<T>>(shape[1], shape[0] * width);
  for (index_t i = 0; i < shape[0]; ++i) {
    const auto matrix = tensor_values<T>::Map(stack.data() + i * shape[1] * width, shape[1], width);
    require(statuses[i] != batch_status::done || matrix.allFinite(), "the tensor \"", name,
            "\" is not finite for matrix ", i, ", which did not fail");
    side_by_side.middleCols(i * width, width) = matrix;
  }
  file.fill_resident(side, side_by_side);
}

inline constexpr std::array batch_failures{batch_status::non_finite, batch_status::asymmetric,
                                           batch_status::not_converged, batch_status::out_of_range};

/// Returns the shape of the batch's values.
template <class T, class Backend>
tensor_shape transfer_statuses(model_writer<Backend>& file, const char* /*values*/,
                               const batch_model<T>& model) {
  transfer_failures(file, batch_failures, model.statuses, model.count());
  return {model.count(), model.values.ref().rows};
}

template <class T, class Backend>
tensor_shape transfer_statuses(model_reader<Backend>& file, const char* values, batch_model<T>& model) {
  const auto each = file.template take<real_of<T>>(values, {any_length, any_length}, allowed_values::nan_too);
  require(each.rows() == 0 || each.cols() > 0, "a batch's matrices cannot be empty");
  transfer_failures(file, batch_failures, model.statuses, each.rows());
  return {each.rows(), each.cols()};
}

template <class Batch, class T>
struct batch_layout : facade_layout<Batch, T> {
  static index_t inputs(const batch_model<T>& model) { return model.cols; }

  /// Returns how many values each matrix has.
  static index_t transfer_values(auto& file, const char* name, auto& model) {
    file.result("rows", model.rows);
    file.result("cols", model.cols);
    const tensor_shape shape = transfer_statuses(file, name, model);
    require(shape[1] == std::min(model.rows, model.cols), "a ", model.rows, " x ", model.cols,
            " matrix cannot have ", shape[1], " values");
    transfer_stack(file, name, model.values, shape, model.statuses);
    return shape[1];
  }
};

template <class T, class Backend>
struct saved_layout<batched_svd<T, Backend>> : batch_layout<batched_svd<T, Backend>, T> {
  static constexpr std::string_view kind = "batched_svd";

  static void transfer(auto& file, const batched_svd_options& options, auto& model) {
    const index_t k = saved_layout::transfer_values(file, "singular_values", model);
    if (options.vectors == svd_vectors::none) return;
    const bool are_full = options.vectors == svd_vectors::full;
    transfer_stack(file, "u", model.u, {model.count(), model.rows, are_full ? model.rows : k},
                   model.statuses);
    transfer_stack(file, "v", model.v, {model.count(), model.cols, are_full ? model.cols : k},
                   model.statuses);
  }
};

template <class T, class Backend>
struct saved_layout<batched_eigh<T, Backend>> : batch_layout<batched_eigh<T, Backend>, T> {
  static constexpr std::string_view kind = "batched_eigh";

  static void transfer(auto& file, const batched_eigh_options& options, auto& model) {
    const index_t n = saved_layout::transfer_values(file, "eigenvalues", model);
    if (options.vectors) transfer_stack(file, "eigenvectors", model.v, {model.count(), n, n}, model.statuses);
  }
};

}  // namespace paraxis::detail
