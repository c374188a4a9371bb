// Only our own image code: stb_image is not hardened, as docs/files.md says.

#include <algorithm>

#include "fuzz.hpp"
#include "image_header.hpp"
#include "paraxis/io/image.hpp"
#include "raster.hpp"

namespace paraxis::fuzz {
namespace {

void check_netpbm(std::string_view input) {
  // Straight from the input, since a read past the end of a mapped file would go unnoticed.
  const detail::raster picture = detail::decode_netpbm(input);
  if (picture.shape.pixels() > std::ssize(input)) fail("there are more pixels than bytes");
  const io::grey_image image = io::read_image(file_holding(input), {.resize = image_shape{3, 2}});
  if (!std::ranges::all_of(image.pixels, [](double grey) { return grey >= 0 && grey <= 255; }))
    fail("a pixel is beyond black or white");
}

void check_image_header(std::string_view input) {
  const auto [shape, orientation] = detail::read_image_header(input);
  if (!is_accepted([checked = shape] { detail::require_workable(checked); }) || orientation < 1 ||
      orientation > 8)
    fail("the header gives an impossible shape or orientation");
}

}  // namespace

void check_image(std::string_view input) {
  is_accepted([&] { detail::is_netpbm(input) ? check_netpbm(input) : check_image_header(input); });
}

}  // namespace paraxis::fuzz
