#pragma once

// The faces of the Olivetti Research Laboratory, from a folder that holds s1/1.pgm to s40/10.pgm.

#include <Eigen/Core>
#include <filesystem>
#include <paraxis/io/image.hpp>
#include <paraxis/paraxis.hpp>
#include <string>

namespace orl {

inline constexpr int subjects = 40;
inline constexpr int photos = 10;

/// A row for each photo, subject by subject. The options must give images of `pixels` pixels.
inline Eigen::MatrixXd read(const std::filesystem::path& folder, const paraxis::io::image_options& options,
                            Eigen::Index pixels) {
  Eigen::MatrixXd faces(subjects * photos, pixels);
  for (int row = 0; row < faces.rows(); ++row) {
    const auto file =
        folder / ("s" + std::to_string(row / photos + 1)) / (std::to_string(row % photos + 1) + ".pgm");
    faces.row(row) = Eigen::RowVectorXd::Map(paraxis::io::read_image(file, options).pixels.data(), pixels);
  }
  return faces;
}

}  // namespace orl
