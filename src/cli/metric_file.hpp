#pragma once

#include <paraxis/io/read.hpp>
#include <paraxis/pca.hpp>
#include <string>

#include "selection.hpp"

namespace cli {

/// The matrix of `--metric`, in the order of the table's variables.
paraxis::metric_matrix read_metric(const std::string& path, const selection& part,
                                   paraxis::io::read_options reading);

}  // namespace cli
