#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "paraxis/backend/cpu/int8_products.hpp"
#include "paraxis/backend/cpu/scratch.hpp"
#include "paraxis/core/random.hpp"
#include "paraxis/primitives/blas/digits/kernels.hpp"
#include "paraxis/primitives/reductions/cpu/panel_io.hpp"

// Z'Z from digits, on AMX. Each block of rows has quanta of its own, so the table is read only once.
namespace paraxis::detail::cpu {

/// The digits of one block of rows in 16 columns. They make 32 vectors: the high digits, then the low.
struct alignas(cache_line) digit_panel {
  static constexpr index_t width = int8_panels::width;
  static constexpr index_t rows = 960;  ///< `left` fits an L1 cache, and its vectors fall in different sets.

  std::int8_t left[2 * width * rows];
  std::int8_t right[2 * width * rows];  ///< The same, laid out as `int8_panels`.
  std::int32_t totals[2 * width];
  double quanta[width];
};

}  // namespace paraxis::detail::cpu

#define PARAXIS_ONLY_AVX512
#define PARAXIS_SIMD_SOURCE "paraxis/primitives/blas/cpu/digit_syrk.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

#ifdef __x86_64__
namespace paraxis::detail::cpu {

/// Goes in rounds: a few blocks are turned into digits, and then each is multiplied into sums of its own.
class digit_gram {
 public:
  digit_gram(const executor& cpu, const mapped_table<float>& z)
      : cpu_(cpu),
        z_(z),
        engine_(cpu.simd),
        blocks_{z.rows(), digit_panel::rows},
        tiles_{z.cols(), tile_width},
        at_once_(std::clamp<index_t>(
            std::min(ceil_div(384, tiles_.count() * tiles_.count()), blocks_.count() / 8), 1, 32)),
        digits_(host_buffer<digit_panel>(at_once_, ceil_div(z.cols(), digit_panel::width))),
        sums_(host_buffer<double>(at_once_ * tile_pairs(), tile_width * tile_width)),
        totals_(at_once_ * z.cols()),
        quanta_(at_once_ * z.cols()) {}

  digit_totals compute(const matrix_ref<double>& out, const stage& stage) {
    cpu_.for_each(sums_.rows(), {},
                  [&](index_t row, int /*worker*/) { std::fill_n(&sums_.ref()(row, 0), sums_.cols(), 0.0); });
    const partition rounds{blocks_.count(), at_once_};
    for (index_t round = 0; round < rounds.count(); ++round) {
      stage.report(round, rounds.count());
      add_blocks(rounds.first(round), rounds.size(round));
    }
    stage.report(1.0);

    digit_totals found{std::vector<column_total>(z_.cols()), std::vector<double>(z_.cols())};
    for (index_t i = 0; i < at_once_ * z_.cols(); ++i) {
      found.columns[i % z_.cols()].merge(totals_[i]);
      found.quanta[i % z_.cols()] = std::max(found.quanta[i % z_.cols()], quanta_[i]);
    }
    cpu_.for_entries(out.rows, out.cols, [&](index_t row, index_t col) {
      out(row, col) =
          row == col ? found.columns[col].squares : sum_of(std::min(row, col), std::max(row, col));
    });
    return found;
  }

 private:
  static constexpr index_t tile_width = 128;  // Its digits and sums stay in an L2 cache.

  [[nodiscard]] index_t tile_pairs() const { return tiles_.count() * (tiles_.count() + 1) / 2; }

  /// For `first <= second`.
  [[nodiscard]] matrix_ref<double> tile_sums(index_t slot, index_t first, index_t second) const {
    const index_t pair = packed_position(first, second);
    return packed_ref(&sums_.ref()(slot * tile_pairs() + pair, 0), tile_width, tile_width);
  }

  [[nodiscard]] double sum_of(index_t row, index_t col) const {
    double sum = 0;
    for (index_t slot = 0; slot < at_once_; ++slot)
      sum += tile_sums(slot, row / tile_width, col / tile_width)(row % tile_width, col % tile_width);
    return sum;
  }

  void add_blocks(index_t first_block, index_t count) {
    const index_t tiles = tiles_.count();
    cpu_.for_each(count * tiles, {}, [&](index_t task, int /*worker*/) {
      cut_tile(task / tiles, first_block + task / tiles, task % tiles);
    });
    cpu_.for_each(count * tiles * tiles, {}, [&](index_t task, int /*worker*/) {
      const index_t slot = task / tiles / tiles;
      const index_t second = task / tiles % tiles;
      if (task % tiles <= second) multiply_tiles(slot, task % tiles, second);
    });
  }

  void cut_tile(index_t slot, index_t block, index_t tile) {
    const index_t first = tiles_.first(tile);
    const index_t rows = blocks_.size(block);
    const auto values = panels<float>::stacked(
        thread_scratch::get<float>(panels<float>::stacked_size(digit_panel::rows, tile_width)),
        digit_panel::rows);
    // In pieces, whose lines stay in the cache and whose sums in float stay accurate.
    const partition pieces{rows, 64};
    for (index_t i = 0; i < pieces.count(); ++i) {
      const index_t top = pieces.first(i);
      load_panels(
          cpu_.simd, z_.block(blocks_.first(block) + top, first, pieces.size(i), tiles_.size(tile)),
          panels<float>{values.data + top * values.row_stride, values.row_stride, values.panel_stride},
          &totals_[slot * z_.cols() + first]);
    }
    for (index_t col = first; col < first + tiles_.size(tile); col += digit_panel::width) {
      digit_panel& panel = digits_.ref()(slot, col / digit_panel::width);
      avx512::cut_into_digits(engine_, values.column(col - first), rows, substream(col, block), panel);
      double* coarsest = &quanta_[slot * z_.cols() + col];
      for (index_t i = 0; i < std::min(digit_panel::width, z_.cols() - col); ++i)
        coarsest[i] = std::max(coarsest[i], panel.quanta[i]);
    }
  }

  void multiply_tiles(index_t slot, index_t first, index_t second) const {
    constexpr index_t width = digit_panel::width;
    const matrix_ref<double> sums = tile_sums(slot, first, second);
    const auto panel_at = [&](index_t tile, index_t col) -> digit_panel& {
      return digits_.ref()(slot, (tiles_.first(tile) + col) / width);
    };
    for (index_t row = 0; row < tiles_.size(first); row += width) {
      for (index_t col = first == second ? row : 0; col < tiles_.size(second); col += width)
        avx512::add_digit_products(engine_, panel_at(first, row), panel_at(second, col),
                                   sums.corner(row, col));
    }
  }

  const executor& cpu_;
  mapped_table<float> z_;
  int8_engine engine_;
  partition blocks_;
  partition tiles_;
  index_t at_once_;  // Blocks in a round: by the shape alone, so that the bits do not depend on the threads.
  // Each block of a round has a slot in these.
  buffer<digit_panel> digits_;
  buffer<double> sums_;
  std::vector<column_total> totals_;
  std::vector<double> quanta_;
};

/// VNNI's four products of bytes take as long as one of floats. A smaller job would not repay its buffers.
PARAXIS_INLINE bool digits_pay(const executor& cpu, const widening_ref<float>& x) {
  return x.cols >= 640 && x.rows * x.cols >= (index_t{1} << 36) / x.cols && int8_engine(cpu.simd).uses_tiles;
}

PARAXIS_INLINE digit_totals digit_syrk(const executor& cpu, const mapped_table<float>& z,
                                       const matrix_ref<double>& out, const stage& stage) {
  return digit_gram(cpu, z).compute(out, stage);
}

}  // namespace paraxis::detail::cpu
#endif
