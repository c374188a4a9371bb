#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "records.hpp"

namespace paraxis::detail {

enum class arff_type { numeric, nominal, text };

struct arff_attribute {
  std::string name;
  arff_type type = arff_type::numeric;
  std::set<std::string, std::less<>> values{};  ///< Those that a nominal one may take.
  std::string first_value{};                    ///< What a sparse row means by leaving a nominal one out.
  bool names_rows = false;
};

/// Whether the text has ARFF's declarations at or near its top.
bool is_arff(line_cursor start);

/// Moves past the `@data` line. There is at least one attribute.
std::vector<arff_attribute> read_arff_header(line_cursor& cursor);

}  // namespace paraxis::detail
