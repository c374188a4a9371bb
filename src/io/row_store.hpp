#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "body.hpp"

namespace paraxis::detail {

/// Consecutive rows, with each column stored as the kind that it is taken for. The numbers go to `values`,
/// which has room for them.
struct row_store {
  double* values = nullptr;
  const double* limit = nullptr;  ///< Only a file that is rewritten after its lines were counted reaches it.
  index_t slots = 0;              ///< The numbers in a row.
  std::vector<table_column> columns{};
  line_numbers lines{};
  line_numbers numbers{};
  std::vector<bad_cell> bad_cells{};
  row_census census{};

  void read(const body_source& source, line_cursor start);

  /// Moves the later rows' numbers up to these.
  void append(const row_store& later);

 private:
  void store(std::string_view cell, std::size_t column, number_format format);
  void require_room(index_t rows) const;
  [[nodiscard]] double* next_row() const { return values + lines.size() * slots; }
};

}  // namespace paraxis::detail
