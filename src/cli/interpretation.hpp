#pragma once

#include <paraxis/stats.hpp>
#include <string>

#include "json_result.hpp"

// A PCA's interpretation, for a script and for a person.
namespace cli {

json interpretation_keys(const paraxis::pca_interpretation& pca);

/// The first rows of each table, on the first three axes.
std::string summarize_interpretation(const paraxis::pca_interpretation& pca);

}  // namespace cli
