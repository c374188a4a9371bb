#pragma once

#include <string_view>

#include "paraxis/io/read.hpp"
#include "table_data.hpp"

namespace paraxis::detail {

/// `text` is UTF-8.
table_data read_delimited(std::string_view text, const io::read_options& options);

}  // namespace paraxis::detail
