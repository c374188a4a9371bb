#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "paraxis/core/error.hpp"

namespace paraxis::fuzz {

// Each takes any bytes, and aborts if a reader mishandles them.
void check_table(std::string_view input);
void check_long_table(std::string_view input);
void check_sparse_table(std::string_view input);
void check_vectors(std::string_view input);
void check_image(std::string_view input);
void check_model(std::string_view input);

/// Changes the file in the first `size` bytes so that its container stays sound. Returns its new size.
std::optional<std::size_t> mutate_model(std::span<char> room, std::size_t size, unsigned seed);

/// The one file in memory, with new contents.
std::filesystem::path file_holding(std::string_view bytes);

/// libFuzzer then saves the input.
[[noreturn]] void fail(std::string_view finding);

/// Whether `work` ended without a refusal. Anything else that it throws is a finding.
template <class Work>
bool is_accepted(Work work) {
  try {
    work();
    return true;
  } catch (const invalid_input&) {
    return false;
  }
}

}  // namespace paraxis::fuzz
