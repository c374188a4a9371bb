#pragma once

#include <cstddef>

namespace paraxis::bench::svd_family {

/// out = left' right, or left right'. All three are packed by columns in the host's memory.
struct product {
  enum class side { left, right };

  side transposed;
  std::ptrdiff_t rows;
  std::ptrdiff_t cols;
  std::ptrdiff_t inner;
  const double* left;
  const double* right;
  double* out;
};

using multiplier = void (*)(const product&);

}  // namespace paraxis::bench::svd_family
