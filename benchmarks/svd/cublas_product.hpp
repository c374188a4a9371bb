#pragma once

#include "svd/product.hpp"

namespace paraxis::bench::svd_family {

/// Only in a build with CUDA.
void multiply_by_cublas(const product& job);

}  // namespace paraxis::bench::svd_family
