#include "cmace_fit.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <paraxis/cmace.hpp>
#include <paraxis/mace.hpp>
#include <paraxis/noise.hpp>
#include <paraxis/random_projection.hpp>
#include <utility>

#include "as_eigen.hpp"
#include "console.hpp"
#include "gather.hpp"
#include "load_step.hpp"
#include "stopwatch.hpp"
#include "with_backend.hpp"

namespace cli {
namespace {

using image_rows = row_major_matrix<double>;

std::vector<double> own_targets(const std::vector<double>& targets) {
  const index_range own = share_of({0, std::ssize(targets)});
  return {targets.begin() + own.first, targets.begin() + own.end};
}

/// `model` is set if the filter is to be kept.
template <class Filter>
filter_result use(Filter filter, const image_rows& x, const std::vector<double>& targets,
                  const image_stack& images, std::optional<paraxis::io::model_file> model) {
  filter.fit(x.topRows(std::ssize(targets)), targets);
  const Eigen::VectorXd scores = filter.score(x.bottomRows(x.rows() - std::ssize(targets)));
  filter_result result;
  for (const std::vector<double>& of_rank : job::gather_values(widen(scores)))
    result.scores.insert(result.scores.end(), of_rank.begin(), of_rank.end());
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

/// Adds any noise to the images from `first_probe` on, and then projects them all.
template <class Backend>
image_rows prepare(const image_stack& images, index_t first_probe, const cmace_settings& settings,
                   const Backend& backend, std::optional<paraxis::io::model_file>& model) {
  image_rows x = image_rows::Map(images.pixels.data(), images.count_read(), images.shape.pixels());
  auto probes = x.bottomRows(x.rows() - first_probe);
  if (settings.noise_db && probes.rows() > 0)
    probes = paraxis::add_noise(backend, probes, *settings.noise_db, settings.backend.seed);
  if (!settings.project) return x;
  if (*settings.project > x.cols())
    refuse("--project ", *settings.project, " is more than the images' ", x.cols(), " pixels");
  paraxis::random_projection<double, Backend> projection({*settings.project, settings.backend.seed}, backend);
  x = projection.fit_transform(x);
  if (model) model->add(projection);
  return x;
}

filter_result run(const image_stack& images, const std::vector<double>& targets,
                  const cmace_settings& settings) {
  progress_line progress;
  paraxis::cmace_options options = settings.options;
  options.progress = progress.callback();
  options.shape = settings.project ? paraxis::image_shape{1, *settings.project} : images.shape;
  std::optional<paraxis::io::model_file> model;
  if (settings.save || !settings.search.scenes.empty()) model.emplace();

  const std::vector<double> own = own_targets(targets);
  const image_rows x = with_backend(settings.backend, [&](const auto& backend) {
    return prepare(images, std::ssize(own), settings, backend, model);
  });
  if (settings.filter == filter_kind::mace && std::ssize(targets) > x.cols() && options.regularization == 0) {
    refuse("--filter mace cannot meet ", targets.size(), " targets with ", count_of(x.cols(), "value"),
           " an image; keep more, or pass --regularization");
  }
  return with_shared_backend(settings.backend, [&]<class Backend>(const Backend& backend) {
    if (settings.filter == filter_kind::cmace)
      return use(paraxis::cmace<double, Backend>(options, backend), x, own, images, std::move(model));
    const paraxis::mace_options linear{options.shape, options.shifts, options.regularization,
                                       options.white_noise, options.progress};
    return use(paraxis::mace<double, Backend>(linear, backend), x, own, images, std::move(model));
  });
}

/// One flat image among others does no harm, but a filter learns nothing from flat ones alone.
void require_some_pattern(const image_stack& images, const std::vector<double>& targets) {
  const auto x =
      image_rows::Map(images.pixels.data(), std::ssize(own_targets(targets)), images.shape.pixels());
  const bool has_pattern = x.rowwise().minCoeff() != x.rowwise().maxCoeff();
  if (std::ranges::count(job::gather_values(has_pattern), true) > 0) return;
  refuse("every training image is blank: ",
         some_of({images.files.begin(), images.files.begin() + std::ssize(targets)}));
}

template <class T, class Backend>
using cmace_bank = paraxis::filter_bank<paraxis::cmace<T, Backend>>;
template <class T, class Backend>
using mace_bank = paraxis::filter_bank<paraxis::mace<T, Backend>>;

template <class Filter>
scene_searcher searcher_of(const Filter& filter) {
  return [filter](const paraxis::io::grey_image& scene, const paraxis::search_options& options) {
    auto found = filter.search(
        paraxis::host_view(scene.pixels.data(), scene.shape.height, scene.shape.width, paraxis::row_major),
        options);
    return paraxis::search_result<double>{found.scores.template cast<double>(), std::move(found.peaks)};
  };
}

constexpr auto filter_step = []<class T>(T, const auto& filter) {
  model_step step{
      mapping<T>([filter](const auto& x) { return filter.score(x); }), {"score"}, {}, filter.options().shape};
  if (step.shape) step.search = searcher_of(filter);
  return step;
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
  filter_result result = run(images, targets, settings);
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
