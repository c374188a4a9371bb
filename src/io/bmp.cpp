// Uncompressed BMP. Each packaged decoder misreads some valid kind, refuses many, or brings dozens of
// libraries.

#include <algorithm>
#include <array>
#include <cstdlib>

#include "raster.hpp"

namespace paraxis::detail {
namespace {

constexpr index_t bmp_file_header = 14;

struct bmp_header {
  explicit bmp_header(const binary_fields& field)
      : size(field(bmp_file_header, 4)),
        is_core(size == 12),
        height(is_core ? field(20, 2) : static_cast<std::int32_t>(field(22, 4))),
        shape{std::abs(height), field(18, is_core ? 2 : 4)},
        bits(field(is_core ? 24 : 28, 2)),
        pixels_at(field(10, 4)) {
    require_workable(shape);
    const index_t compression = size < 20 ? 0 : field(30, 4);
    const bool has_masks = (compression == 3 || compression == 6) && (bits == 16 || bits == 32);
    if (compression != 0 && !has_masks)
      refuse("compressed BMP is not supported; save it uncompressed, or as PNG");
    if (size < 12 || pixels_at < bmp_file_header + size ||
        (bits != 24 && (bits > 32 || !std::has_single_bit(static_cast<std::size_t>(bits)))))
      refuse("it is damaged, or of a kind that is not supported");
    if (bits == 16) masks = {0x7C00, 0x3E0, 0x1F, 0};
    for (index_t i = 0; has_masks && i < 3; ++i) masks[i] = field(54 + 4 * i, 4);
    if (bits >= 16 && ((size >= 56 && size != 64) || compression == 6))
      masks[3] = field(66, 4) & ((index_t{1} << bits) - 1);
    if (!has_masks && bits != 32) masks[3] = 0;
  }

  index_t size;
  bool is_core;    ///< The oldest header, of OS/2, with 16-bit sizes and a palette of 3 bytes a colour.
  index_t height;  ///< Negative if the top line comes first.
  image_shape shape;
  index_t bits;
  index_t pixels_at;
  std::array<index_t, 4> masks{0xFF0000, 0xFF00, 0xFF, 0};  ///< Red, green, blue and opacity.
};

/// From 0 to 255. A channel without a mask is full.
unsigned channel_of(index_t pixel, index_t mask) {
  return static_cast<unsigned>(mask == 0 ? 255 : ((pixel & mask) * 255 + mask / 2) / mask);
}

unsigned grey_by_masks(index_t pixel, const std::array<index_t, 4>& masks) {
  return grey_of(channel_of(pixel, masks[0]), channel_of(pixel, masks[1]), channel_of(pixel, masks[2]));
}

std::vector<std::uint16_t> read_palette(const binary_fields& field, const bmp_header& header) {
  const index_t start = bmp_file_header + header.size;
  const index_t step = header.is_core ? 3 : 4;
  std::vector<std::uint16_t> greys(std::min((header.pixels_at - start) / step, index_t{1} << header.bits));
  for (index_t i = 0; i < std::ssize(greys); ++i)
    greys[i] = static_cast<std::uint16_t>(grey_by_masks(field(start + i * step, 3), header.masks));
  return greys;
}

}  // namespace

raster decode_bmp(std::string_view bytes) {
  const binary_fields field{bytes, std::endian::little};
  const bmp_header header(field);
  const auto [height, width] = header.shape;
  const index_t bits = header.bits;
  const index_t stride = round_up(width * bits, 32) / 8;
  if (!field.has(header.pixels_at, stride * (height - 1) + ceil_div(width * bits, 8))) refuse_truncated();
  const auto pixel_at = [&, height = height, width = width](index_t place) {
    const index_t line = header.height < 0 ? place / width : height - 1 - place / width;
    const index_t bit = place % width * bits;
    const index_t value = field(header.pixels_at + line * stride + bit / 8, ceil_div(bits, 8));
    return bits >= 8 ? value : (value >> (8 - bits - bit % 8)) % (1 << bits);
  };

  const std::vector<std::uint16_t> palette =
      bits <= 8 ? read_palette(field, header) : std::vector<std::uint16_t>();
  raster picture{header.shape, 255, std::vector<std::uint16_t>(header.shape.pixels())};
  for (index_t place = 0; place < header.shape.pixels(); ++place) {
    const index_t pixel = pixel_at(place);
    if (bits <= 8 && pixel >= std::ssize(palette)) refuse("it is damaged: its palette has no colour ", pixel);
    picture.greys[place] =
        bits <= 8 ? palette[pixel]
                  : on_white(grey_by_masks(pixel, header.masks), channel_of(pixel, header.masks[3]), 255);
  }
  return picture;
}

}  // namespace paraxis::detail
