// Opens saved models. The rest of their code needs none of the readers' libraries.

#include <system_error>

#include "byte_input.hpp"
#include "model_metadata.hpp"
#include "paraxis/io/model_file.hpp"
#include "text.hpp"

namespace paraxis::io {

model_file::model_file(const std::filesystem::path& path) : name_(detail::concat(path)) {
  std::error_code fault;
  const bool is_regular = std::filesystem::is_regular_file(path, fault);
  if (!is_regular)
    detail::refuse("cannot open ", path, ": ", fault ? fault.message() : "it is not a regular file");
  parse(detail::load_bytes(path));
}

bool is_model_file(const std::filesystem::path& path) try {
  detail::byte_input file(path);
  if (!file.size()) return false;
  const auto top = [&](std::size_t count) {
    std::string bytes(count, '\0');
    bytes.resize(file.read(0, bytes));
    return bytes;
  };
  return detail::names_our_format(detail::read_safetensors_header(top));
} catch (const invalid_input&) {
  return false;
}

}  // namespace paraxis::io
