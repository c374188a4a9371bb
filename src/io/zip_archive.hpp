#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bytes.hpp"

struct zip;

namespace paraxis::detail {

/// The name of the first member of a zip archive that starts so, or nothing for any other file.
std::string_view first_zip_member(std::string_view top);

/// A zip archive in memory, for one thread. It refuses one that is damaged or cut short.
class zip_archive {
 public:
  explicit zip_archive(std::string_view bytes);

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] shared_bytes unpack(const std::string& name) const;

 private:
  std::size_t size_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

}  // namespace paraxis::detail
