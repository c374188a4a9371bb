#pragma once

#include <string_view>

#include "paraxis/io/read.hpp"

namespace paraxis::detail {

/// `name` is what a refusal calls the separator.
void check_separator(char separator, const io::message& name);

void check_options(const io::read_options& options);

/// For a binary file, whose usual name has that `ending`.
void refuse_text_options(const io::read_options& options, std::string_view ending);

/// Tells a NumPy array or a file of vectors from text, by its first bytes and the options, and refuses other
/// formats by name.
bool is_array(std::string_view top, const io::read_options& options);

}  // namespace paraxis::detail
