#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>

#include "paraxis/backend/cuda/session.cuh"

// How the matrices of a reduction are laid over a GPU's shared memory.
namespace paraxis::detail::cuda {

inline constexpr int pack_bytes = 16;
inline constexpr int most_chip_threads = 512;

/// Columns are dealt out to the blocks a pack at a time, so that all have work until the end.
struct slab_shape {
  int rows = 0;
  int cols = 0;
  int packs = 0;    ///< In each row of a block's slab.
  int spilled = 0;  ///< The first rows, which are the first to be finished, may lie in global memory.

  [[nodiscard]] constexpr int near_packs() const { return (rows - spilled) * packs; }
  [[nodiscard]] constexpr int far_packs() const { return spilled * packs; }
};

/// A Hermitian matrix has one side. Any other is held twice, as itself and as its adjoint.
struct chip_plan {
  static constexpr int scalars = 2 * most_chip_threads / 32 + 2;  ///< For sums over a block.

  int entry_bytes;
  int blocks = 1;  ///< For each matrix.
  int threads = 0;
  slab_shape sides[2];

  [[nodiscard]] constexpr int far_packs() const { return sides[0].far_packs() + sides[1].far_packs(); }
  [[nodiscard]] constexpr int longest() const { return std::max(sides[0].rows, sides[1].rows); }
  [[nodiscard]] constexpr int partial_packs() const {
    return threads + std::max(sides[0].packs, sides[1].packs);
  }

  /// All but the slabs. A block that is alone needs an inbox.
  [[nodiscard]] constexpr index_t fixed_bytes() const {
    const int vectors = 3 * (sides[0].rows + sides[1].rows) + (blocks == 1 ? longest() : 0);
    return index_t{partial_packs()} * pack_bytes + index_t{vectors + scalars} * entry_bytes;
  }

  [[nodiscard]] constexpr index_t shared_bytes() const {
    return fixed_bytes() + index_t{sides[0].near_packs() + sides[1].near_packs()} * pack_bytes;
  }

  /// The fewest blocks that hold a matrix, or more if multiprocessors would be idle. Nothing if too much of
  /// it would spill.
  static std::optional<chip_plan> of(const device_limits& limits, int entry_bytes, index_t rows, index_t cols,
                                     bool is_hermitian, index_t count) {
    const auto limit = static_cast<index_t>(limits.shared_bytes);
    const index_t bytes = rows * cols * entry_bytes * (is_hermitian ? 1 : 2);
    if (bytes > 4 * limit * limits.multiprocessors || std::max(rows, cols) * entry_bytes > limit)
      return std::nullopt;
    const auto over = [&](index_t blocks) {
      return dealt(entry_bytes, static_cast<int>(rows), static_cast<int>(cols), is_hermitian,
                   std::min<index_t>(blocks, limits.multiprocessors));
    };
    index_t blocks = ceil_div(bytes, limit);
    while (blocks < limits.multiprocessors && over(blocks).shared_bytes() > limit) ++blocks;
    if (blocks > 1) blocks = std::max(blocks, std::min(limits.multiprocessors / count, cols / 8));
    chip_plan plan = over(blocks);
    if (plan.partial_packs() > 2 * plan.threads || plan.fixed_bytes() > limit) return std::nullopt;
    plan.spill_beyond(limit);
    return plan;
  }

 private:
  static chip_plan dealt(int entry_bytes, int rows, int cols, bool is_hermitian, index_t most_blocks) {
    const auto packs_in = [&](int length) { return ceil_div(index_t{length} * entry_bytes, pack_bytes); };
    const auto shape = [&](int height, int width) {
      return slab_shape{height, width, static_cast<int>(ceil_div(packs_in(width), most_blocks))};
    };
    chip_plan plan{entry_bytes, 1, 0, {shape(rows, cols), is_hermitian ? slab_shape{} : shape(cols, rows)}};
    int widest = 0;
    for (const slab_shape& side : plan.sides) {
      if (side.packs > 0)
        plan.blocks = std::max(plan.blocks, static_cast<int>(ceil_div(packs_in(side.cols), side.packs)));
      widest = std::max(widest, side.packs);
    }
    const int wanted = plan.blocks > 1 ? std::max(plan.longest() / 2, 256) : plan.sides[0].near_packs() / 16;
    plan.threads =
        std::clamp(static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(wanted, widest)))), 32,
                   +most_chip_threads);
    return plan;
  }

  /// Each side spills the same share of its rows.
  void spill_beyond(index_t limit) {
    const index_t wanted = shared_bytes() - fixed_bytes();
    const index_t room = std::min(limit - fixed_bytes(), wanted);
    for (slab_shape& side : sides) side.spilled = side.rows - static_cast<int>(side.rows * room / wanted);
  }
};

}  // namespace paraxis::detail::cuda
