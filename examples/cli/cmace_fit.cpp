#include "cmace_fit.hpp"

#include <Eigen/Core>
#include <paraxis/cmace.hpp>
#include <paraxis/mace.hpp>
#include <paraxis/noise.hpp>
#include <paraxis/random_projection.hpp>

#include "console.hpp"
#include "stopwatch.hpp"
#include "with_backend.hpp"

namespace cli {
namespace {

using image_rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class Filter>
filter_result use(Filter filter, const image_rows& x, const std::vector<double>& targets,
                  const image_stack& images) {
  filter.fit(x.topRows(std::ssize(targets)), targets);
  const Eigen::VectorXd scores = filter.score(x.bottomRows(x.rows() - std::ssize(targets)));
  filter_result result{.scores = {scores.begin(), scores.end()}};
  if constexpr (requires { filter.sigma(); }) result.sigma = filter.sigma();
  for (const paraxis::warning& warning : filter.warnings()) {
    std::vector<std::string> files;
    files.reserve(warning.rows.size());
    for (const index_t row : warning.rows) files.push_back(images.files[row]);
    result.warnings.push_back(warning.message + ": " + some_of(files));
  }
  return result;
}

template <class Backend>
filter_result run(const image_stack& images, const std::vector<double>& targets,
                  const cmace_settings& settings, const Backend& backend) {
  progress_line progress;
  paraxis::cmace_options options = settings.options;
  options.progress = progress.callback();
  options.shape = images.shape;

  image_rows x = image_rows::Map(images.pixels.data(), images.count(), images.shape.pixels());
  auto probes = x.bottomRows(x.rows() - std::ssize(targets));
  if (settings.noise_db && probes.rows() > 0)
    probes = paraxis::add_noise(backend, probes, *settings.noise_db, settings.backend.seed);
  if (settings.project) {
    if (*settings.project > x.cols())
      refuse("--project ", *settings.project, " is more than the images' ", x.cols(), " pixels");
    x = paraxis::random_projection<double, Backend>({*settings.project, settings.backend.seed}, backend)
            .fit_transform(x);
    options.shape = {1, *settings.project};
  }

  if (settings.filter == filter_kind::mace && std::ssize(targets) > x.cols() && options.regularization == 0) {
    refuse("--filter mace cannot meet ", targets.size(), " targets with ", count_of(x.cols(), "value"),
           " an image; keep more, or pass --regularization");
  }
  if (settings.filter == filter_kind::cmace)
    return use(paraxis::cmace<double, Backend>(options, backend), x, targets, images);
  const paraxis::mace_options linear{options.shape, options.shifts, options.regularization,
                                     options.white_noise, options.progress};
  return use(paraxis::mace<double, Backend>(linear, backend), x, targets, images);
}

/// One flat image among others does no harm, but a filter learns nothing from flat ones alone.
void require_some_pattern(const image_stack& images, const std::vector<double>& targets) {
  const auto x = image_rows::Map(images.pixels.data(), std::ssize(targets), images.shape.pixels());
  if (x.rowwise().minCoeff() != x.rowwise().maxCoeff()) return;
  refuse("every training image is blank: ", some_of({images.files.begin(), images.files.begin() + x.rows()}));
}

}  // namespace

filter_result fit_and_score(const image_stack& images, const std::vector<double>& targets,
                            const cmace_settings& settings) try {
  require_some_pattern(images, targets);
  const stopwatch watch;
  filter_result result = with_backend(
      settings.backend, [&](const auto& backend) { return run(images, targets, settings, backend); });
  result.fit_seconds = watch.seconds();
  if (settings.type == dtype::f32) {
    for (double& score : result.scores) score = static_cast<float>(score);
  }
  return result;
} catch (const paraxis::conflicting_images& fault) {
  const std::string image = quote(images.files[fault.image()]);
  const std::optional<index_t> other = fault.other();
  if (!other) refuse("the training image ", image, " is blank, so it can only score 0; leave it out");
  refuse("the training image ", image, " repeats ", quote(images.files[*other]),
         ", or follows from it and others, so that no filter meets both targets; leave one out, or pass "
         "--regularization");
}

}  // namespace cli
