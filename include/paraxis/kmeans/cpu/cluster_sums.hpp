#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/segments.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/backend/cpu/widen.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/kmeans/cpu/row_tiles.hpp"
#include "paraxis/primitives/reductions/cpu/panel_io.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/kmeans/cpu/cluster_sums.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// Sums a table's rows by cluster. Each segment of rows has sums of its own, which are merged in order, so
/// the result has the same bits however the columns are cut into strips, and on any number of threads.
template <class T>
class cluster_sums {
 public:
  static constexpr index_t block_rows = row_chunks::unit;

  cluster_sums(const executor& cpu, const cluster_table<T>& table, index_t clusters)
      : cpu_(cpu),
        table_(table),
        clusters_(clusters),
        copies_(copies_for(table, clusters)),
        segments_(segments_for(table, clusters)),
        strips_{table.cols(), has_enough_segments() ? table.cols() : std::min<index_t>(table.cols(), 32)},
        stride_(stride_for(strips_.piece)),
        partials_(host_buffer<double>(segments_.count() * strips_.count(),
                                      round_up(copies_ * clusters * stride_, 16))),
        staged_(host_buffer<double>(cpu.workers_for(partials_.rows()), block_rows * round_up(stride_, 8))),
        base_(table.cols() + 2 * stride_) {
    if (table.values.is_narrow()) widened_ = host_buffer<T>(staged_.rows(), block_rows * strips_.piece + 16);
    if (std::is_same_v<T, double> && !table.sums_logs) std::copy_n(table.base, table.cols(), base_.begin());
  }

  static partition segments_for(const cluster_table<T>& table, index_t clusters) {
    const double partial_bytes =
        bytes_of<double>(copies_for(table, clusters) * clusters, stride_for(table.cols()));
    return segment_rows(table.rows(), bytes_of<T>(1, table.cols()), partial_bytes, 1, block_rows);
  }

  /// Whether whole rows give every thread enough to do, so that they can be summed as they are labelled.
  [[nodiscard]] bool has_enough_segments() const {
    return cpu_.threads == 1 || segments_.count() >= index_t{4} * cpu_.threads;
  }

  /// `labels_of(first, count, worker)` gives the labels of up to `block_rows` rows.
  template <class Labels>
  void compute(double* sums, const stage& stage, Labels labels_of) const {
    cpu_.for_each(partials_.rows(), stage, [&](index_t task, int worker) {
      const index_t segment = task / strips_.count();
      const partial_sums partial{&partials_.ref()(task, 0), stride_, copies_ > 1 ? clusters_ * stride_ : 0};
      std::fill_n(partial.data, partials_.cols(), 0.0);
      const partition blocks{segments_.size(segment), block_rows};
      for (index_t block = 0; block < blocks.count(); ++block) {
        const index_t first = segments_.first(segment) + blocks.first(block);
        const int* labels = labels_of(first, blocks.size(block), worker);
        add_block(first, blocks.size(block), task % strips_.count(), labels, partial, worker);
      }
    });
    merge(sums);
  }

  void compute(double* sums, const int* labels) const {
    compute(sums, {}, [&](index_t first, index_t /*count*/, int /*worker*/) { return labels + first; });
  }

 private:
  static index_t stride_for(index_t cols) { return cols < 4 ? 4 : round_up(cols + 1, 8); }

  static index_t copies_for(const cluster_table<T>& table, index_t clusters) {
    return clusters * stride_for(table.cols()) <= 512 ? partial_sums::most_copies : 1;
  }

  /// The hardware prefetcher cannot track many column streams at once.
  static void fetch_columns(const widening_ref<T>& block) {
    for (index_t col = 0; col < block.cols; ++col) {
      for (index_t row = 0; row < block.rows; row += 64 / block.entry_bytes())
        __builtin_prefetch(block.address(row, col), 0, 2);
    }
  }

  void add_block(index_t first, index_t count, index_t strip, const int* labels, const partial_sums& partial,
                 int worker) const {
    cluster_table<T> block = table_.block(first, strips_.first(strip), count, strips_.size(strip));
    const bool is_narrow = block.values.is_narrow();
    if (is_narrow) block.values = widened_block(cpu_.simd, block.values, &widened_.ref()(worker, 0));
    const matrix_ref<const T> values = block.values.wide();
    const double* base = base_.data() + strips_.first(strip);
    const auto add = [&](const auto& rows, index_t ahead) {
      with_simd(cpu_.simd,
                [&](auto isa) { add_rows(isa, rows, ahead, base, block.weights, labels, partial); });
    };
    const bool is_plain = block.lengths == nullptr && !block.sums_logs;
    const auto add_by_columns = [&](auto isa) {
      return add_columns(isa, values, base, block.weights, labels, clusters_, partial);
    };
    if (is_plain && values.row_stride == 1 && with_simd(cpu_.simd, add_by_columns)) return;
    const bool can_read_past_rows = is_narrow || (table_.rows() - first - count) * values.row_stride >= 8;
    if (is_plain && (values.col_stride == 1 || block.cols() == 1) && can_read_past_rows)
      return add(values, is_narrow ? 0 : count * values.row_stride);

    const matrix_ref<double> staged{&staged_.ref()(worker, 0), count, block.cols(), round_up(stride_, 8), 1};
    if (values.row_stride == 1 && first + 2 * count <= table_.rows())
      fetch_columns(table_.values.block(first + count, strips_.first(strip), count, block.cols()));
    if (is_plain) {
      load_panels(cpu_.simd, unmapped(values), panels<double>::by_rows(staged.data, staged.row_stride));
    } else {
      for (index_t row = 0; row < count; ++row) {
        for (index_t col = 0; col < block.cols(); ++col)
          staged(row, col) = block.sums_logs ? block.summand(block(row, col), col) : block(row, col);
      }
    }
    add(staged.read_only(),
        0);  // No prefetch: the next buffer is another thread's, and would be falsely shared.
  }

  void merge(double* sums) const {
    const index_t cols = table_.cols();
    cpu_.for_rows(clusters_, (cols + 1) * segments_.count() * copies_, [&](index_t first, index_t count) {
      std::fill_n(sums + first * (cols + 1), count * (cols + 1), 0.0);
      for (index_t task = 0; task < partials_.rows(); ++task) {
        const index_t strip = task % strips_.count();
        const index_t width = strips_.size(strip) + (strip == strips_.count() - 1 ? 1 : 0);
        for (index_t cluster = first; cluster < first + count; ++cluster) {
          double* to = sums + cluster * (cols + 1) + strips_.first(strip);
          for (index_t copy = 0; copy < copies_; ++copy) {
            const double* from = &partials_.ref()(task, (copy * clusters_ + cluster) * stride_);
            for (index_t col = 0; col < width; ++col) to[col] += from[col];
          }
        }
      }
    });
  }

  executor cpu_;
  cluster_table<T> table_;
  index_t clusters_;
  index_t copies_;
  partition segments_;
  partition strips_;
  index_t stride_;
  buffer<double> partials_;
  buffer<double> staged_;
  buffer<T> widened_;  ///< For a narrow table: a block for each worker, with room to read past it.
  std::vector<double> base_;
};

}  // namespace paraxis::detail::cpu
