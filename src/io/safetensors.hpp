#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "bytes.hpp"
#include "paraxis/io/saved/record.hpp"

// The container: eight bytes that give a header's length, the header in JSON, and the tensors end to end.
namespace paraxis::detail {

using byte_sink = std::function<void(std::string_view)>;

struct safetensors {
  std::map<std::string, std::string> metadata;
  std::map<std::string, saved_tensor> tensors;
};

/// Checks every size, and reads none of the tensors. A refusal goes on from the file's name, as in "is cut
/// short".
safetensors parse_safetensors(const shared_bytes& file);

/// The header alone, so its tensors have no bytes. `top(count)` gives up to that many of the file's first
/// bytes.
safetensors read_safetensors_header(const std::function<std::string(std::size_t)>& top);

/// Any refusal comes before the first byte.
void write_safetensors(const safetensors& contents, const byte_sink& write);

}  // namespace paraxis::detail
