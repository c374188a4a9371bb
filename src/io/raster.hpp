#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "paraxis/core/image_shape.hpp"
#include "text.hpp"

// Decoders of image files. Their messages leave the file's name to the caller.
namespace paraxis::detail {

/// A picture in greys, at the depth of its file.
struct raster {
  image_shape shape;
  unsigned white = 255;
  std::vector<std::uint16_t> greys{};
};

/// The weights of ITU-R BT.601. A grey stays as it is.
constexpr unsigned grey_of(unsigned red, unsigned green, unsigned blue) {
  return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

inline void require_workable(image_shape shape) {
  constexpr index_t most_pixels = 100'000'000;
  if (shape.width < 1 || shape.height < 1)
    refuse("an image cannot be ", shape.width, " x ", shape.height, " pixels");
  if (shape.width > most_pixels / shape.height)
    refuse(shape.width, " x ", shape.height, " pixels is above the limit of 100 megapixels");
}

[[noreturn]] inline void refuse_truncated() {
  refuse("the file is cut short");
}

bool is_netpbm(std::string_view bytes);
raster decode_netpbm(std::string_view bytes);

/// BMP, PNG or JPEG.
raster decode_with_stb(std::string_view bytes);

}  // namespace paraxis::detail
