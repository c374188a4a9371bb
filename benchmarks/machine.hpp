#pragma once

#include <optional>
#include <string>

namespace paraxis::bench {

/// What "all cores" means for both sides: OpenMP's default.
int all_threads();

std::string cpu_name();

/// Nothing where there is no GPU, or the build has no CUDA.
const std::optional<std::string>& gpu_name();

/// Our version, vector kernels, compiler and CUDA, and the BLAS behind our LAPACKE with the kernel that it
/// chose.
std::string our_software();

}  // namespace paraxis::bench
