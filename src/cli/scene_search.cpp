#include "scene_search.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <utility>

#include "console.hpp"
#include "stopwatch.hpp"
#include "text_table.hpp"

namespace cli {
namespace {

std::string size_of(paraxis::image_shape shape) {
  return sentence(shape.width, " x ", shape.height);
}

}  // namespace

void search_settings::check() const {
  const std::initializer_list<std::pair<bool, const char*>> flags{{peaks.has_value(), "--peaks"},
                                                                  {separation.has_value(), "--separation"},
                                                                  {matches.has_value(), "--matches"},
                                                                  {score_map.has_value(), "--score-map"}};
  for (const auto& [is_given, name] : flags) {
    if (is_given && scenes.empty()) refuse(name, " needs --search, with the scenes to search");
  }
}

flag_group search_flags(flag scenes, search_settings& settings) {
  return {"Searching",
          {std::move(scenes),
           number_flag<index_t>("--peaks", "N", "Find up to N matches in each scene (default 1)",
                                settings.peaks, 1),
           number_flag<index_t>("--separation", "D",
                                "Matches lie D pixels apart (default: half the filter's shorter side)",
                                settings.separation, 1),
           text_flag("--matches", "OUT", "Write the matches' x, y and score to a .csv or .npy file",
                     settings.matches),
           text_flag("--score-map", "OUT", "Write the score of every window of one scene, likewise",
                     settings.score_map)}};
}

scene_search::scene_search(const std::string& flag, search_settings settings)
    : settings_(std::move(settings)),
      matches_file_("--matches", settings_.matches),
      map_file_("--score-map", settings_.score_map) {
  if (scenes_.add(flag, settings_.scenes) > 1 && map_file_.is_wanted())
    refuse("--score-map takes the scores of one scene, but there are ", scenes_.count());
}

void scene_search::run(const loaded_model& model, dtype type, std::optional<index_t> memory) {
  const model_step& filter = model.searching_filter();
  window_ = filter.shape.value_or(window_);
  if (model.preparation().reading.resize && !settings_.reading.resize) {
    print_note(
        "the training images were resized and the scenes are not, so the search finds only what is about " +
        size_of(window_) + " pixels in them; `paraxis search --resize` scales a scene");
  }
  for (index_t scene = 0; scene < scenes_.count(); ++scene) search_scene(scene, filter.search, type, memory);
  write_matches();
}

void scene_search::search_scene(index_t scene, const scene_searcher& search, dtype type,
                                std::optional<index_t> memory) {
  const paraxis::io::grey_image image = scenes_.image_at(scene, settings_.reading);
  require_pixels_within(image.shape.pixels(), memory);
  if (image.shape.width < window_.width || image.shape.height < window_.height) {
    refuse("the scene ", quote(scenes_.files[scene]), " is ", size_of(image.shape),
           " pixels, too small to hold the filter's ", size_of(window_));
  }
  paraxis::search_options options;
  if (settings_.peaks) options.peaks = *settings_.peaks;
  if (settings_.separation) options.separation = *settings_.separation;
  const stopwatch watch;
  paraxis::search_result<double> found = search(image, options);
  seconds_ += watch.seconds();

  shapes_.push_back(image.shape);
  for (paraxis::peak& peak : found.peaks) {
    if (type == dtype::f32) peak.score = static_cast<float>(peak.score);
    matches_.push_back({scene, peak});
  }
  if (!map_file_.is_wanted()) return;
  std::vector<std::string> headings;
  for (index_t x = 0; x < found.scores.cols(); ++x) headings.push_back(sentence('x', x));
  map_file_.write(type == dtype::f32 ? any_matrix(keep<Eigen::MatrixXf>(found.scores.cast<float>()))
                                     : any_matrix(keep(std::move(found.scores))),
                  headings, {});
}

void scene_search::write_matches() {
  Eigen::MatrixXd table(std::ssize(matches_), 3);
  std::vector<std::string> files;
  for (const auto& [scene, peak] : matches_) {
    table.row(std::ssize(files)) << static_cast<double>(peak.column), static_cast<double>(peak.row),
        peak.score;
    files.push_back(scenes_.files[scene]);
  }
  matches_file_.write(keep(std::move(table)), std::vector<std::string>{"x", "y", "score"}, files);
}

json scene_search::scene_list() const {
  json list = json::array();
  for (index_t scene = 0; scene < std::ssize(shapes_); ++scene) {
    list.push_back({{"file", scenes_.files[scene]},
                    {"width", shapes_[scene].width},
                    {"height", shapes_[scene].height},
                    {"matches", json::array()}});
  }
  for (const auto& [scene, peak] : matches_)
    list[scene]["matches"].push_back({{"x", peak.column}, {"y", peak.row}, {"score", peak.score}});
  return list;
}

std::string scene_search::summary() const {
  const index_t shown = std::min<index_t>(std::ssize(matches_), 40);
  return sentence(
      "Searched ", count_of(scenes_.count(), "scene"), " with a filter of ", size_of(window_), " pixels\n\n",
      side_by_side(
          {column_of("Score", shown, [&](index_t i) { return fixed_figure(matches_[i].peak.score, 6); }),
           column_of("X", shown, [&](index_t i) { return sentence(matches_[i].peak.column); }),
           column_of("Y", shown, [&](index_t i) { return sentence(matches_[i].peak.row); }),
           flush_left(column_of("Scene", shown,
                                [&](index_t i) { return printable(scenes_.files[matches_[i].scene]); }))}),
      cut_notice(shown, std::ssize(matches_), "matches"));
}

void scene_search::commit() {
  matches_file_.commit();
  map_file_.commit();
}

}  // namespace cli
