#pragma once

#include <string>
#include <string_view>

namespace paraxis::test {

/// `format` is gzip, zstd, xz or bzip2.
std::string compressed(std::string_view format, const std::string& bytes);

}  // namespace paraxis::test
