#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace paraxis::detail {

class byte_input;

struct shared_bytes {
  std::string_view view;
  std::shared_ptr<const void> owner;
  bool is_mapped = false;

  /// Lets the system take back the memory of this part of a mapped file. It stays readable.
  void release(std::string_view part) const;
};

enum class paging { on_demand, at_once };

inline shared_bytes share(std::string bytes) {
  auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {*owner, owner};
}

std::ifstream open_file(const std::filesystem::path& path);

/// Empty where the file cannot be mapped. Touching it is fatal if the file has been cut short meanwhile.
shared_bytes map_bytes(const byte_input& file, paging how);

/// A copy of all its bytes, which a change to the file cannot touch.
shared_bytes load_bytes(byte_input& file, int threads = 0, bool may_be_text = true);
shared_bytes load_bytes(const std::filesystem::path& path);
/// Refuses early what `may_be_text` and has an endless line.
shared_bytes load_bytes(std::istream& input, bool may_be_text = true);

}  // namespace paraxis::detail
