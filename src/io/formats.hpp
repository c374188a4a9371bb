#pragma once

#include <string_view>

#include "paraxis/io/read.hpp"

namespace paraxis::detail {

/// `name` says in a message where it was given.
void check_separator(char separator, std::string_view name);

void check_options(const io::read_options& options);

/// Tells a NumPy array from text by a file's first bytes, and refuses other formats by name.
bool is_array(std::string_view top, const io::read_options& options);

}  // namespace paraxis::detail
