#pragma once

#include <optional>
#include <string>

namespace paraxis::bench {

/// What "all cores" means for both sides: OpenMP's default.
int all_threads();

std::string cpu_name();

/// Nothing where there is no GPU, or the build has no CUDA.
const std::optional<std::string>& gpu_name();

/// A program's path as it was built, unless the environment's `variable` says where it has moved.
const char* program_path(const char* variable, const char* built);

/// Our version, vector kernels, compiler and CUDA.
std::string our_software();

}  // namespace paraxis::bench
