#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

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
