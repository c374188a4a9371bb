#pragma once

#include "text.hpp"

namespace paraxis::detail {

/// `threads` is 0 for one on every core.
bool all_distinct(const string_list& strings, int threads);

}  // namespace paraxis::detail
