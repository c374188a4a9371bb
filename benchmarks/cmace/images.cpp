#include "cmace/images.hpp"

#include <algorithm>
#include <cmath>
#include <paraxis/core/random.hpp>

namespace paraxis::bench::cmace_family {

images draw_images(index_t count, image_shape shape, std::uint64_t seed) {
  images drawn(count, shape.pixels());
#pragma omp parallel for
  for (index_t i = 0; i < count; ++i) {
    const std::uint64_t stream = detail::substream(seed, i);
    const auto wave = [&](index_t length, std::uint64_t draw) -> Eigen::ArrayXd {
      const double turn = 12 * detail::signed_uniform(stream, draw);
      return (Eigen::ArrayXd::LinSpaced(length, 0, turn) + 3 * detail::signed_uniform(stream, draw + 1))
          .sin();
    };
    const Eigen::ArrayXd down = wave(shape.height, 0);
    const Eigen::ArrayXd across = wave(shape.width, 2);
    for (index_t pixel = 0; pixel < shape.pixels(); ++pixel) {
      const double grey = 128 + 60 * (down[pixel / shape.width] + across[pixel % shape.width]) +
                          15 * detail::signed_uniform(stream, 4 + pixel);
      drawn(i, pixel) = static_cast<std::uint8_t>(std::clamp(grey, 0.0, 255.0));
    }
  }
  return drawn;
}

}  // namespace paraxis::bench::cmace_family
