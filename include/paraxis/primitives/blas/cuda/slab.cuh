#pragma once

#include "paraxis/core/index.hpp"

namespace paraxis::detail::cuda {

/// A slab is one operand's shared-memory tile: `Depth` rows of the inner dimension, `Width` columns wide.
template <class P, int Width, int Depth>
struct slab {
  using scalar = P;
  static constexpr int width = Width;
  static constexpr int depth = Depth;

  /// Padded so that a row, a column and a 4 x 4 square of doubles have no bank conflicts. Floats keep their
  /// rows aligned for vector loads instead.
  static constexpr int row_start(int row) { return row * (Width + 4) + (sizeof(P) == 8 ? row / 4 : 0); }

  static constexpr int size = static_cast<int>(round_up(row_start(Depth), 4));
};

/// The part of an output tile that lies within the result.
struct tile_extent {
  int rows;
  int cols;
  bool lower_only;
};

}  // namespace paraxis::detail::cuda
