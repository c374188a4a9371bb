// Prints how MACE, CMACE and projected CMACE gain from more training images, and draws their ROC curves.
//
//   example_compare_filters FOLDER PLOT.svg     FOLDER holds the faces of the Olivetti Research Laboratory

#include <chrono>
#include <cstdio>
#include <fstream>
#include <paraxis/plot.hpp>
#include <stdexcept>
#include <vector>

#include "orl_faces.hpp"

namespace {

/// Trains a filter on each subject's first `count` photos, and tries it on everyone's last three. Prints the
/// area under the curve of all those scores, and a fit's time.
template <class Filter>
paraxis::roc_curve try_filter(Filter filter, const Eigen::MatrixXd& faces, int count) {
  std::vector<double> genuine;
  std::vector<double> impostors;
  std::chrono::duration<double, std::milli> taken{};
  for (int subject = 0; subject < orl::subjects; ++subject) {
    const auto start = std::chrono::steady_clock::now();
    filter.fit(faces.middleRows(Eigen::Index{subject} * orl::photos, count));
    taken += std::chrono::steady_clock::now() - start;
    const Eigen::VectorXd scores = filter.score(faces);
    for (int row = 0; row < scores.size(); ++row) {
      if (row % orl::photos >= 7) (row / orl::photos == subject ? genuine : impostors).push_back(scores[row]);
    }
  }
  paraxis::roc_curve curve(genuine, impostors);
  std::printf(" %.3f | %.2f ms |", curve.area(), taken.count() / orl::subjects);
  return curve;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: example_compare_filters FOLDER PLOT.svg");
  constexpr paraxis::image_shape shape{32, 32};
  const Eigen::MatrixXd faces = orl::read(argv[1], {.resize = shape}, shape.pixels());
  const Eigen::MatrixXd projected = paraxis::random_projection<>({.components = 256}).fit_transform(faces);

  std::puts(
      "| Images | MACE | Its fit | CMACE | Its fit | Projected CMACE | Its fit "
      "|\n|---|---|---|---|---|---|---|");
  for (const int count : {1, 2, 3, 5, 7}) {
    std::printf("| %d |", count);
    const std::vector<paraxis::plot::named_curve> curves{
        {"MACE", try_filter(paraxis::mace<>({.shape = shape}), faces, count)},
        {"CMACE", try_filter(paraxis::cmace<>(), faces, count)},
        {"Projected CMACE", try_filter(paraxis::cmace<>(), projected, count)}};
    std::puts("");
    if (count != 5) continue;
    std::ofstream file(argv[2]);
    if (!(file << paraxis::plot::roc_curves(curves, {.title = "Five training photos"}) << std::flush))
      throw std::runtime_error("the plot could not be written");
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
