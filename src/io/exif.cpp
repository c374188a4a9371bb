#include <utility>

#include "raster.hpp"

namespace paraxis::detail {
namespace {

/// From 1, for a picture that is stored upright, to 8.
index_t orientation_in(std::string_view exif) {
  constexpr index_t orientation_tag = 0x112;
  constexpr index_t entry_bytes = 12;
  const binary_fields field{exif, exif.starts_with("MM") ? std::endian::big : std::endian::little};
  if (!field.has(4, 4) || !field.has(field(4, 4), 2)) return 1;
  const index_t directory = field(4, 4);
  for (index_t i = 0, at = directory + 2; i < field(directory, 2) && field.has(at, entry_bytes);
       ++i, at += entry_bytes) {
    const index_t value = field(at + 8, 2);
    if (field(at, 2) == orientation_tag && value >= 1 && value <= 8) return value;
  }
  return 1;
}

/// Where pixel (y, x) of the upright picture is stored.
index_t stored_at(image_shape stored, index_t turn, index_t y, index_t x) {
  if (turn >= 5) std::swap(y, x);
  if (turn == 2 || turn == 3 || turn == 7 || turn == 8) x = stored.width - 1 - x;
  if (turn == 3 || turn == 4 || turn == 6 || turn == 7) y = stored.height - 1 - y;
  return y * stored.width + x;
}

}  // namespace

raster upright(raster stored, std::string_view exif) {
  const index_t turn = orientation_in(exif);
  if (turn == 1) return stored;
  raster turned{turn >= 5 ? image_shape{stored.shape.width, stored.shape.height} : stored.shape,
                stored.white};
  turned.greys.reserve(stored.greys.size());
  for (index_t y = 0; y < turned.shape.height; ++y) {
    for (index_t x = 0; x < turned.shape.width; ++x)
      turned.greys.push_back(stored.greys[stored_at(stored.shape, turn, y, x)]);
  }
  return turned;
}

}  // namespace paraxis::detail
