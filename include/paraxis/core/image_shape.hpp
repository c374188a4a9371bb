#pragma once

#include "paraxis/core/index.hpp"

namespace paraxis {

/// How a row of pixels folds into a picture: `width` of them make its top line, and so on down.
struct image_shape {
  index_t height = 0;
  index_t width = 0;

  /// The height times the width.
  [[nodiscard]] constexpr index_t pixels() const { return height * width; }
  constexpr bool operator==(const image_shape&) const = default;
};

}  // namespace paraxis
