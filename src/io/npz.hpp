#pragma once

#include <string_view>

#include "table_data.hpp"
#include "zip_archive.hpp"

namespace paraxis::detail {

inline bool is_npz(std::string_view top) {
  return first_zip_member(top).ends_with(".npy");
}

/// Takes what SciPy's `save_npz` writes, and refuses NumPy's other archives.
table_data read_npz(std::string_view file, int threads);

}  // namespace paraxis::detail
