#include "cmace_flags.hpp"

#include <cmath>
#include <utility>

#include "console.hpp"
#include "model_output.hpp"

namespace cli {
namespace {

using paraxis::correntropy_method;

/// `expected` describes the finite numbers that it `allows`.
flag real_flag(const std::string& name, std::string value_name, std::string help,
               std::optional<double>& target, const char* expected, bool (*allows)(double)) {
  return {name, std::move(value_name), std::move(help), [=, &target](const std::string& text) {
            target = to_number<double>(text);
            if (!target || !std::isfinite(*target) || !allows(*target))
              refuse(name, " takes ", expected, ", not ", quote(text));
          }};
}

}  // namespace

std::string_view name_of(filter_kind kind) {
  return kind == filter_kind::cmace ? "cmace" : "mace";
}

flag_group cmace_flags(cmace_settings& settings) {
  paraxis::cmace_options& options = settings.options;
  return {
      "Filters",
      {images_flag("--train", "Images of the class to learn: files, or folders of them", settings.train),
       images_flag("--train-impostors", "Other images to learn, which should score 0",
                   settings.train_impostors),
       images_flag("--test", "Images to score", settings.test),
       images_flag("--impostors", "Images of other classes, to judge the filter against --test",
                   settings.impostors),
       choice_flag<filter_kind>("--filter", "The correntropy filter (default), or the linear one",
                                settings.filter, {filter_kind::cmace, filter_kind::mace}),
       real_flag("--sigma", "S", "The kernel's width in grey levels (default: Silverman's)", options.sigma,
                 "a positive width", [](double sigma) { return sigma > 0; }),
       number_flag<index_t>("--shifts", "N", "Take each image's best score over shifts of up to N pixels",
                            options.shifts),
       number_flag<double>("--regularization", "R", "Meet the targets more loosely (default 0)",
                           options.regularization),
       number_flag<double>("--white-noise", "W", "Trade a sharp peak for a tolerance of noise (default 0)",
                           options.white_noise),
       choice_flag<correntropy_method>(
           "--method", "How cmace takes its sums (default automatic)", options.method,
           {correntropy_method::automatic, correntropy_method::factored, correntropy_method::direct}),
       number_flag<index_t>("--project", "K", "Take every image to K values first, by a random projection",
                            settings.project, 1),
       real_flag("--noise-db", "D", "Add Gaussian noise to the scored images, at this signal-to-noise ratio",
                 settings.noise_db, "a number of decibels", [](double) { return true; }),
       real_flag("--false-accept-rate", "SHARE",
                 "Find the threshold that accepts at most this share of --impostors",
                 settings.false_accept_rate, "a share from 0 to 1",
                 [](double rate) { return rate >= 0 && rate <= 1; }),
       choice_flag<dtype>("--dtype", "The scores' type (default f64)", settings.type,
                          {dtype::f32, dtype::f64}),
       save_flag(settings.save), json_flag(settings.json)}};
}

void check_cmace_flags(const cmace_settings& settings) {
  if (settings.train.empty()) refuse("cmace needs --train, with the images of the class to learn");
  if (settings.test.empty() && !settings.impostors.empty())
    refuse("--impostors needs --test, with other images of the class to set against them");
  if (settings.false_accept_rate && settings.impostors.empty())
    refuse("--false-accept-rate needs --impostors");
  if (settings.project && settings.options.shifts > 0)
    refuse("--shifts cannot go with --project, which leaves no picture to shift");
  settings.search.check();
  const bool searches = !settings.search.scenes.empty();
  if (settings.project && searches)
    refuse("--search cannot go with --project, which leaves no picture to slide");
  if (settings.test.empty() && searches) {
    if (settings.noise_db) print_note("--noise-db has no effect on --search");
    if (settings.options.shifts > 0 && !settings.save) print_note("--shifts has no effect on --search");
  }
  if (settings.test.empty() && !settings.save && !searches)
    print_note("there is nothing to score; name some images with --test");
  if (settings.filter != filter_kind::mace) return;
  if (settings.options.sigma) print_note("--sigma has no effect on --filter mace");
  if (settings.options.method != correntropy_method::automatic)
    print_note("--method has no effect on --filter mace");
}

}  // namespace cli
