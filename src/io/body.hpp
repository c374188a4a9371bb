#pragma once

#include <string>
#include <vector>

#include "bytes.hpp"
#include "layout.hpp"
#include "table_data.hpp"

namespace paraxis::detail {

/// A delimited file, and how to read it.
struct body_source {
  const shared_bytes& file;
  const layout& table;
  char separator;
  number_format format;
  int threads;
};

/// Reads every row, and decides which columns are numeric.
table_data read_body(const body_source& source, std::vector<std::string> notes);

}  // namespace paraxis::detail
