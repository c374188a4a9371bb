#pragma once

#include "outcome.hpp"
#include "vectors/python_side.hpp"
#include "vectors/rows.hpp"

namespace paraxis::bench::vectors_family {

/// One call for the nearest centroids of a few rows, on both sides. Throws where our answer is wrong.
outcome measure_nearest(const row& job, const table& data, const python_side& python);

}  // namespace paraxis::bench::vectors_family
