#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "paraxis/data/map_parts.hpp"
#include "paraxis/kmeans/stored_rows.hpp"
#include "paraxis/primitives/sparse/used_columns.hpp"

namespace paraxis::detail {

/// A sparse table, with the face of `table_parts`. It is in one piece if it is resident.
template <class T, class K>
class sparse_table_parts {
 public:
  struct part {
    stored_rows<T> values;
    weights_ref weights;
    index_t number;
    index_t first_row;
    const progress_callback* progress;
  };

  /// Collective. Throws `invalid_input` for a bad offset, index or weight.
  sparse_table_parts(const context<K>& where, const table_ref& table)
      : context_(where), table_(where, table), weights_(table.weights), starts_(table_.parts().starts()) {
    if (is_in_one_piece() && own_rows() > 0) starts_ = {0, own_rows()};
  }

  [[nodiscard]] const context<K>& where() const { return context_; }
  [[nodiscard]] index_t cols() const { return table_.cols(); }
  [[nodiscard]] index_t own_rows() const { return table_.own_rows(); }
  [[nodiscard]] index_t all_rows() const { return table_.all_rows(); }
  [[nodiscard]] index_t rows_before() const { return table_.rows_before(); }
  [[nodiscard]] index_t own_entries() const { return whole().stored(); }
  [[nodiscard]] bool is_in_one_piece() const { return whole().on_device == K::on_device; }
  [[nodiscard]] bool has_weights() const { return !std::holds_alternative<std::monostate>(weights_); }

  [[nodiscard]] index_t part_rows() const {
    index_t most = 0;
    for (index_t number = 0; number < count(); ++number) most = std::max(most, rows_in(number));
    return most;
  }

  /// Collective, as `sparse_table::moments`.
  column_summary moments(const progress_callback& progress) { return table_.moments(progress); }

  /// Collective, as `used_columns::of`.
  std::optional<used_columns<T, K>> narrowed() { return used_columns<T, K>::of(context_, table_); }

  /// Visits each part, or only those that are `wanted`. An `invalid_entry` is rethrown with its global row.
  void for_each(const progress_callback& progress, std::string_view name,
                const std::function<void(const part&)>& visit,
                const std::vector<bool>* wanted = nullptr) const {
    const progress_callback none;
    const stage pass(is_in_one_piece() ? none : progress, name);
    for (index_t number = 0; number < count(); ++number) {
      pass.report(number, count());
      if (wanted != nullptr && (number >= std::ssize(*wanted) || !(*wanted)[number])) continue;
      const index_t first = starts_[number];
      const sparse_ref<T> rows = middle_lines(context_.k, whole(), first, rows_in(number));
      const weights_ref weights = weighted_rows<T>{{}, weights_}.middle_rows(first, rows.rows).weights;
      try {
        visit({stored_rows<T>(rows), weights, number, first, is_in_one_piece() ? &progress : &none});
      } catch (const invalid_entry&) {
        fault::current().below(rows_before() + first).raise();
      }
    }
    pass.report(1.0);
  }

 private:
  [[nodiscard]] const sparse_ref<T>& whole() const { return table_.parts().whole(); }
  [[nodiscard]] index_t count() const { return std::ssize(starts_) - 1; }
  [[nodiscard]] index_t rows_in(index_t number) const { return starts_[number + 1] - starts_[number]; }

  context<K> context_;
  sparse_table<T, K> table_;
  weights_ref weights_;
  std::vector<index_t> starts_;
};

/// A matrix in one piece, dense or sparse, which it keeps in order.
template <class T>
class whole_rows {
 public:
  template <class K>
  whole_rows(const K& k, const table_ref& table) {
    if (const sparse_ref<T>* x = table.sparse<T>()) {
      require_placed(k, *x);
      sparse_.emplace(k, *x);
    } else {
      dense_ = table.widening<T>();
    }
  }

  [[nodiscard]] stored_rows<T> ref() const {
    return sparse_ ? stored_rows<T>(sparse_->ref()) : stored_rows<T>(dense_);
  }

 private:
  widening_ref<T> dense_{};
  std::optional<sparse_rows<T>> sparse_;
};

/// `map_parts` for a table that may be sparse, and a `map` of `stored_rows`.
template <class T, class U, class K, class Map>
void map_stored_rows(const context<K>& where, const table_ref& table, const row_output<U>& out, index_t width,
                     const row_needs& needs, const progress_callback& progress, std::string_view name,
                     Map map) {
  const sparse_ref<T>* x = table.sparse<T>();
  if (x == nullptr) return map_parts<T>(where, table, out, width, needs, progress, name, map);
  const sparse_table_parts<T, K> parts(where, table);
  const auto& results = std::get<matrix_ref<U>>(out);
  if (x->rows == 0 && where.ranks.is_alone()) return map(stored_rows<T>(*x), results, stage());
  if (!parts.is_in_one_piece()) require_shape(results, x->rows, width, "the output");
  parts.for_each(progress, name, [&](const auto& part) {
    map(part.values,
        parts.is_in_one_piece() ? results : results.middle_rows(part.first_row, part.values.rows),
        stage(*part.progress, name));
  });
}

}  // namespace paraxis::detail
