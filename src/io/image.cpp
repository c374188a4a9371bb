#include "paraxis/io/image.hpp"

#include <algorithm>
#include <system_error>

#include "bytes.hpp"
#include "raster.hpp"

namespace paraxis::detail {
namespace {

/// Calls `add(old, overlap)` for each of `from` cells that cell `place` of `to` covers. The overlaps are
/// whole numbers, and add up to `from`.
template <class Add>
void for_each_covered(index_t place, index_t from, index_t to, Add add) {
  const index_t start = place * from;
  const index_t end = start + from;
  for (index_t old = start / to; old * to < end; ++old)
    add(old, std::min(end, (old + 1) * to) - std::max(start, old * to));
}

/// The sums are exact, so a flat area keeps its grey, and a picture of the same size its every pixel.
io::grey_image resample(const raster& picture, const io::rectangle& part, image_shape shape) {
  io::grey_image image{shape, {}};
  image.pixels.reserve(shape.pixels());
  const auto whole = static_cast<double>(part.width * part.height * picture.white);
  for (index_t y = 0; y < shape.height; ++y) {
    for (index_t x = 0; x < shape.width; ++x) {
      index_t sum = 0;
      for_each_covered(y, part.height, shape.height, [&](index_t line, index_t down) {
        const std::uint16_t* greys = &picture.greys[(part.y + line) * picture.shape.width + part.x];
        for_each_covered(x, part.width, shape.width,
                         [&](index_t at, index_t across) { sum += greys[at] * down * across; });
      });
      image.pixels.push_back(static_cast<double>(255 * sum) / whole);
    }
  }
  return image;
}

io::grey_image decode_image(std::string_view bytes, const io::image_options& options) {
  const raster picture = decode_raster(bytes);
  const auto [height, width] = picture.shape;
  const io::rectangle part = options.crop.value_or(io::rectangle{0, 0, width, height});
  if (std::min(part.x, part.y) < 0 || std::min(part.width, part.height) < 1 || part.width > width - part.x ||
      part.height > height - part.y) {
    refuse("the crop ", part.x, ',', part.y, ',', part.width, ',', part.height, " does not lie within its ",
           width, " x ", height, " pixels");
  }
  return resample(picture, part, options.resize.value_or(image_shape{part.height, part.width}));
}

}  // namespace

raster decode_raster(std::string_view bytes) {
  if (is_netpbm(bytes)) return decode_netpbm(bytes);
  if (bytes.starts_with("BM")) return decode_bmp(bytes);
  if (bytes.starts_with("\x89PNG")) return decode_png(bytes);
  if (bytes.starts_with("\xFF\xD8")) return decode_jpeg(bytes);
  refuse(bytes.empty() ? "the file is empty" : "it is not a BMP, PGM, PPM, PNG or JPEG image");
}

}  // namespace paraxis::detail

paraxis::io::grey_image paraxis::io::read_image(const std::filesystem::path& path,
                                                const image_options& options) {
  if (options.resize) detail::require_workable(*options.resize);
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) detail::refuse(path, " is a folder, not an image");
  const detail::shared_bytes file = detail::load_bytes(path);
  try {
    return detail::decode_image(file.view, options);
  } catch (const invalid_input& fault) {
    detail::refuse(path, ": ", fault.what());
  }
}
