#pragma once

#include <paraxis/eigh.hpp>
#include <string>
#include <vector>

#include "dataset.hpp"

// What eigh and tridiag ask of their matrix. The library compares the two triangles' values.
namespace cli {

/// Refuses `--missing drop` and `--missing mean`.
void refuse_missing_rule(const table_settings& settings, const char* command_name);

/// Refuses a matrix that is not square, has its rows and columns in different orders, or lacks a cell in what
/// is `read`. `if_missing` ends the message on such a cell.
void require_symmetric_layout(const dataset& data, paraxis::triangle read, const char* if_missing);

/// The rows' labels, or else the columns'.
std::vector<std::string> symmetric_labels(const selection& part);

}  // namespace cli
