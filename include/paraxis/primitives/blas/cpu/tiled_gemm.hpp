#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <type_traits>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/scratch.hpp"
#include "paraxis/backend/cpu/segments.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/primitives/blas/operand.hpp"
#include "paraxis/primitives/reductions/cpu/panel_io.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/blas/cpu/microkernel.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// a' b for two mapped tables with the same rows, with products in `P` and accumulation in double.
///
/// A task is one output tile over one segment of the rows (split-K). It packs a block of rows at a time into
/// panels, and multiplies those while it prefetches the next block.
template <class P, class A, class B>
class tiled_gemm {
 public:
  /// With `symmetric` it is a syrk: a and b are the same table, and only one triangle of tiles is computed.
  tiled_gemm(const executor& cpu, const mapped_table<A>& a, const mapped_table<B>& b, bool symmetric)
      : cpu_(cpu),
        a_(a),
        b_(b),
        symmetric_(symmetric),
        a_tiles_(cut_columns(a.cols())),
        b_tiles_(cut_columns(b.cols())),
        tiles_(symmetric ? a_tiles_.count() * (a_tiles_.count() + 1) / 2
                         : a_tiles_.count() * b_tiles_.count()),
        segments_(segment_rows(b.rows(), bytes_of<B>(1, b.cols()), bytes_of<double>(tiles_, tile_size()),
                               tiles_, block_rows)) {}

  /// Fills `out`, mapping its row i by `maps[i]` if there are maps. Returns whether all of it is finite.
  /// `totals`, if given, gets the totals of a symmetric product's columns.
  template <class U>
  bool compute(const matrix_ref<U>& out, const column_map* maps, const stage& stage,
               std::vector<column_total>* totals = nullptr) const {
    return compute_tiles([&](const tile& at) { return store(at, out, maps); }, stage, totals);
  }

  /// For a product that is not symmetric.
  void accumulate_into(const matrix_ref<P>& out, const epilogue& how) const {
    const auto finish_tile = [&](const tile& at) {
      with_simd(cpu_.simd, [&](auto isa) {
        apply_epilogue(isa, at.sums, how, out.block(at.row, at.col, at.sums.rows, at.sums.cols));
      });
      return true;
    };
    compute_tiles(finish_tile, {}, nullptr);
  }

 private:
  static constexpr index_t block_rows = 128;   // Three panels of these fill most of an L1 cache.
  static constexpr index_t widest_tile = 240;  // Its sums and panels stay within an L2 cache.

  struct tile {
    index_t row;
    index_t col;
    bool is_diagonal;
    matrix_ref<double> sums;
  };

  bool compute_tiles(const std::function<bool(const tile&)>& finish, const stage& stage,
                     std::vector<column_total>* totals) const {
    const index_t segments = segments_.count();
    const index_t tasks = tiles_ * segments;
    const bool sums_wait = segments > 1;
    const buffer<double> sums = sums_wait ? host_buffer<double>(tasks, tile_size()) : buffer<double>();
    const index_t own_sums = sums_wait ? 0 : round_up(tile_size(), 8);
    const index_t panel_bytes = (panels_size(a_tiles_) + panels_size(b_tiles_)) * index_t{sizeof(P)};
    std::vector<column_total> segment_totals(totals != nullptr ? segments * b_.cols() : 0);

    std::atomic<bool> finite = true;
    cpu_.for_each(tasks, stage, [&](index_t task, int /*worker*/) {
      auto* const scratch = thread_scratch::get<double>(own_sums + ceil_div(panel_bytes, sizeof(double)));
      const index_t segment = task / tiles_;
      const tile at = tile_at(task % tiles_, sums_wait ? &sums.ref()(task, 0) : scratch);
      column_total* tile_totals =
          totals != nullptr && at.is_diagonal ? &segment_totals[segment * b_.cols() + at.col] : nullptr;
      accumulate(at, segment, reinterpret_cast<P*>(scratch + own_sums), tile_totals);
      if (!sums_wait && !finish(at)) finite = false;
    });
    if (sums_wait) {
      add_segments(sums.ref());
      cpu_.for_each(tiles_, {}, [&](index_t index, int /*worker*/) {
        if (!finish(tile_at(index, &sums.ref()(index, 0)))) finite = false;
      });
    }

    if (totals != nullptr) totals->assign(b_.cols(), {});
    for (index_t i = 0; i < std::ssize(segment_totals); ++i)
      (*totals)[i % b_.cols()].merge(segment_totals[i]);
    return finite;
  }

