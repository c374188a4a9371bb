#pragma once

#include <algorithm>
#include <optional>
#include <paraxis/data/view.hpp>
#include <vector>

#include "scalar.hpp"

namespace paraxis::bench::svd_family {

struct problem_spec {
  index_t rows = 0;
  index_t cols = 0;
  index_t count = 1;  ///< More makes a batch.
  scalar type = scalar::f64;
  bool is_symmetric = false;
  /// Singular values then fall geometrically from 1. For squares whose side is a power of two.
  std::optional<double> condition{};

  [[nodiscard]] index_t rank() const { return std::min(rows, cols); }
  [[nodiscard]] index_t entries() const { return rows * cols * count; }
};

/// Seeded random matrices, one after the other and each by columns. The entries are exact in `spec.type`.
struct problem {
  problem_spec spec;
  std::vector<double> entries;

  template <class T>
  [[nodiscard]] std::vector<T> entries_as(storage_order order = column_major) const {
    if (order == column_major) return {entries.begin(), entries.end()};
    std::vector<T> by_rows;
    by_rows.reserve(entries.size());
    for (index_t first = 0; first < spec.entries(); first += spec.rows * spec.cols) {
      for (index_t row = 0; row < spec.rows; ++row) {
        for (index_t col = 0; col < spec.cols; ++col)
          by_rows.push_back(entries[first + col * spec.rows + row]);
      }
    }
    return by_rows;
  }

  /// The first `count` matrices.
  [[nodiscard]] problem leading(index_t count) const;
};

problem make_problem(const problem_spec& spec);

/// A = U M V' for each matrix, laid out as a problem is, with `rank()` columns in U and in V.
struct factors {
  std::vector<double> u{};
  std::vector<double> diagonal{};       ///< Of M.
  std::vector<double> v{};              ///< Empty for a symmetric problem, where it is U.
  std::vector<double> superdiagonal{};  ///< Of M, if it is one bidiagonal matrix.

  /// Turns each symmetric matrix's ascending eigenpairs into descending ones.
  void reverse(const problem_spec& spec);
};

}  // namespace paraxis::bench::svd_family
