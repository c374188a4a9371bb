#include "image_header.hpp"

#include <bit>
#include <cstdint>
#include <cstdlib>

#include "checksum.hpp"
#include "raster.hpp"

namespace paraxis::detail {
namespace {

using namespace std::string_view_literals;

struct fields {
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

image_header read_bmp(const fields& field) {
  const bool is_oldest = field(14, 4) == 12;
  // A negative height says that the top line comes first.
  const image_shape shape =
      is_oldest ? image_shape{field(20, 2), field(18, 2)}
                : image_shape{std::abs(index_t{static_cast<std::int32_t>(field(22, 4))}), field(18, 4)};
  require_workable(shape);
  const index_t compression = is_oldest ? 0 : field(30, 4);
  if (compression != 0 && compression != 3)
    refuse("compressed BMP is not supported; save it uncompressed, or as PNG");
  const index_t line_bytes = ceil_div(shape.width * field(is_oldest ? 24 : 28, 2), 8);
  if (!field.has(field(10, 4), round_up(line_bytes, 4) * (shape.height - 1) + line_bytes)) refuse_truncated();
  return {shape};
}

int orientation_in(std::string_view exif) {
  constexpr index_t orientation_tag = 0x112;
  constexpr index_t entry_bytes = 12;
  const fields field{exif, exif.starts_with("MM") ? std::endian::big : std::endian::little};
  if (!field.has(4, 4) || !field.has(field(4, 4), 2)) return 1;
  const index_t directory = field(4, 4);
  for (index_t i = 0, at = directory + 2; i < field(directory, 2) && field.has(at, entry_bytes);
       ++i, at += entry_bytes) {
    const index_t value = field(at + 8, 2);
    if (field(at, 2) == orientation_tag && value >= 1 && value <= 8) return static_cast<int>(value);
  }
  return 1;
}

image_header read_png(const fields& field) {
  constexpr index_t header_chunk = 0x49484452;  // IHDR
  constexpr index_t last_chunk = 0x49454e44;    // IEND
  constexpr index_t exif_chunk = 0x65584966;    // eXIf
  image_header header{{field(20, 4), field(16, 4)}};
  // stb_image would find the true size further on, and decode that.
  if (field(12, 4) != header_chunk)
    refuse("it is damaged, or of a kind that is not supported (no IHDR at its start)");
  require_workable(header.shape);
  for (index_t at = 8; field(at + 4, 4) != last_chunk; at += field(at, 4) + 12) {
    // stb_image ignores these, and would make a wrong picture of a damaged file.
    if (field(at + 8 + field(at, 4), 4) != crc_of(field.bytes.substr(at + 4, field(at, 4) + 4)))
      refuse("it is damaged (a checksum does not match)");
    if (field(at + 4, 4) == exif_chunk)
      header.orientation = orientation_in(field.bytes.substr(at + 8, field(at, 4)));
  }
  return header;
}

image_header read_jpeg(const fields& field) {
  constexpr index_t start_of_scan = 0xda;
  constexpr index_t application_1 = 0xe1;
  constexpr std::string_view exif = "Exif\0\0"sv;
  image_header header;
  index_t at = 2;
  while (field(at, 1) != 0xff || field(at + 1, 1) != start_of_scan) {
    const index_t marker = field(at + 1, 1);
    if (field(at, 1) != 0xff || marker == 0xff) {  // Padding.
      ++at;
      continue;
    }
    const index_t length = field(at + 2, 2);
    const std::string_view segment = field.bytes.substr(at + 4, std::max<index_t>(length - 2, 0));
    const bool starts_frame = marker / 16 == 0xc && (marker % 4 != 0 || marker == 0xc0);
    if (starts_frame) {
      header.shape = {field(at + 5, 2), field(at + 7, 2)};
      require_workable(header.shape);  // Of each frame, since stb_image decodes the first.
    }
    if (marker == application_1 && segment.starts_with(exif))
      header.orientation = orientation_in(segment.substr(exif.size()));
    at += 2 + length;
  }
  require_workable(header.shape);
  if (field.bytes.find("\xff\xd9", at) == std::string_view::npos) refuse_truncated();
  return header;
}

}  // namespace

image_header read_image_header(std::string_view bytes) {
  if (bytes.starts_with("BM")) return read_bmp({bytes, std::endian::little});
  if (bytes.starts_with("\x89PNG")) return read_png({bytes, std::endian::big});
  if (bytes.starts_with("\xff\xd8")) return read_jpeg({bytes, std::endian::big});
  refuse(bytes.empty() ? "the file is empty" : "it is not a BMP, PGM, PPM, PNG or JPEG image");
}

}  // namespace paraxis::detail
