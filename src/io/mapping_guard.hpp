#pragma once

#include <string_view>

namespace paraxis::detail {

struct guarded_range;

/// A mapped file that is cut short would end the process with SIGBUS. While this lives, the pages that have
/// gone read as zeros instead, so that the reader can go on to an error.
class mapping_guard {
 public:
  explicit mapping_guard(std::string_view mapping);
  ~mapping_guard();
  mapping_guard(const mapping_guard&) = delete;
  mapping_guard& operator=(const mapping_guard&) = delete;

  [[nodiscard]] bool has_lost_pages() const;

 private:
  guarded_range* range_;
};

}  // namespace paraxis::detail
