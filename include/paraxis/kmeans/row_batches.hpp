#pragma once

#include <algorithm>
#include <cstdint>

#include "paraxis/kmeans/averaging_tasks.hpp"
#include "paraxis/kmeans/cluster_parts.hpp"
#include "paraxis/kmeans/sparse/batch_tasks.hpp"

namespace paraxis::detail {

/// Gathers this rank's share of each batch, into one buffer in turn.
template <class T, class K>
class row_batches {
 public:
  row_batches(const cluster_parts<T, K>& rows, index_t batches, std::uint64_t stream)
      : rows_(rows), deal_(batch_deal::of(rows.all_rows(), batches, stream)) {
    if (batches == 1) return;
    if (rows.table().is_sparse()) {
      ends_ = rows.k().template allocate<index_t>(2, most_rows());
      if (rows.table().lengths != nullptr) lengths_ = rows.k().template allocate<T>(most_rows(), 1);
    } else {
      values_ = rows.k().template allocate<T>(most_rows(), rows.table().cols());
    }
    if (rows.table().weights != nullptr) weights_ = rows.k().template allocate<double>(most_rows(), 1);
  }

  [[nodiscard]] index_t most_rows() const { return deal_.most_in_a_batch(rows_.part_rows()); }

  /// The rows of `part` that are in a batch. They last until the next call, and may be none.
  [[nodiscard]] cluster_table<T> gather(const cluster_part<T>& part, index_t batch) const {
    if (deal_.batches == 1) return part.table;
    const index_t first_row = rows_.rows_before() + part.first_row;
    const index_t first = deal_.count_before(batch, first_row);
    const index_t count = deal_.count_before(batch, first_row + part.table.rows()) - first;
    if (part.table.is_sparse()) {
      const list_batch<T> list{
          part.table,      first_row,      deal_, batch, first, ends_.data(), ends_.data() + most_rows(),
          weights_.data(), lengths_.data()};
      rows_.k().for_entries(count, 1, list);
      return list.rows(count);
    }
    const matrix_ref<T> values = values_.ref().middle_rows(0, count);
    rows_.k().for_items(ceil_div(values.rows, batch_deal::longest_run),
                        gather_batch<T>{part.table, first_row, deal_, batch, first, values, weights_.data()});
    return part.table.with_rows(values.read_only(), weights_.data());
  }

 private:
  const cluster_parts<T, K>& rows_;
  batch_deal deal_;
  buffer<T> values_;
  buffer<double> weights_;
  buffer<index_t> ends_;  ///< Both ends of each sparse row.
  buffer<T> lengths_;
};

}  // namespace paraxis::detail
