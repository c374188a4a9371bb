#include "cmace_fit.hpp"

#include <Eigen/Core>
#include <paraxis/cmace.hpp>
#include <paraxis/mace.hpp>
#include <paraxis/noise.hpp>
#include <paraxis/random_projection.hpp>
#include <utility>

#include "console.hpp"
#include "load_step.hpp"
#include "stopwatch.hpp"
#include "with_backend.hpp"

namespace cli {
namespace {

using image_rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// `model` is set if the filter is to be saved.
template <class Filter>
filter_result use(Filter filter, const image_rows& x, const std::vector<double>& targets,
                  const image_stack& images, std::optional<paraxis::io::model_file> model) {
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
  if (model) result.model = model->add(filter);
  return result;
}

template <class Backend>
filter_result run(const image_stack& images, const std::vector<double>& targets,
                  const cmace_settings& settings, const Backend& backend) {
  progress_line progress;
  paraxis::cmace_options options = settings.options;
  options.progress = progress.callback();
  options.shape = images.shape;
  std::optional<paraxis::io::model_file> model;
  if (settings.save) model.emplace();

  image_rows x = image_rows::Map(images.pixels.data(), images.count(), images.shape.pixels());
  auto probes = x.bottomRows(x.rows() - std::ssize(targets));
  if (settings.noise_db && probes.rows() > 0)
    probes = paraxis::add_noise(backend, probes, *settings.noise_db, settings.backend.seed);
  if (settings.project) {
    if (*settings.project > x.cols())
      refuse("--project ", *settings.project, " is more than the images' ", x.cols(), " pixels");
    paraxis::random_projection<double, Backend> projection({*settings.project, settings.backend.seed},
                                                           backend);
    x = projection.fit_transform(x);
    if (model) model->add(projection);
    options.shape = {1, *settings.project};
  }

  if (settings.filter == filter_kind::mace && std::ssize(targets) > x.cols() && options.regularization == 0) {
    refuse("--filter mace cannot meet ", targets.size(), " targets with ", count_of(x.cols(), "value"),
           " an image; keep more, or pass --regularization");
  }
  if (settings.filter == filter_kind::cmace)
    return use(paraxis::cmace<double, Backend>(options, backend), x, targets, images, std::move(model));
  const paraxis::mace_options linear{options.shape, options.shifts, options.regularization,
                                     options.white_noise, options.progress};
  return use(paraxis::mace<double, Backend>(linear, backend), x, targets, images, std::move(model));
}

/// One flat image among others does no harm, but a filter learns nothing from flat ones alone.
void require_some_pattern(const image_stack& images, const std::vector<double>& targets) {
  const auto x = image_rows::Map(images.pixels.data(), std::ssize(targets), images.shape.pixels());
  if (x.rowwise().minCoeff() != x.rowwise().maxCoeff()) return;
  refuse("every training image is blank: ", some_of({images.files.begin(), images.files.begin() + x.rows()}));
}

template <class T, class Backend>
using cmace_bank = paraxis::filter_bank<paraxis::cmace<T, Backend>>;
template <class T, class Backend>
using mace_bank = paraxis::filter_bank<paraxis::mace<T, Backend>>;

constexpr auto filter_step = []<class T>(T, const auto& filter) {
  return model_step{
      mapping<T>([filter](const auto& x) { return filter.score(x); }), {"score"}, {}, filter.options().shape};
};

constexpr auto bank_step = []<class T>(T, const auto& bank) {
  return model_step{
      mapping<T>([bank](const auto& x) { return bank.predict(x); }), {"class"}, {}, bank.options().shape};
};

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

model_step load_projection(const paraxis::io::model_file& file, const backend_settings& backend) {
  return load_step<paraxis::random_projection>(file, backend, []<class T>(T, const auto& projection) {
    return model_step{mapping<T>([projection](const auto& x) { return projection.transform(x); }),
                      numbered("P", projection.options().components)};
  });
}

model_step load_cmace(const paraxis::io::model_file& file, const backend_settings& backend) {
  return load_step<paraxis::cmace>(file, backend, filter_step);
}

model_step load_mace(const paraxis::io::model_file& file, const backend_settings& backend) {
  return load_step<paraxis::mace>(file, backend, filter_step);
}

model_step load_cmace_bank(const paraxis::io::model_file& file, const backend_settings& backend) {
  return load_step<cmace_bank>(file, backend, bank_step);
}

model_step load_mace_bank(const paraxis::io::model_file& file, const backend_settings& backend) {
  return load_step<mace_bank>(file, backend, bank_step);
}

}  // namespace cli
