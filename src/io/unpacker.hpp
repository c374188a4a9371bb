#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "bytes.hpp"
#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// Whether a file that starts so is gzip, zstd, xz or bzip2. Ten bytes tell.
bool is_compressed(std::string_view top);

/// Gives the contents of a compressed file, in order.
class unpacker {
 public:
  /// Fills its argument unless the input ends first, and returns how many bytes it read.
  using source = std::function<index_t(std::span<char>)>;

  unpacker(std::string_view top, source packed);
  ~unpacker();

  /// As a `source` does. Refuses a file that is damaged or cut short.
  index_t read(std::span<char> room);

 private:
  struct chain;
  std::unique_ptr<chain> chain_;
};

/// All the contents. Refuses early what would not fit in memory.
shared_bytes unpack(std::string_view packed);

}  // namespace paraxis::detail
