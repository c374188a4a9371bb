#pragma once

#include <functional>
#include <paraxis/io/read.hpp>
#include <string>
#include <vector>

#include "selection.hpp"

// A small table that a flag names beside the input, with values for the input's variables.
namespace cli {

/// What messages on that file start with.
std::string side_prefix(const std::string& flag, const std::string& path);

/// Reads it with those of the input's `reading` options that can hold for both, and calls `use`. Any refusal
/// names the flag and the file.
void read_side_table(const std::string& flag, const std::string& path, paraxis::io::read_options reading,
                     const std::function<void(const paraxis::io::table&)>& use);

/// Its column for each variable: by name if both tables have names, and otherwise by place. `layout` ends the
/// message on a wrong count.
std::vector<index_t> columns_for_variables(const paraxis::io::table& file, const selection& part,
                                           const char* layout);

/// The same for a file with a row for each variable.
std::vector<index_t> rows_for_variables(const paraxis::io::table& file, const selection& part,
                                        const char* layout);

}  // namespace cli
