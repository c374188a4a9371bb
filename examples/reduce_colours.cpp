// A picture redrawn in a few colours, which k-means chooses.
//
//   example_reduce_colours [PICTURE.ppm] [--out FOLDER]
//
// Without a picture it draws one. With a folder, it writes the original and each reduction there.

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <paraxis/kmeans.hpp>
#include <string>

#include "picture_program.hpp"
#include "pnm.hpp"

namespace {

/// The sky fades from blue to orange, so a small palette leaves bands in it.
Eigen::Vector3d sunset_at(double x, double y) {
  if (y > 0.8 + 0.06 * std::sin(5 * x + 2)) return Eigen::Vector3d(0.2, 0.55, 0.2) * (2.8 - 2.2 * y);
  if (y > 0.64 + 0.08 * std::sin(8 * x)) return Eigen::Vector3d(0.35, 0.2, 0.45) * (1.2 - 0.4 * x);
  const double from_sun = std::hypot(x - 0.95, y - 0.45);
  if (from_sun < 0.11) return {1, 0.95, 0.6};
  const double glow = std::exp(-4 * from_sun * from_sun);
  return (1 - glow) * Eigen::Vector3d(0.1 + 0.7 * y, 0.25 + 0.2 * y, 0.7) +
         glow * Eigen::Vector3d(1, 0.6, 0.25);
}

Eigen::MatrixXf draw_sunset() {
  return Eigen::MatrixXf::NullaryExpr(240, Eigen::Index{3} * 320, [](Eigen::Index row, Eigen::Index col) {
    const Eigen::Index across = col / 3;
    return static_cast<float>(
        sunset_at(static_cast<double>(across) / 240, static_cast<double>(row) / 240)(col % 3));
  });
}

void reduce(const Eigen::MatrixXf& picture, const std::filesystem::path& folder) {
  if (!folder.empty()) {
    std::filesystem::create_directories(folder);
    pnm::write(folder / "original.ppm", pnm::colour, picture);
  }
  // A row for each pixel: its red, green and blue.
  const Eigen::MatrixXf pixels = picture.reshaped<Eigen::RowMajor>(picture.size() / 3, 3);

  std::printf("A picture of %td x %td pixels\n\nColours  RMS error\n", picture.cols() / 3, picture.rows());
  for (const Eigen::Index colours : {2, 4, 8, 16, 64}) {
    paraxis::kmeans<float> kmeans({.clusters = colours});
    try {
      kmeans.fit(pixels);
    } catch (const paraxis::too_few_distinct_rows&) {
      std::printf("The picture has fewer than %td colours\n", colours);
      break;
    }
    std::printf("%7td  %8.2f%%\n", colours,
                100 * std::sqrt(kmeans.inertia() / static_cast<double>(pixels.size())));

    if (folder.empty()) continue;
    const Eigen::MatrixXf reduced = kmeans.centroids()(kmeans.labels(), Eigen::seqN(0, 3));
    pnm::write(folder / ("colours-" + std::to_string(colours) + ".ppm"), pnm::colour,
               reduced.reshaped<Eigen::RowMajor>(picture.rows(), picture.cols()));
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_picture_program(argc, argv, "example_reduce_colours [PICTURE.ppm] [--out FOLDER]",
                             [](const auto& input, const auto& folder) {
                               reduce(input.empty() ? draw_sunset() : pnm::read(input, pnm::colour), folder);
                             });
}
