#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <memory>
#include <ostream>
#include <vector>

#include "paraxis/data/sparse_view.hpp"
#include "support/matrices.hpp"

// Sparse tables for tests. They are made dense, so that every dense reference serves.
namespace paraxis::test {

/// Small counts in about this share of the entries, and zeros in the rest. Some rows and some columns are
/// much fuller than others, rows fall into a few topics, and one of each is empty.
matrix skewed_counts(shape size, double fill, std::uint64_t seed = 1);

struct sparse_layout {
  storage_order order = row_major;
  bool is_wide = false;  ///< 64-bit indices and offsets.
  /// Falling indices, some entries stored as two halves, and rubbish before the first line and after the
  /// last.
  bool is_untidy = false;
};

std::ostream& operator<<(std::ostream& out, const sparse_layout& how);

inline constexpr std::array<sparse_layout, 5> every_sparse_layout{{{row_major, false, false},
                                                                   {column_major, false, false},
                                                                   {row_major, true, false},
                                                                   {row_major, false, true},
                                                                   {column_major, true, true}}};

/// The three arrays, for a test to spoil before it places them.
struct sparse_arrays {
  /// Stores what is not 0.
  explicit sparse_arrays(const matrix& x, sparse_layout layout = {});

  shape size;
  sparse_layout how;
  std::vector<double> values;
  std::vector<std::int64_t> indices;
  std::vector<std::int64_t> offsets;
};

/// A view that owns a copy of the arrays.
template <class T, class Space>
sparse_view<T, Space> place_sparse(const sparse_arrays& arrays);

}  // namespace paraxis::test
