// Learns a pattern from three noisy pictures of it, and finds its copies among look-alikes in a larger scene.
//
//   example_find_pattern [--out FOLDER]     writes scene.pgm and scores.pgm there

#include <Eigen/Core>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <paraxis/paraxis.hpp>

#include "picture_program.hpp"
#include "pnm.hpp"

namespace {

constexpr Eigen::Index side = 32;

/// A flower of so many petals, in grey levels.
Eigen::MatrixXd flower(int petals) {
  return Eigen::MatrixXd::NullaryExpr(side, side, [&](Eigen::Index row, Eigen::Index col) {
    const double y = static_cast<double>(row) - 15.5;
    const double x = static_cast<double>(col) - 15.5;
    const double radius = std::hypot(x, y);
    if (radius < 3) return 20.0;
    return radius < 10 + 5 * std::cos(petals * std::atan2(y, x)) ? 250 - 6 * radius : 80;
  });
}

void find(const std::filesystem::path& input, const std::filesystem::path& folder) {
  if (!input.empty()) throw std::runtime_error("this example draws its own pictures");
  const paraxis::default_backend backend;
  const Eigen::RowVectorXd wanted = flower(5).reshaped<Eigen::RowMajor>().transpose();  // An image is a row.
  paraxis::cmace<> filter({.sigma = 30, .shape = paraxis::image_shape{side, side}});
  filter.fit(paraxis::add_noise(backend, wanted.replicate(3, 1), 20));

  Eigen::MatrixXd scene = Eigen::MatrixXd::Constant(160, 240, 80);
  scene.block(20, 30, side, side) = scene.block(110, 170, side, side) = flower(5);
  scene.block(15, 140, side, side) = flower(4);
  scene.block(70, 90, side, side) = flower(6);
  scene.block(115, 20, side, side) = flower(7);
  scene = paraxis::add_noise(backend, scene.reshaped().transpose(), 10).reshaped(160, 240).eval();

  const paraxis::search_result<double> found = filter.search(scene, {.peaks = 4});
  std::puts("Row  Column  Score");
  for (const paraxis::peak& peak : found.peaks)
    std::printf("%3d  %6d  %5.2f\n", static_cast<int>(peak.row), static_cast<int>(peak.column), peak.score);

  if (folder.empty()) return;
  std::filesystem::create_directories(folder);
  pnm::write(folder / "scene.pgm", pnm::grey, (scene / 255).cast<float>());
  pnm::write(folder / "scores.pgm", pnm::grey, (found.scores / found.peaks.front().score).cast<float>());
}

}  // namespace

int main(int argc, char** argv) {
  return run_picture_program(argc, argv, "example_find_pattern [--out FOLDER]", find);
}
