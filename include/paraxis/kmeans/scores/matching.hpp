#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// The positive entries of a table of counts, row by row.
struct sparse_counts {
  struct entry {
    index_t col;
    index_t count;
  };

  index_t cols = 0;
  std::vector<index_t> starts{0};
  std::vector<entry> entries{};

  [[nodiscard]] index_t rows() const { return std::ssize(starts) - 1; }
  [[nodiscard]] std::span<const entry> row(index_t i) const {
    return {entries.data() + starts[i], entries.data() + starts[i + 1]};
  }
};

/// The Hungarian method by shortest augmenting paths, which looks only at the entries that a path can reach.
///
/// Each row and column has a price (its dual variable). No entry exceeds its two prices' sum, a matched one
/// equals it, and whatever is unmatched has a price of 0. So the prices' total is both a bound and the
/// matching's total.
class heaviest_matching {
 public:
  explicit heaviest_matching(const sparse_counts& table)
      : table_(table), rows_(table.rows()), cols_(table.cols) {
    for (index_t row = 0; row < table.rows(); ++row) add(row);
  }

  /// The largest sum of entries of which no two share a row or a column.
  [[nodiscard]] index_t total() const {
    index_t sum = 0;
    for (const row_state& row : rows_) sum += row.price;
    for (const col_state& col : cols_) sum += col.price;
    return sum;
  }

 private:
  static constexpr index_t none = -1;
  static constexpr index_t unreached = std::numeric_limits<index_t>::max();

  struct row_state {
    index_t price = 0;
    index_t col = none;
  };

  struct col_state {
    index_t price = 0;
    index_t row = none;
    index_t distance = unreached;
    index_t reached_from = none;
  };

  /// A path ends where `row` takes a free column, or goes without one.
  struct path_end {
    index_t distance = unreached;
    index_t row = none;
    index_t col = none;
  };

  void add(index_t start) {
    index_t& price = rows_[start].price;
    for (const auto& [col, count] : table_.row(start)) price = std::max(price, count - cols_[col].price);
    const path_end end = shortest_path(start);

    price -= end.distance;
    for (const index_t reached : reached_) {
      col_state& col = cols_[reached];
      const index_t change = std::max<index_t>(end.distance - col.distance, 0);
      col.price += change;
      rows_[col.row].price -= change;
      col.distance = unreached;
    }

    for (index_t row = end.row, col = end.col;; row = cols_[col].reached_from) {
      if (col != none) cols_[col].row = row;
      std::swap(col, rows_[row].col);
      if (row == start) break;
    }
  }

  /// Dijkstra's search over the reduced costs: an entry's two prices less its count.
  path_end shortest_path(index_t start) {
    reached_.clear();
    queue_.clear();
    path_end end;
    scan(start, 0, end);
    while (!queue_.empty()) {
      std::ranges::pop_heap(queue_, std::greater{});
      const auto [distance, order, col] = queue_.back();
      queue_.pop_back();
      if (distance >= end.distance) break;
      if (distance == cols_[col].distance) scan(cols_[col].row, distance, end);
    }
    return end;
  }

  void scan(index_t row, index_t row_distance, path_end& end) {
    const index_t without = row_distance + rows_[row].price;
    if (without < end.distance) end = {without, row, none};
    for (const auto& [next, count] : table_.row(row)) {
      col_state& col = cols_[next];
      const index_t distance = without + col.price - count;
      if (distance >= std::min(end.distance, col.distance)) continue;
      if (col.row == none) {
        end = {distance, row, next};
        continue;
      }
      if (col.distance == unreached) reached_.push_back(next);
      col.distance = distance;
      col.reached_from = row;
      // Small counts often tie. Breaking ties first in, first out makes the search breadth-first, which ends
      // soonest.
      queue_.emplace_back(distance, std::ssize(reached_), next);
      std::ranges::push_heap(queue_, std::greater{});
    }
  }

  const sparse_counts& table_;
  std::vector<row_state> rows_;
  std::vector<col_state> cols_;
  std::vector<index_t> reached_;
  std::vector<std::tuple<index_t, index_t, index_t>> queue_;
};

}  // namespace paraxis::detail
