#pragma once

#include <map>
#include <span>
#include <string>

namespace paraxis::bench {

/// Bytes or flops a second, by the names that scoreboard/limits.py knows.
using rates = std::map<std::string, double>;

/// "memory", "f64" and "f32".
rates cpu_limits(int threads);

/// Also "f16" and "upload". Only in a build with CUDA.
rates gpu_limits();

/// How long so many threads take merely to fetch this memory.
double read_seconds(std::span<const char> bytes, int threads);

}  // namespace paraxis::bench
