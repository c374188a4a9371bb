#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <concepts>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include "paraxis/core/eigen.hpp"

namespace paraxis::detail {

/// An argument that holds an integer for each row. Only an Eigen expression with gaps, or with no memory of
/// its own, is copied.
class label_list {
 public:
  label_list() = default;
  label_list(const std::vector<int>& labels) : borrowed_(labels) {}

  template <eigen_dense X>
  label_list(const X& labels) {
    static_assert(std::same_as<typename X::Scalar, int>, "paraxis: labels are of type int; use .cast<int>()");
    require(std::min(labels.rows(), labels.cols()) <= 1, "labels must be a vector, not ", labels.rows(),
            " x ", labels.cols());
    if constexpr (eigen_stored<X>) {
      if ((labels.cols() == 1 ? labels.rowStride() : labels.colStride()) == 1) {
        borrowed_ = {labels.data(), static_cast<std::size_t>(labels.size())};
        return;
      }
    }
    copy_.resize(labels.size());
    Eigen::Map<Eigen::MatrixXi>(copy_.data(), labels.rows(), labels.cols()) = labels;
  }

  [[nodiscard]] std::span<const int> values() const { return copy_.empty() ? borrowed_ : copy_; }

 private:
  std::span<const int> borrowed_;
  std::vector<int> copy_;
};

/// Rows in groups that are numbered from 0, none of them empty.
struct grouping {
  std::vector<int> of_row;
  std::vector<index_t> sizes;

  [[nodiscard]] index_t count() const { return std::ssize(sizes); }
};

/// Numbers the distinct labels in ascending order.
inline grouping group_rows(std::span<const int> labels) {
  if (labels.empty()) return {};
  grouping groups{std::vector<int>(labels.size()), {}};
  const auto [least, most] = std::ranges::minmax(labels);
  const index_t range = index_t{most} - least + 1;
  if (range <= std::ssize(labels)) {
    std::vector<int> numbers(range + 1);
    for (const int label : labels) numbers[index_t{label} - least + 1] = 1;
    std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
    std::ranges::transform(labels, groups.of_row.begin(),
                           [&, first = index_t{least}](int label) { return numbers[label - first]; });
    groups.sizes.resize(numbers.back());
  } else {
    std::vector<int> distinct(labels.begin(), labels.end());
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    std::ranges::transform(labels, groups.of_row.begin(), [&](int label) {
      return static_cast<int>(std::ranges::lower_bound(distinct, label) - distinct.begin());
    });
    groups.sizes.resize(distinct.size());
  }
  for (const int group : groups.of_row) ++groups.sizes[group];
  return groups;
}

}  // namespace paraxis::detail
