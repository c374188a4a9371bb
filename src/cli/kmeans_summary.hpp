#pragma once

#include <string>

#include "kmeans_fit.hpp"

namespace cli {

/// A screenful for a person, however large the table. A range of k adds a line for each.
std::string summarize_kmeans(const dataset& data, const kmeans_settings& settings,
                             const kmeans_result& result);

/// Its sentences alone, one a line.
std::string kmeans_outcome(const dataset& data, const kmeans_settings& settings, const kmeans_result& result);

}  // namespace cli
