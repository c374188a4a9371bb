#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace paraxis::bench {

/// What "all cores" means for both sides: OpenMP's default.
int all_threads();

std::string cpu_name();

/// Nothing where there is no GPU, or the build has no CUDA.
std::optional<std::string> gpu_name();

/// The BLAS behind our LAPACKE, and the kernel that it chose.
std::string our_blas();

/// How long all threads take merely to fetch this memory.
double read_seconds(std::span<const char> bytes);

/// How far `work` raises the peak of resident memory. Too high, never too low, if Linux will not reset the
/// peak.
double extra_peak_bytes(const std::function<void()>& work);

/// The same, with the heap made to give back its free memory before and during `work`. Nothing if Linux will
/// not reset the peak.
std::optional<double> fresh_peak_bytes(const std::function<void()>& work);

}  // namespace paraxis::bench
