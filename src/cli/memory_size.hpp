#pragma once

#include <optional>
#include <string>

#include "command.hpp"

namespace cli {

flag memory_flag(std::optional<index_t>& bytes);

/// As that flag would take it: "256M", "1.5G".
std::string size_in_words(index_t bytes);

/// `need` is what wants them, such as a flag, and `size` is in words.
[[noreturn]] void refuse_beyond_memory(const std::string& need, const std::string& size, index_t memory);

}  // namespace cli
