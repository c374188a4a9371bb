#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/scratch.hpp"
#include "paraxis/backend/cpu/segments.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/primitives/reductions/cpu/panel_io.hpp"

// Column reductions and element-wise passes over a table.
namespace paraxis::detail::cpu {

/// The shape of the blocks that such a pass works in: long in the direction that memory runs.
template <class T>
cell block_shape(const widening_ref<T>& values) {
  return values.is_row_major() ? cell{64, 256} : cell{512, panels<double>::width};
}

template <class T>
std::vector<column_total> total_columns(const executor& cpu, const mapped_table<T>& table,
                                        const stage& stage) {
  const cell shape = block_shape(table.values);
  const partition tiles{table.cols(), std::min(shape.col, table.cols())};
  const partition segments = segment_rows(table.rows(), bytes_of<T>(1, table.cols()),
                                          bytes_of<column_total>(1, table.cols()), tiles.count(), shape.row);
  const index_t tasks = segments.count() * tiles.count();
  const index_t depth = std::min(shape.row, table.rows());
  std::vector<column_total> totals(segments.count() * table.cols());

  cpu.for_each(tasks, stage, [&](index_t task, int /*worker*/) {
    auto* const scratch = thread_scratch::get<double>(panels<double>::stacked_size(depth, tiles.piece));
    const index_t segment = task / tiles.count();
    const index_t tile = task % tiles.count();
    const partition blocks{segments.size(segment), depth};
    for (index_t block = 0; block < blocks.count(); ++block) {
      const index_t row = segments.first(segment) + blocks.first(block);
      load_panels(cpu.simd, table.block(row, tiles.first(tile), blocks.size(block), tiles.size(tile)),
                  panels<double>::stacked(scratch, depth),
                  &totals[segment * table.cols() + tiles.first(tile)]);
    }
  });
  for (index_t i = table.cols(); i < std::ssize(totals); ++i) totals[i % table.cols()].merge(totals[i]);
  totals.resize(table.cols());
  return totals;
}

template <class T, class U>
bool write_table(const executor& cpu, const mapped_table<T>& table, const matrix_ref<U>& out,
                 const stage& stage) {
  if (out.empty()) return true;
  if (!out.is_row_major()) return write_table(cpu, table.transposed(), out.transposed(), stage);
  constexpr index_t block_size = index_t{1} << 15;
  const partition tiles{out.cols, std::min<index_t>(round_up(out.cols, panels<double>::width), 1024)};
  const partition blocks{out.rows, std::min(out.rows, block_size / tiles.piece)};
  const index_t tasks = blocks.count() * tiles.count();

  std::atomic<bool> finite = true;
  cpu.for_each(tasks, stage, [&](index_t task, int /*worker*/) {
    const index_t block = task / tiles.count();
    const index_t tile = task % tiles.count();
    const matrix_ref<double> mapped{thread_scratch::get<double>(blocks.piece * tiles.piece),
                                    blocks.size(block), tiles.size(tile), tiles.piece, 1};
    load_panels(cpu.simd, table.block(blocks.first(block), tiles.first(tile), mapped.rows, mapped.cols),
                panels<double>::by_rows(mapped.data, mapped.row_stride));
    const matrix_ref<U> target = out.block(blocks.first(block), tiles.first(tile), mapped.rows, mapped.cols);
    if (!with_simd(cpu.simd, [&](auto isa) { return store_tile(isa, mapped, nullptr, target); }))
      finite = false;
  });
  return finite;
}

template <class T>
std::optional<cell> find_non_finite(const executor& /*cpu*/, const mapped_table<T>& table) {
  for (index_t row = 0; row < table.rows(); ++row) {
    if (table.row_factors != nullptr && table.row_factors[row] == 0) continue;
    for (index_t col = 0; col < table.cols(); ++col) {
      if (!is_finite(table.values(row, col))) return cell{row, col};
    }
  }
  return std::nullopt;
}

template <class T>
weight_counts root_weights(const executor& cpu, const matrix_ref<const T>& weights, double scale,
                           double* roots) {
  std::atomic<index_t> positive = 0;
  std::atomic<index_t> faint = 0;
  cpu.for_rows(weights.rows, 1, [&](index_t first, index_t count) {
    for (index_t row = first; row < first + count; ++row) roots[row] = std::sqrt(scale * weights(row, 0));
    positive += count - std::count(roots + first, roots + first + count, 0.0);
    faint += std::count_if(roots + first, roots + first + count, weight_counts::is_faint);
  });
  return {positive, faint};
}

}  // namespace paraxis::detail::cpu