  static partition cut_columns(index_t cols) {
    return partition::into(cols, ceil_div(cols, widest_tile), panels<P>::width);
  }

  [[nodiscard]] index_t tile_size() const { return a_tiles_.piece * b_tiles_.piece; }
  [[nodiscard]] index_t depth() const { return std::min(block_rows, b_.rows()); }
  [[nodiscard]] index_t panels_size(const partition& tiles) const {
    return panels<P>::stacked_size(depth(), tiles.piece);
  }

  [[nodiscard]] tile tile_at(index_t index, double* sums) const {
    index_t i = index % a_tiles_.count();
    index_t j = index / a_tiles_.count();
    if (symmetric_) {
      i = static_cast<index_t>((std::sqrt(8 * static_cast<double>(index) + 2) - 1) / 2);
      j = index - i * (i + 1) / 2;
    }
    return {a_tiles_.first(i),
            b_tiles_.first(j),
            symmetric_ && i == j,
            {sums, a_tiles_.size(i), b_tiles_.size(j), b_tiles_.piece, 1}};
  }

  void accumulate(const tile& at, index_t segment, P* scratch, column_total* totals) const {
    const partition blocks{segments_.size(segment), block_rows};
    const mapped_table<A> a = a_.block(segments_.first(segment), at.row, blocks.total, at.sums.rows);
    const mapped_table<B> b = b_.block(segments_.first(segment), at.col, blocks.total, at.sums.cols);
    const auto b_panels = panels<P>::stacked(scratch, depth());
    const auto a_panels =
        at.is_diagonal ? b_panels : panels<P>::stacked(scratch + panels_size(b_tiles_), depth());

    std::vector<index_t> lines;
    const auto list_second_block = [&](const widening_ref<B>& values) {
      values.middle_rows(block_rows, block_rows).visit([&](const auto& stored) {
        list_cache_lines(stored, b.values.data, lines);
      });
    };
    if (blocks.total >= 2 * block_rows) {
      list_second_block(b.values);
      if constexpr (std::is_same_v<A, B>) {
        if (symmetric_ && !at.is_diagonal) {
          list_second_block(a.values);
        }
      }
    }

    std::fill_n(at.sums.data, tile_size(), 0.0);
    for (index_t block = 0; block < blocks.count(); ++block) {
      const index_t first = blocks.first(block);
      load_panels(cpu_.simd, b.middle_rows(first, blocks.size(block)), b_panels, totals);
      if (!at.is_diagonal) load_panels(cpu_.simd, a.middle_rows(first, blocks.size(block)), a_panels);
      const bool next_is_whole = first + 2 * block_rows <= blocks.total;
      const prefetch_list ahead{static_cast<const char*>(b.values.address(first, 0)), lines.data(),
                                lines.data() + (next_is_whole ? lines.size() : 0)};
      with_simd(cpu_.simd, [&](auto isa) {
        macro_kernel(isa, a_panels, b_panels, blocks.size(block), at.sums, at.is_diagonal, ahead);
      });
    }
  }

  /// Adds every segment's tiles to the first segment's, in order.
  void add_segments(const matrix_ref<double>& sums) const {
    const vector_kernels vectors = vector_kernels_for(cpu_.simd);
    const partition pieces{tiles_ * tile_size(), 1024};
    cpu_.for_each(pieces.count(), {}, [&](index_t piece, int /*worker*/) {
      double* total = sums.data + pieces.first(piece);
      for (index_t segment = 1; segment < segments_.count(); ++segment) {
        vectors.axpy(1, total + segment * pieces.total, total, pieces.size(piece));
      }
    });
  }

  template <class U>
  bool store(const tile& at, const matrix_ref<U>& out, const column_map* maps) const {
    for (index_t i = 0; at.is_diagonal && i < at.sums.rows; ++i) {
      for (index_t j = 0; j < i; ++j) at.sums(j, i) = at.sums(i, j);
    }
    const auto store_into = [&](const matrix_ref<U>& target) {
      return with_simd(cpu_.simd, [&](auto isa) {
        return store_tile(isa, at.sums, maps != nullptr ? maps + at.row : nullptr,
                          target.block(at.row, at.col, at.sums.rows, at.sums.cols));
      });
    };
    if (symmetric_ && !at.is_diagonal) store_into(out.transposed());
    return store_into(out);
  }

  const executor& cpu_;
  mapped_table<A> a_;
  mapped_table<B> b_;
  bool symmetric_;
  partition a_tiles_;
  partition b_tiles_;
  index_t tiles_;
  partition segments_;
};

}  // namespace paraxis::detail::cpu
