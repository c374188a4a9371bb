#pragma once

#include <optional>
#include <paraxis/io/table.hpp>
#include <vector>

#include "table_flags.hpp"

// Which of a table's columns a saved model takes.
namespace cli {

/// By their names, or else where the fit found them. Nothing if the numeric columns must go by position.
std::optional<std::vector<index_t>> find_model_columns(const paraxis::io::table& table,
                                                       const table_settings& settings,
                                                       const model_inputs& model);

/// Refuses another number of `columns` than the model takes, and notes what going by position assumes.
void accept_by_position(const paraxis::io::table& table, index_t columns, const model_inputs& model);

}  // namespace cli
