#include <algorithm>

#include "fuzz.hpp"
#include "paraxis/io/image.hpp"
#include "raster.hpp"

namespace paraxis::fuzz {

void check_image(std::string_view input) {
  // A few compressed bytes can ask for more memory than a fuzzer allows, so those formats are left to the
  // fuzzers of their own libraries.
  if (input.starts_with("\x89PNG") || input.starts_with("\xFF\xD8")) return;
  if (detail::upright({{2, 3}, 255, {0, 1, 2, 3, 4, 5}}, input).greys.size() != 6)
    fail("turning lost pixels");
  is_accepted([&] {
    // Straight from the input, since a read past the end of a mapped file would go unnoticed.
    const detail::raster picture = detail::decode_raster(input);
    if (picture.shape.pixels() > 8 * std::ssize(input)) fail("there are more pixels than bits");
    const io::grey_image image = io::read_image(file_holding(input), {.resize = image_shape{3, 2}});
    if (!std::ranges::all_of(image.pixels, [](double grey) { return grey >= 0 && grey <= 255; }))
      fail("a pixel is beyond black or white");
  });
}

}  // namespace paraxis::fuzz
