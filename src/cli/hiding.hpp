#pragma once

#include <paraxis/plot.hpp>
#include <vector>

#include "pictures.hpp"
#include "selection.hpp"

// Turns the flags that shape a picture into the library's options.
namespace cli {

/// Positions among `columns`, which are the table's.
std::vector<paraxis::index_or_name> hidden_variables(const selection& part, const picture_settings& settings,
                                                     const std::vector<index_t>& columns);

paraxis::plot::plane_options plane_options_of(const selection& part, const picture_settings& settings);

}  // namespace cli
