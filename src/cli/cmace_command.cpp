#include "cmace_command.hpp"

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iterator>
#include <memory>
#include <optional>
#include <paraxis/roc_curve.hpp>
#include <set>
#include <span>

#include "cmace_fit.hpp"
#include "console.hpp"
#include "drawings.hpp"
#include "job.hpp"
#include "json_result.hpp"
#include "model_notes.hpp"
#include "model_output.hpp"

namespace cli {
namespace {

const std::vector<std::string> cmace_plots{"roc"};

struct trial {
  index_t trained;
  paraxis::image_shape shape;
  filter_result fit;
  paraxis::plot::named_scores test{};
  paraxis::plot::named_scores impostors{};
  std::optional<paraxis::roc_curve> curve{};
};

/// Those of `files` that are also among `others`, by whatever path.
std::vector<std::string> common_files(std::span<const std::string> files,
                                      std::span<const std::string> others) {
  const auto identity = [](const std::string& file) { return std::filesystem::weakly_canonical(file); };
  std::set<std::filesystem::path> known;
  std::ranges::transform(others, std::inserter(known, known.end()), identity);
  std::vector<std::string> common;
  std::ranges::copy_if(files, std::back_inserter(common),
                       [&](const std::string& file) { return known.contains(identity(file)); });
  return common;
}

void warn_of_unfair_trial(trial& done, std::span<const std::string> trained,
                          std::optional<double> wanted_rate) {
  const auto warn = [&](const char* fault, const std::vector<std::string>& files) {
    if (!files.empty())
      done.fit.warnings.push_back(sentence(fault, ", which distorts the rates: ", some_of(files)));
  };
  warn("--test holds training images", common_files(done.test.names, trained));
  warn("--impostors holds training images", common_files(done.impostors.names, trained));
  warn("--impostors holds images of --test", common_files(done.impostors.names, done.test.names));
  const index_t impostors = std::ssize(done.impostors.names);
  if (wanted_rate && *wanted_rate > 0 && *wanted_rate * static_cast<double>(impostors) < 1) {
    done.fit.warnings.push_back(sentence("a false-accept rate of ", *wanted_rate,
                                         " is too low to measure on ", count_of(impostors, "impostor")));
  }
}

trial run_trial(const cmace_settings& settings) {
  image_stack images;
  std::vector<double> targets(images.add("--train", settings.train), 1);
  images.add("--train-impostors", settings.train_impostors);
  const auto both = common_files(std::span(images.files).subspan(targets.size()),
                                 std::span(images.files).first(targets.size()));
  if (!both.empty()) refuse("--train and --train-impostors both hold ", some_of(both));
  targets.resize(images.count(), 0);
  const index_t tests = images.add("--test", settings.test);
  images.add("--impostors", settings.impostors);
  images.read(share_of({0, std::ssize(targets)}), settings.reading, settings.backend.memory);
  images.read(share_of({std::ssize(targets), images.count()}), settings.reading, settings.backend.memory);

  trial done{std::ssize(targets), images.shape, fit_and_score(images, targets, settings)};
  for (index_t i = 0; i < std::ssize(done.fit.scores); ++i) {
    paraxis::plot::named_scores& group = i < tests ? done.test : done.impostors;
    group.names.push_back(images.files[done.trained + i]);
    group.scores.push_back(done.fit.scores[i]);
  }
  if (done.impostors.names.empty()) return done;
  done.curve.emplace(done.test.scores, done.impostors.scores);
  warn_of_unfair_trial(done, std::span(images.files).first(done.trained), settings.false_accept_rate);
  return done;
}

json keys_of(const trial& done, const scene_search& search, const cmace_settings& settings) {
  json keys{{"filter", name_of(settings.filter)}, {"width", done.shape.width},
            {"height", done.shape.height},        {"sigma", done.fit.sigma ? json(*done.fit.sigma) : json()},
            {"files", done.test.names},           {"scores", done.test.scores}};
  if (search.is_wanted()) keys["scenes"] = search.scene_list();
  if (!done.curve) return keys;
  keys.update({{"impostor_files", done.impostors.names},
               {"impostor_scores", done.impostors.scores},
               {"auc", done.curve->area()},
               {"equal_error_rate", done.curve->equal_error_rate()}});
  if (settings.false_accept_rate) {
    const paraxis::roc_point point = done.curve->at_false_accept_rate(*settings.false_accept_rate);
    keys.update({{"threshold", point.threshold},
                 {"false_accept_rate", point.false_accept_rate},
                 {"true_accept_rate", point.true_accept_rate}});
  }
  return keys;
}

std::string judgement(const paraxis::roc_curve& curve, index_t impostors, std::optional<double> wanted_rate) {
  std::string text =
      sentence("Against ", count_of(impostors, "impostor"), ": AUC ", std::fixed, std::setprecision(4),
               curve.area(), ", equal error rate ", percent(curve.equal_error_rate()), '\n');
  if (!wanted_rate) return text;
  const paraxis::roc_point point = curve.at_false_accept_rate(*wanted_rate);
  if (point.true_accept_rate == 0)
    return text + "To accept so few impostors, a threshold must reject every test image\n";
  return sentence(text, "A threshold of ", point.threshold, " accepts ", percent(point.false_accept_rate),
                  " of the impostors and ", percent(point.true_accept_rate), " of the test images\n");
}

std::string outcome_of(const trial& done, const cmace_settings& settings) {
  std::string text =
      sentence(settings.filter == filter_kind::cmace ? "CMACE" : "MACE", " filter from ",
               count_of(done.trained, "image"), " of ", done.shape.width, " x ", done.shape.height, " pixels",
               settings.project ? sentence(", projected to ", *settings.project) : "",
               done.fit.sigma ? sentence("; sigma ", *done.fit.sigma) : "", '\n');
  if (done.curve)
    text += judgement(*done.curve, std::ssize(done.impostors.names), settings.false_accept_rate);
  return text;
}

std::string summary_of(const trial& done, const cmace_settings& settings) {
  constexpr index_t most_listed = 40;
  std::string text = outcome_of(done, settings);
  const index_t tests = std::ssize(done.test.names);
  if (tests > 0) text += "\n    Score  Image\n";
  for (index_t i = 0; i < std::min(tests, most_listed); ++i) {
    text += sentence(std::fixed, std::setprecision(6), std::setw(9), done.test.scores[i], "  ",
                     printable(done.test.names[i]), '\n');
  }
  if (tests > most_listed)
    text += sentence("The first ", most_listed, " of ", tests, "; --json prints them all.\n");
  return text;
}

std::string obstacle_of(const cmace_settings& settings) {
  if (settings.noise_db) return "--noise-db";
  return settings.search.scenes.empty() ? "" : "--search";
}

void run_cmace(const cmace_settings& settings) {
  check_cmace_flags(settings);
  model_output model_file(settings.save);
  picture_files pictures(settings.pictures, cmace_plots);
  scene_search search("--search", settings.search);
  if (pictures.wants("roc") && settings.impostors.empty())
    refuse("--plot draws a ROC curve, which needs --impostors");
  start_backend(settings.backend);
  trial done = run_trial(settings);
  for (const std::string& warning : done.fit.warnings) print_warning(warning);
  note_preparation(done.fit.model, {settings.reading, done.shape});
  model_file.write(done.fit.model);
  if (search.is_wanted())
    search.run(loaded_model(done.fit.model, settings.backend), settings.type, settings.backend.memory);
  draw_recognition(pictures, settings.pictures, outcome_of(done, settings), done.test, done.impostors);
  print_result(settings.json
                   ? json_result(keys_of(done, search, settings), settings.backend.kind, settings.type,
                                 done.fit.fit_seconds + search.seconds())
                   : summary_of(done, settings) + (search.is_wanted() ? '\n' + search.summary() : ""));
  search.commit();
  model_file.commit();
  pictures.commit();
}

}  // namespace

command cmace_command() {
  const auto settings = std::make_shared<cmace_settings>();
  return {
      "cmace",
      "Learn one class from a few images, and score others",
      "  paraxis cmace --train ann/ --test new/*.png --resize 32x32\n"
      "  paraxis cmace --train ann/[1-5].pgm --test ann/[6-9].pgm --impostors bob/ cy/ --sigma 20 "
      "--shifts 2\n"
      "  paraxis cmace --train ann/ --search crowd.png --peaks 3\n"
      "  paraxis cmace --train ann/ --test ann-new/ --impostors others/ --plot roc.svg --report ann.html",
      {cmace_flags(*settings),
       search_flags(
           images_flag("--search", "Larger images in which to find the class", settings->search.scenes),
           settings->search),
       picture_flags(settings->pictures, cmace_plots, picture_level::report), image_flags(settings->reading),
       backend_flags(settings->backend)},
      [settings] { job::share(settings->backend, obstacle_of(*settings), [&] { run_cmace(*settings); }); },
      true};
}

}  // namespace cli
