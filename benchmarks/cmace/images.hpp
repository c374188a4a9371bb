#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <paraxis/core/image_shape.hpp>

namespace paraxis::bench::cmace_family {

using images = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Seeded pictures, one a row: a few long waves and some grain, over every grey level.
images draw_images(index_t count, image_shape shape, std::uint64_t seed);

}  // namespace paraxis::bench::cmace_family
