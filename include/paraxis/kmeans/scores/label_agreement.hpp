#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "paraxis/core/error.hpp"
#include "paraxis/kmeans/scores/agreement.hpp"
#include "paraxis/kmeans/scores/grouping.hpp"
#include "paraxis/kmeans/scores/matching.hpp"

// How well two labellings of the same rows agree.
namespace paraxis::detail {

/// How many rows have each pair of labels.
struct contingency {
  index_t total = 0;
  std::vector<index_t> row_totals;
  std::vector<index_t> col_totals;
  sparse_counts cells;
};

inline contingency cross_tabulate(const matrix_ref<const index_t>& counts) {
  if (counts.rows > counts.cols) return cross_tabulate(counts.transposed());
  contingency table{0, std::vector<index_t>(counts.rows), std::vector<index_t>(counts.cols), {counts.cols}};
  for (index_t row = 0; row < counts.rows; ++row) {
    for (index_t col = 0; col < counts.cols; ++col) {
      const index_t count = counts(row, col);
      require(count >= 0, "a count of rows cannot be negative");
      if (count > 0) table.cells.entries.push_back({col, count});
      table.row_totals[row] += count;
      table.col_totals[col] += count;
      table.total += count;
    }
    table.cells.starts.push_back(std::ssize(table.cells.entries));
  }
  require(table.total > 0, "there are no labels to compare");
  return table;
}

/// Labels from short ranges are counted straight into a table of all their pairs.
inline std::optional<contingency> cross_tabulate_densely(std::span<const int> classes,
                                                         std::span<const int> labels) {
  const auto range_of = [](std::span<const int> values) {
    int least = values[0];
    int most = values[0];
    for (const int value : values) {  // Without the branches of std::minmax.
      least = std::min(least, value);
      most = std::max(most, value);
    }
    return std::pair(index_t{least}, index_t{most} - least + 1);
  };
  const auto [top, rows] = range_of(classes);
  const auto [left, cols] = range_of(labels);
  if (rows > std::ssize(labels) / cols) return std::nullopt;
  std::vector<index_t> counts(rows * cols);
  for (std::size_t i = 0; i < labels.size(); ++i) ++counts[(classes[i] - top) * cols + (labels[i] - left)];
  return cross_tabulate(packed_ref<const index_t>(counts.data(), rows, cols));
}

/// Takes O(n) memory however many labels there are. The table is never taller than it is wide.
inline contingency cross_tabulate(const label_pairs& pairs) {
  const auto& [classes, labels] = pairs;
  require(classes.size() == labels.size(), "there are ", classes.size(), " classes for ", labels.size(),
          " labels; each row needs one of each");
  require(!labels.empty(), "there are no labels to compare");
  if (std::optional<contingency> table = cross_tabulate_densely(classes, labels)) return std::move(*table);
  grouping down = group_rows(classes);
  grouping across = group_rows(labels);
  if (down.count() > across.count()) std::swap(down, across);

  std::vector<index_t> next(down.count());
  std::exclusive_scan(down.sizes.begin(), down.sizes.end(), next.begin(), index_t{0});
  std::vector<int> sorted(labels.size());
  for (index_t i = 0; i < std::ssize(sorted); ++i) sorted[next[down.of_row[i]]++] = across.of_row[i];

  sparse_counts cells{across.count()};
  std::vector<index_t> counts(across.count());
  for (index_t row = 0; row < down.count(); ++row) {
    for (index_t i = next[row] - down.sizes[row]; i < next[row]; ++i) {
      if (counts[sorted[i]]++ == 0) cells.entries.push_back({sorted[i], 0});
    }
    for (auto& [col, count] : std::span(cells.entries).subspan(cells.starts.back()))
      count = std::exchange(counts[col], 0);
    cells.starts.push_back(std::ssize(cells.entries));
  }
  return {std::ssize(labels), std::move(down.sizes), std::move(across.sizes), std::move(cells)};
}

inline contingency contingency_of(const two_labellings& given) {
  return std::visit([](const auto& form) { return cross_tabulate(form); }, given);
}

PARAXIS_INLINE double accuracy_of(const two_labellings& given) {
  const contingency table = contingency_of(given);
  return static_cast<double>(heaviest_matching(table.cells).total()) / static_cast<double>(table.total);
}

PARAXIS_INLINE double adjusted_rand_of(const two_labellings& given) {
  const contingency table = contingency_of(given);
  // Pairs are counted exactly, up to 4e9 rows. Only their products need floating point.
  const auto pairs = [](index_t count) { return count / 2 * (count - 1 + count % 2); };
  index_t in_rows = 0;
  index_t in_cols = 0;
  index_t in_both = 0;
  for (const index_t count : table.row_totals) in_rows += pairs(count);
  for (const index_t count : table.col_totals) in_cols += pairs(count);
  for (const auto& cell : table.cells.entries) in_both += pairs(cell.count);
  if (in_rows == in_both && in_cols == in_both)
    return 1;  // Identical partitions, where the formula may give 0 / 0.

  const index_t all = pairs(table.total);
  const index_t in_neither = (all - in_rows) - (in_cols - in_both);
  const auto times = [](index_t a, index_t b) { return static_cast<double>(a) * static_cast<double>(b); };
  return 2 * (times(in_both, in_neither) - times(in_rows - in_both, in_cols - in_both)) /
         (times(in_rows, all - in_cols) + times(in_cols, all - in_rows));
}

}  // namespace paraxis::detail
