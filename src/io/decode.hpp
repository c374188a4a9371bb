#pragma once

#include <string>

#include "bytes.hpp"

namespace paraxis::detail {

/// The bytes as valid UTF-8, without a byte-order mark.
shared_bytes decode(shared_bytes bytes, const std::string& encoding, int threads);

}  // namespace paraxis::detail
