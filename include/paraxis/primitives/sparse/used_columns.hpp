#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "paraxis/primitives/sparse/sparse_table.hpp"

namespace paraxis::detail {

/// A sparse table without its empty columns. It shares the original's values and offsets.
template <class T, class K>
class used_columns {
 public:
  /// Collective. Nothing unless that saves much, as it does for hashed terms. Throws what `moments` does.
  static std::optional<used_columns> of(const context<K>& where, sparse_table<T, K>& table) {
    const sparse_ref<T>& x = table.parts().whole();
    if (where.ranks.sum(x.stored()) > 16 * table.cols() || !where.ranks.all(x.on_device == K::on_device))
      return std::nullopt;
    // A row of no weight may have entries in any column.
    if (table.moments({}).rows < table.all_rows()) return std::nullopt;
    std::vector<index_t> used;
    const std::vector<double> weights = table.stored_weights();
    for (index_t col = 0; col < table.cols(); ++col) {
      if (weights[col] > 0) used.push_back(col);
    }
    if (used.empty() || 2 * std::ssize(used) > table.cols()) return std::nullopt;
    return used_columns(where.k, x, table.cols(), std::move(used));
  }

  [[nodiscard]] const sparse_ref<T>& ref() const { return ref_; }

  /// Spreads a column for each used one over the original's width, with zeros between. Both are on the host.
  void widen(const matrix_ref<const T>& narrow, const matrix_ref<T>& wide) const {
    host_executor().for_entries(wide.rows, wide.cols, fill_diagonal<T>{wide, 0, 0});
    for_each_stored(narrow, [&](index_t row, index_t col) { wide(row, used_[col]) = narrow(row, col); });
  }

 private:
  used_columns(const K& k, const sparse_ref<T>& x, index_t cols, std::vector<index_t> used)
      : used_(std::move(used)),
        indices_(k.template allocate<int>(as_words(x.indices, x.entries, false).rows, 1)),
        ref_(x) {
    std::vector<index_t> places(cols);
    for (index_t i = 0; i < std::ssize(used_); ++i) places[used_[i]] = i;
    const buffer<index_t> resident_places = upload(k, places);
    const index_output renumbered{indices_.data(), x.indices.is_wide};
    k.for_entries(x.stored(), 1, renumber_indices{x.indices, x.skipped, resident_places.data(), renumbered});
    ref_.indices = renumbered.read_only();
    ref_.cols = std::ssize(used_);
  }

  std::vector<index_t> used_;
  buffer<int> indices_;
  sparse_ref<T> ref_;
};

}  // namespace paraxis::detail
