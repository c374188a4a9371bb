#pragma once

#include <string>

#include "pca_fit.hpp"

namespace cli {

/// A dozen lines for a person, however large the table.
std::string summarize_pca(const dataset& data, const pca_result& result, bool standardized);

}  // namespace cli
