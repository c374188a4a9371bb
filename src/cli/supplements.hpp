#pragma once

#include <paraxis/stats.hpp>
#include <vector>

#include "selection.hpp"

namespace cli {

/// The names, and whatever `--supplementary`, `--supplementary-rows` and `--categories` pick. Unless `rule`
/// refuses them, missing values are taken as the mean, which for rows is the fit's.
paraxis::interpret_options supplements_of(const selection& part, missing_rule rule,
                                          const std::vector<double>& mean);

}  // namespace cli
