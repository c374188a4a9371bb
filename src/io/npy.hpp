#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "bytes.hpp"
#include "paraxis/core/memory.hpp"
#include "table_data.hpp"

namespace paraxis::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct npy_array {
  std::string type;  ///< Kind and size, such as "f4".
  index_t item_size = 0;
  bool swapped = false;  ///< The bytes are not in this machine's order.
  storage_order order = row_major;
  index_t rows = 0;
  index_t cols = 1;
  std::string_view data;

  [[nodiscard]] double bytes() const { return bytes_of<char>(rows, cols) * static_cast<double>(item_size); }
};

/// `bytes` start with `npy_magic`. The array's `data` is whatever follows the header.
npy_array parse_npy_header(std::string_view bytes);

[[noreturn]] void refuse_npy_size(const npy_array& array, index_t bytes);

/// Uses the data in place where it can, which `owner` keeps alive.
table_data load_npy(const npy_array& array, const std::shared_ptr<const void>& owner);

/// `file` starts with `npy_magic`.
table_data read_npy(const shared_bytes& file);

}  // namespace paraxis::detail
