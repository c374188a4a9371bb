#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "paraxis/core/image_shape.hpp"
#include "paraxis/core/index.hpp"

namespace paraxis::io {

/// By its top left pixel, counting from 0.
struct rectangle {
  index_t x = 0;
  index_t y = 0;
  index_t width = 0;
  index_t height = 0;
};

struct image_options {
  /// The part of the picture to keep, which must lie inside it.
  std::optional<rectangle> crop{};
  /// After any crop, each new pixel is the mean of the area that it covers.
  std::optional<image_shape> resize{};
};

struct grey_image {
  image_shape shape;
  std::vector<double> pixels;  ///< Line by line from the top, with 0 for black and 255 for white.
};

/// Reads a BMP, PGM, PPM, PNG or JPEG file, told apart by content.
/// Throws `invalid_input`, naming the file, if it is unreadable, cut short, or above 100 megapixels.
[[nodiscard]] grey_image read_image(const std::filesystem::path& path, const image_options& options = {});

}  // namespace paraxis::io
