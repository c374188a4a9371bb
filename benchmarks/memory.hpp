#pragma once

#include <functional>
#include <optional>

#include "place.hpp"

namespace paraxis::bench {

/// On a CPU, how far `work` raises the peak of resident memory, or nothing if Linux will not reset the peak.
/// On a GPU, the peak of the pool that paraxis takes all but its results from.
std::optional<double> peak_bytes_of(place where, const std::function<void()>& work);

}  // namespace paraxis::bench
