#pragma once

#include <span>

#include "records.hpp"

namespace paraxis::detail {

/// Whether the numbers that the first row has in `columns` run like labels (years, wavelengths, 0 1 2 ...),
/// while those of the other rows do not.
bool looks_like_numeric_header(std::span<const record> rows, std::span<const std::size_t> columns);

/// The same below merged names, where less is enough: years, labels that recur, or the only whole numbers.
bool looks_like_second_header(std::span<const record> rows, std::span<const std::size_t> columns);

}  // namespace paraxis::detail
