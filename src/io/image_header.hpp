#pragma once

#include <string_view>

#include "paraxis/core/image_shape.hpp"

namespace paraxis::detail {

struct image_header {
  image_shape shape;    ///< As it is stored.
  int orientation = 1;  ///< Exif's number, from 1 to 8, for how to turn it upright.
};

/// Of a BMP, PNG or JPEG file. It refuses one that is too large or cut short, which stb_image would decode.
image_header read_image_header(std::string_view bytes);

}  // namespace paraxis::detail
