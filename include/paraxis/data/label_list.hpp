#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <vector>

#include "paraxis/data/eigen.hpp"

namespace paraxis::detail {

/// An argument that holds an integer for each row. It refers to whatever has memory of its own and no gaps.
class label_list {
 public:
  label_list() = default;
  label_list(std::initializer_list<int> labels) : copy_(labels) {}
  label_list(const std::vector<int>& labels) : borrowed_(packed_ref(labels.data(), std::ssize(labels), 1)) {}

  template <class Other>
  label_list(const std::vector<Other>& /*labels*/) {
    static_assert(std::same_as<Other, int>,
                  "paraxis: labels are of type int; copy them into a std::vector<int>");
  }

  template <matrix_input X>
  label_list(const X& labels) {
    static_assert(std::same_as<scalar_of<X>, int>, "paraxis: labels are of type int; use .cast<int>()");
    require(std::min<index_t>(labels.rows(), labels.cols()) <= 1, "labels must be a vector, not ",
            labels.rows(), " x ", labels.cols());
    if constexpr (eigen_stored<X>) {
      borrow(eigen_ref(labels));
    } else if constexpr (eigen_dense<X>) {
      copy_.resize(labels.size());
      Eigen::Map<Eigen::MatrixXi>(copy_.data(), labels.rows(), labels.cols()) = labels;
    } else {
      borrow(ref_of(view_of(labels)));
    }
  }

  /// It has no gaps if it is on the host.
  [[nodiscard]] matrix_ref<const int> column() const {
    return copy_.empty() ? borrowed_ : packed_ref(copy_.data(), std::ssize(copy_), 1);
  }

  [[nodiscard]] std::span<const int> on_host() const {
    require(!borrowed_.on_device, "these labels are read on the host, and cannot be in device memory");
    return {column().data, static_cast<std::size_t>(column().rows)};
  }

 private:
  void borrow(const matrix_ref<const int>& labels) {
    if (labels.empty()) return;
    const matrix_ref<const int> entries = labels.cols == 1 ? labels : labels.transposed();
    if (entries.on_device || entries.row_stride == 1) {
      borrowed_ = entries;
    } else {
      for (index_t row = 0; row < entries.rows; ++row) copy_.push_back(entries(row, 0));
    }
  }

  matrix_ref<const int> borrowed_;
  std::vector<int> copy_;
};

}  // namespace paraxis::detail
