// The best rank-k approximations of a grey picture.
//
//   example_compress_image [PICTURE.pgm] [--out FOLDER]
//
// Without a picture it draws one. With a folder, it writes the original and each approximation there.

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <paraxis/svd.hpp>
#include <string>

#include "picture_program.hpp"
#include "pnm.hpp"

namespace {

/// A smooth sky and an upright house need few terms; the sun's rim and the hills' slopes need many.
Eigen::MatrixXf draw_landscape() {
  return Eigen::MatrixXf::NullaryExpr(240, 320, [](Eigen::Index row, Eigen::Index col) {
    const double x = static_cast<double>(col) / 240;
    const double y = static_cast<double>(row) / 240;
    const auto within = [&](double left, double right, double top, double bottom) {
      return x > left && x < right && y > top && y < bottom;
    };
    if (within(0.27, 0.33, 0.68, 0.85) || within(0.39, 0.46, 0.64, 0.72)) return 0.1F;
    if (within(0.22, 0.5, 0.58, 0.85)) return 0.9F;
    if (y <= 0.58 && y > 0.42 + std::abs(x - 0.36)) return 0.2F;
    if (y > 0.68 + 0.07 * std::sin(7 * x)) return static_cast<float>(0.35 + 0.05 * std::sin(60 * y + 9 * x));
    return std::hypot(x - 1, y - 0.25) < 0.12 ? 1.0F : static_cast<float>(0.5 + 0.45 * y);
  });
}

void compress(const Eigen::MatrixXf& picture, const std::filesystem::path& folder) {
  paraxis::svd<float> svd;
  svd.compute(picture);
  if (!folder.empty()) {
    std::filesystem::create_directories(folder);
    pnm::write(folder / "original.pgm", pnm::grey, picture);
  }

  std::printf("A picture of %td x %td pixels\n\nRank  Storage   Error\n", picture.cols(), picture.rows());
  for (const Eigen::Index rank : {1, 2, 5, 10, 20, 50, 100}) {
    if (rank > svd.singular_values().size()) break;
    const Eigen::MatrixXf nearest = svd.approximation(rank);
    // Each term is a column of U, a column of V and a singular value.
    const auto numbers = static_cast<double>(rank * (picture.rows() + picture.cols() + 1));
    const double error = svd.rank() == 0 ? 0 : (picture - nearest).norm() / picture.norm();
    std::printf("%4td  %6.1f%%  %5.2f%%\n", rank, 100 * numbers / static_cast<double>(picture.size()),
                100 * error);
    if (!folder.empty()) pnm::write(folder / ("rank-" + std::to_string(rank) + ".pgm"), pnm::grey, nearest);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_picture_program(argc, argv, "example_compress_image [PICTURE.pgm] [--out FOLDER]",
                             [](const auto& input, const auto& folder) {
                               compress(input.empty() ? draw_landscape() : pnm::read(input, pnm::grey),
                                        folder);
                             });
}
