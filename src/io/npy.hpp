#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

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
  std::vector<index_t> shape{};  ///< As the header gives it.

  [[nodiscard]] double bytes() const { return bytes_of<char>(rows, cols) * static_cast<double>(item_size); }
};

/// `bytes` start with `npy_magic`. The array's `data` is whatever follows the header. Its `item_size`, `rows`
/// and `cols` are left unset.
npy_array parse_any_npy_header(std::string_view bytes);

/// The same for a table, with those set.
npy_array parse_npy_header(std::string_view bytes);

/// How many numbers an array of any shape has. Refuses data of another length.
index_t npy_elements(const npy_array& array);

/// A run of those, which must be real, in the order that they are stored.
std::vector<double> npy_doubles(const npy_array& array, index_t first, index_t count);

[[noreturn]] void refuse_npy_size(const npy_array& array, index_t bytes);

/// Uses the data in place where it can, which `owner` keeps alive.
table_data load_npy(const npy_array& array, const std::shared_ptr<const void>& owner);

/// `file` starts with `npy_magic`.
table_data read_npy(const shared_bytes& file);

}  // namespace paraxis::detail
