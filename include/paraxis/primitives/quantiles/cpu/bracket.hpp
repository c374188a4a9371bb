#pragma once

#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis::detail::cpu {

/// A column's count below two bounds, and its values between them. Ties with a bound are only counted, so
/// that a column of few distinct values takes no memory.
struct bracket {
  double low = 0;
  double high = 0;
  index_t below = 0;
  index_t at_low = 0;
  index_t at_high = 0;
  std::vector<double> between{};

  void take(double inside) {
    if (inside == low) {
      ++at_low;
    } else if (inside == high) {
      ++at_high;
    } else {
      between.push_back(inside);
    }
  }

  void merge(const bracket& other) {
    below += other.below;
    at_low += other.at_low;
    at_high += other.at_high;
    between.insert(between.end(), other.between.begin(), other.between.end());
  }
};

}  // namespace paraxis::detail::cpu
