#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "paraxis/backend/cuda/packs.cuh"

// How the matrices of a reduction are laid over a GPU's shared memory.
namespace paraxis::detail::cuda {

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

/// Where each part of a block's shared memory starts, in packs. Some scalars come first.
struct chip_layout {
  int vectors[2][3];
  int inbox;  ///< Only a block that is alone has one.
  int partial;
  int slabs[2];
  int end;
};

/// A Hermitian matrix has one side. Any other is held twice, as itself and as its adjoint.
struct chip_plan {
  static constexpr int scalars = 2 * most_chip_threads / warp_size + 2;

  int entry_bytes = 0;
  int blocks = 1;  ///< For each matrix.
  int threads = 0;
  slab_shape sides[2];
  chip_layout layout{};

  [[nodiscard]] constexpr int far_packs() const { return sides[0].far_packs() + sides[1].far_packs(); }
  [[nodiscard]] int longest() const { return std::max(sides[0].rows, sides[1].rows); }
  [[nodiscard]] index_t shared_bytes() const { return index_t{layout.end} * pack_bytes; }

  /// The fewest blocks that hold a matrix, or more if multiprocessors would be idle. Nothing if too much of
  /// it would spill.
  static std::optional<chip_plan> of(const device_limits& limits, int entry_bytes, index_t rows, index_t cols,
                                     bool is_hermitian, index_t count) {
    const auto limit = static_cast<index_t>(limits.shared_bytes);
    const index_t bytes = rows * cols * entry_bytes * (is_hermitian ? 1 : 2);
    // For a batch the alternative is a launch for each column of each matrix.
    if (bytes > (count > 1 ? 16 : 3) * limit * limits.multiprocessors ||
        std::max(rows, cols) * entry_bytes > limit)
      return std::nullopt;
    const auto over = [&](index_t blocks) {
      return dealt(entry_bytes, static_cast<int>(rows), static_cast<int>(cols), is_hermitian,
                   std::min<index_t>(blocks, limits.multiprocessors));
    };
    index_t blocks = ceil_div(bytes, limit);
    while (blocks < limits.multiprocessors && over(blocks).shared_bytes() > limit) ++blocks;
    // Below this, one block's whole pass takes less time than a message would.
    if (bytes > 128 << 10) blocks = std::max(blocks, std::min(limits.multiprocessors / count, cols / 8));
    chip_plan plan = over(blocks);
    const auto room = static_cast<int>(limit / pack_bytes) - plan.layout.slabs[0];
    if (plan.widest() > plan.threads || room < 0) return std::nullopt;
    plan.spill_beyond(room);
    return plan;
  }

 private:
  [[nodiscard]] int widest() const { return std::max(sides[0].packs, sides[1].packs); }
  [[nodiscard]] int packs_in(int length) const {
    return (length * entry_bytes + pack_bytes - 1) / pack_bytes;
  }

  static chip_plan dealt(int entry_bytes, int rows, int cols, bool is_hermitian, index_t most_blocks) {
    chip_plan plan;
    plan.entry_bytes = entry_bytes;
    plan.sides[0] = {rows, cols};
    if (!is_hermitian) plan.sides[1] = {cols, rows};
    for (slab_shape& side : plan.sides) {
      side.packs = static_cast<int>(ceil_div(plan.packs_in(side.cols), most_blocks));
      if (side.packs > 0)
        plan.blocks = std::max(plan.blocks, static_cast<int>(ceil_div(plan.packs_in(side.cols), side.packs)));
    }
    // Every warp repeats a step's overhead, so there are no more than the pass and the messages need.
    const int packs = plan.sides[0].near_packs();
    const bool is_large = plan.longest() > 1100 || packs > 8192;
    const int wanted = plan.blocks == 1 ? packs / 32 : (is_large ? 512 : (packs > 2048 ? 256 : 128));
    plan.threads =
        std::clamp(static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(wanted, plan.widest())))),
                   +warp_size, +most_chip_threads);
    plan.lay_out();
    return plan;
  }

  void lay_out() {
    int next = packs_in(scalars);
    const auto take = [&](int packs) { return std::exchange(next, next + packs); };
    for (const int side : {0, 1}) {
      for (int& vector : layout.vectors[side]) vector = take(packs_in(sides[side].rows));
    }
    layout.inbox = take(blocks == 1 ? packs_in(longest()) : 0);
    layout.partial = take(threads + widest());
    for (const int side : {0, 1}) layout.slabs[side] = take(sides[side].near_packs());
    layout.end = next;
  }

  /// Each side spills the same share of its rows.
  void spill_beyond(int room) {
    const index_t wanted = layout.end - layout.slabs[0];
    for (slab_shape& side : sides)
      side.spilled = side.rows - static_cast<int>(side.rows * std::min<index_t>(room, wanted) / wanted);
    lay_out();
  }
};

}  // namespace paraxis::detail::cuda
