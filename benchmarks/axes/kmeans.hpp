#pragma once

#include "axes/tables.hpp"
#include "outcome.hpp"

namespace paraxis::bench::axes_family {

/// A default fit, and on a CPU scikit-learn's. Throws if our labels or inertia are not those of our
/// centroids.
outcome measure_kmeans(shared_tables& tables, const table_shape& shape, index_t clusters, place where,
                       const schedule& plan);

}  // namespace paraxis::bench::axes_family
