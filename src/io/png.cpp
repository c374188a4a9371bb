#include <png.h>

#include "paraxis/core/buffer.hpp"
#include "raster.hpp"

namespace paraxis::detail {
namespace {

struct png_session {
  explicit png_session(std::string_view bytes) : unread(bytes) {
    if (info == nullptr) throw std::bad_alloc();
    png_set_read_fn(png, this, on_read);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // The limit is on their product.
  }
  ~png_session() { png_destroy_read_struct(&png, &info, nullptr); }
  png_session(const png_session&) = delete;
  png_session& operator=(const png_session&) = delete;

  static void on_error(png_structp png, const char* why) {
    static_cast<decoder_trap*>(png_get_error_ptr(png))->fail(why);
  }

  /// Warnings are of colour profiles and the like, except for the pixels' own checksum.
  static void on_warning(png_structp png, const char* why) {
    if (std::string_view(why).starts_with("IDAT: incorrect data check")) on_error(png, why);
  }

  static void on_read(png_structp png, png_bytep room, std::size_t size) {
    auto& self = *static_cast<png_session*>(png_get_io_ptr(png));
    self.trap.is_cut_short = size > self.unread.size();
    if (self.trap.is_cut_short) self.trap.fail("");
    self.unread.remove_prefix(self.unread.copy(reinterpret_cast<char*>(room), size));
  }

  std::string_view unread;
  decoder_trap trap;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &trap, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
};

}  // namespace

raster decode_png(std::string_view bytes) {
  png_session file(bytes);
  file.trap.run([&] { png_read_info(file.png, file.info); });
  const image_shape shape{png_get_image_height(file.png, file.info),
                          png_get_image_width(file.png, file.info)};
  require_workable(shape);

  const index_t depth = png_get_bit_depth(file.png, file.info) == 16 ? 2 : 1;
  auto rgba = host_buffer<png_byte>(shape.pixels(), 4 * depth);
  file.trap.run([&] {
    png_set_expand(file.png);
    png_set_gray_to_rgb(file.png);
    png_set_add_alpha(file.png, 0xFFFF, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(file.png);
    png_read_update_info(file.png, file.info);
    for (index_t line = 0; line < passes * shape.height; ++line)
      png_read_row(file.png, rgba.data() + line % shape.height * shape.width * 4 * depth, nullptr);
    png_read_end(file.png, file.info);
  });

  raster picture{shape, depth == 2 ? 65535U : 255U, std::vector<std::uint16_t>(shape.pixels())};
  const png_byte* pixel = rgba.data();
  const auto sample = [&](index_t channel) -> unsigned {
    return depth == 2 ? 256U * pixel[2 * channel] + pixel[2 * channel + 1] : pixel[channel];
  };
  for (std::uint16_t& grey : picture.greys) {
    grey = on_white(grey_of(sample(0), sample(1), sample(2)), sample(3), picture.white);
    pixel += 4 * depth;
  }
  png_uint_32 size = 0;
  png_bytep exif = nullptr;
  png_get_eXIf_1(file.png, file.info, &size, &exif);
  return upright(std::move(picture), {reinterpret_cast<const char*>(exif), size});
}

}  // namespace paraxis::detail
