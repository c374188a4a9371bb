// clang-format off
#include <cstdio>  // jpeglib.h needs it first.
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <array>

#include "raster.hpp"

namespace paraxis::detail {
namespace {

struct jpeg_session {
  jpeg_session() {
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = &trap;
    errors.error_exit = on_error;
    errors.emit_message = on_message;
  }
  ~jpeg_session() { jpeg_destroy_decompress(&jpeg); }
  jpeg_session(const jpeg_session&) = delete;
  jpeg_session& operator=(const jpeg_session&) = delete;

  static void on_error(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> why{};
    jpeg->err->format_message(jpeg, why.data());
    auto& trap = *static_cast<decoder_trap*>(jpeg->client_data);
    trap.is_cut_short = jpeg->err->msg_code == JWRN_JPEG_EOF;
    trap.fail(why.data());
  }

  /// libjpeg only warns of lost data, and makes up the pixels. Cameras often leave spare bytes.
  static void on_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL)
      on_error(jpeg);
  }

  [[nodiscard]] std::string exif() const {
    constexpr std::string_view title("Exif\0\0", 6);
    for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view segment(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (segment.starts_with(title)) return std::string(segment.substr(title.size()));
    }
    return {};
  }

  decoder_trap trap;
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
};

}  // namespace

raster decode_jpeg(std::string_view bytes) {
  jpeg_session file;
  jpeg_decompress_struct& jpeg = file.jpeg;
  file.trap.run([&] {
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
  });
  raster picture{{jpeg.image_height, jpeg.image_width}};
  require_workable(picture.shape);
  const std::string exif = file.exif();

  // CMYK is stored inverted, so its fourth channel dims the first three.
  const bool is_cmyk = jpeg.out_color_space == JCS_CMYK;
  if (!is_cmyk) jpeg.out_color_space = JCS_RGB;
  const std::size_t channels = is_cmyk ? 4 : 3;
  std::vector<JSAMPLE> line(channels * jpeg.image_width);
  file.trap.run([&] { jpeg_start_decompress(&jpeg); });
  for (JSAMPROW room = line.data(); jpeg.output_scanline < jpeg.output_height;) {
    file.trap.run([&] { jpeg_read_scanlines(&jpeg, &room, 1); });
    for (std::size_t at = 0; at < line.size(); at += channels) {
      const unsigned grey = grey_of(line[at], line[at + 1], line[at + 2]);
      picture.greys.push_back(static_cast<std::uint16_t>(is_cmyk ? (grey * line[at + 3] + 127) / 255 : grey));
    }
  }
  file.trap.run([&] { jpeg_finish_decompress(&jpeg); });
  return upright(std::move(picture), exif);
}

}  // namespace paraxis::detail
