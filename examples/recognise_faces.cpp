// Prints the recognition table of docs/filters.md, from the faces of the Olivetti Research Laboratory.
//
//   example_recognise_faces FOLDER [DRAWS]     FOLDER holds s1/1.pgm to s40/10.pgm

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "orl_faces.hpp"

namespace {

using orl::photos;
using orl::subjects;

constexpr int trained = 5;
constexpr std::array widths{5.0, 10.0, 20.0, 40.0};
constexpr int folds = 2;
constexpr int shift_choices = 4;

using images = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
/// Each subject's rows of the table of faces.
using split = std::vector<std::vector<int>>;

struct faces {
  paraxis::image_shape shape;
  std::array<images, 3> versions;  ///< Clean, at 20 dB and at 10 dB.
};

images as_8_bit(const Eigen::MatrixXd& pixels) {
  return pixels.array().round().max(0).min(255).cast<std::uint8_t>();
}

faces read_faces(const std::filesystem::path& folder, const paraxis::io::image_options& options,
                 paraxis::image_shape shape) {
  const Eigen::MatrixXd pixels = orl::read(folder, options, shape.pixels());
  const auto noisy = [&](int decibels) {
    return as_8_bit(paraxis::add_noise(paraxis::default_backend{}, pixels, decibels, decibels));
  };
  return {shape, {as_8_bit(pixels), noisy(20), noisy(10)}};
}

/// Draw 0 is each subject's first five photos.
split training_rows(int draw) {
  std::mt19937 random(draw);
  split rows(subjects, std::vector<int>(photos));
  for (int subject = 0; subject < subjects; ++subject) {
    std::vector<int>& own = rows[subject];
    std::iota(own.begin(), own.end(), subject * photos);
    // Not std::shuffle, which differs between libraries.
    for (int i = 0; draw > 0 && i < trained; ++i) std::swap(own[i], own[i + random() % (photos - i)]);
    own.resize(trained);
  }
  return rows;
}

/// Trains on four of each subject's five photos, in each fold, and tries the forty left out.
/// Returns the sum of the areas under the ROC curves, for each multiple of `step` shifts.
template <class Filter>
Eigen::ArrayXd cross_validate(Filter filter, const images& clean, const split& rows, Eigen::Index step) {
  Eigen::ArrayXd areas = Eigen::ArrayXd::Zero(shift_choices);
  for (int fold = 0; fold < folds; ++fold) {
    images left_out(subjects, clean.cols());
    for (int subject = 0; subject < subjects; ++subject)
      left_out.row(subject) = clean.row(rows[subject][fold]);
    for (int subject = 0; subject < subjects; ++subject) {
      std::vector<int> own = rows[subject];
      own.erase(own.begin() + fold);
      filter.fit(clean(own, Eigen::indexing::all));
      for (int i = 0; i < areas.size(); ++i) {
        Eigen::VectorXd scores = filter.with_shifts(i * step).score(left_out);
        std::swap(scores[0], scores[subject]);
        areas[i] += paraxis::roc_curve(scores.head(1), scores.tail(subjects - 1)).area();
      }
    }
  }
  return areas;
}

/// The candidate, and the number of shifts, that do best on the training photos.
template <class Filter>
Filter tuned(const std::vector<Filter>& candidates, const faces& all, const split& rows) {
  const Eigen::Index step = all.shape.width / 32;
  Eigen::ArrayXXd areas(shift_choices, candidates.size());
  for (int i = 0; i < areas.cols(); ++i)
    areas.col(i) = cross_validate(candidates[i], all.versions[0], rows, step);
  Eigen::Index shift = 0;
  Eigen::Index candidate = 0;
  areas.maxCoeff(&shift, &candidate);
  return candidates[candidate].with_shifts(shift * step);
}

/// The subjects' mean area under the ROC curve, for each version of the 395 other photos.
template <class Filter, class Images>
Eigen::Array3d mean_areas(Filter filter, const std::array<Images, 3>& versions, const split& rows) {
  Eigen::Array3d areas = Eigen::Array3d::Zero();
  for (int subject = 0; subject < subjects; ++subject) {
    filter.fit(versions[0](rows[subject], Eigen::indexing::all));
    for (int version = 0; version < areas.size(); ++version) {
      const Eigen::VectorXd scores = filter.score(versions[version]);
      std::vector<double> genuine;
      std::vector<double> impostors;
      for (int row = 0; row < scores.size(); ++row) {
        if (std::ranges::count(rows[subject], row) == 0)
          (row / photos == subject ? genuine : impostors).push_back(scores[row]);
      }
      areas[version] += paraxis::roc_curve(genuine, impostors).area() / subjects;
    }
  }
  return areas;
}

/// `judge` may add to the name what it chose for photos 1 to 5.
void print_row(std::string name, int draws,
               const std::function<Eigen::Array3d(const split&, std::string&)>& judge) {
  const Eigen::Array3d first = judge(training_rows(0), name);
  Eigen::Array3d mean = Eigen::Array3d::Zero();
  std::string ignored;
  for (int draw = 1; draw <= draws; ++draw) mean += judge(training_rows(draw), ignored) / draws;
  std::printf("| %s | %.3f | %.3f | %.3f |", name.c_str(), first[0], first[1], first[2]);
  draws > 0 ? std::printf(" %.3f | %.3f | %.3f |\n", mean[0], mean[1], mean[2]) : std::printf(" | | |\n");
  std::fflush(stdout);
}

void print_table(const char* title, const faces& all, int draws) {
  std::printf(
      "| %s | Photos 1–5 | 20 dB | 10 dB | Random draws | 20 dB | 10 dB |\n|---|---|---|---|---|---|---|\n",
      title);
  const auto plainly = [&](const char* name, const auto& filter, const auto& versions) {
    print_row(name, draws,
              [&](const split& rows, std::string& /*name*/) { return mean_areas(filter, versions, rows); });
  };
  const paraxis::mace<> linear({.shape = all.shape});
  plainly("MACE", linear, all.versions);
  plainly("CMACE", paraxis::cmace<>(), all.versions);

  paraxis::random_projection<> projection({.components = 256});
  std::array<Eigen::MatrixXd, 3> projected;
  for (std::size_t i = 0; i < projected.size(); ++i)
    projected[i] = projection.fit_transform(all.versions[i].cast<double>());
  plainly("CMACE after projection to 256", paraxis::cmace<>(), projected);

  print_row("MACE, tuned", draws, [&](const split& rows, std::string& name) {
    const paraxis::mace<> best = tuned(std::vector{linear}, all, rows);
    name += " (shifts " + std::to_string(best.options().shifts) + ")";
    return mean_areas(best, all.versions, rows);
  });
  std::vector<paraxis::cmace<>> candidates;
  candidates.reserve(widths.size());
  for (const double sigma : widths)
    candidates.emplace_back(paraxis::cmace_options{.sigma = sigma, .shape = all.shape});
  print_row("CMACE, tuned", draws, [&](const split& rows, std::string& name) {
    const paraxis::cmace<> best = tuned(candidates, all, rows);
    name += " (σ = " + std::to_string(std::lround(best.options().sigma.value_or(0))) + ", shifts " +
            std::to_string(best.options().shifts) + ")";
    return mean_areas(best, all.versions, rows);
  });
  std::puts("");
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) throw std::runtime_error("usage: example_recognise_faces FOLDER [DRAWS]");
  const int draws = argc == 3 ? std::stoi(argv[2]) : 10;
  constexpr paraxis::image_shape small{32, 32};
  print_table("Whole faces at 32 × 32", read_faces(argv[1], {.resize = small}, small), draws);
  print_table("The 64 × 64 crop",
              read_faces(argv[1], {.crop = paraxis::io::rectangle{14, 32, 64, 64}}, {64, 64}), draws);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
