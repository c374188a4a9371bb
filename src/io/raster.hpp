#pragma once

#include <bit>
#include <csetjmp>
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

/// Whatever is transparent shows a white page behind it.
constexpr std::uint16_t on_white(std::uint64_t grey, std::uint64_t opacity, std::uint64_t white) {
  return static_cast<std::uint16_t>((grey * opacity + white * (white - opacity) + white / 2) / white);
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

/// The unsigned numbers in a binary header.
struct binary_fields {
  std::string_view bytes;
  std::endian order;

  [[nodiscard]] bool has(index_t at, index_t size) const { return at + size <= std::ssize(bytes); }

  index_t operator()(index_t at, index_t size) const {
    if (!has(at, size)) refuse_truncated();
    index_t number = 0;
    for (index_t i = 0; i < size; ++i)
      number = 256 * number +
               static_cast<unsigned char>(bytes[at + (order == std::endian::big ? i : size - 1 - i)]);
    return number;
  }
};

/// libpng and libjpeg report a fault by a jump, which skips destructors. So `calls` must own nothing.
struct decoder_trap {
  std::jmp_buf landing{};
  bool is_cut_short = false;
  std::string reason{};

  template <class Calls>
  void run(const Calls& calls) {
    if (setjmp(landing) == 0) return calls();
    if (is_cut_short) refuse_truncated();
    refuse("it is damaged, or of a kind that is not supported (", reason, ')');
  }

  [[noreturn]] void fail(const char* why) {
    reason = why;
    std::longjmp(landing, 1);
  }
};

/// Turned as its Exif data says, which may be empty.
raster upright(raster stored, std::string_view exif);

bool is_netpbm(std::string_view bytes);
raster decode_netpbm(std::string_view bytes);
raster decode_bmp(std::string_view bytes);
raster decode_png(std::string_view bytes);
raster decode_jpeg(std::string_view bytes);

/// Any of those, by its first bytes.
raster decode_raster(std::string_view bytes);

}  // namespace paraxis::detail
