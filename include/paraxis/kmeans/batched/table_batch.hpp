#pragma once

#include <variant>

#include "paraxis/data/table_ref.hpp"

namespace paraxis::detail {

/// A user's batch of dense tables, as it enters the library.
struct table_batch {
  table_ref first;
  index_t rows = 0;
  index_t cols = 0;
  index_t count = 0;
  index_t spacing = 0;

  table_ref operator[](index_t index) const {
    table_ref table = first;
    std::visit(
        [&](auto& values) {
          if constexpr (requires { values.data; }) values.data += index * spacing;
        },
        table.values);
    return table;
  }

  [[nodiscard]] table_batch middle(index_t index, index_t tables) const {
    return {(*this)[index], rows, cols, tables, spacing};
  }
};

}  // namespace paraxis::detail
