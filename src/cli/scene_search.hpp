#pragma once

#include <optional>
#include <paraxis/cmace.hpp>
#include <string>
#include <vector>

#include "image_files.hpp"
#include "json_result.hpp"
#include "loaded_model.hpp"
#include "matrix_file.hpp"

// What `search` and `cmace --search` share.
namespace cli {

struct search_settings {
  std::vector<std::string> scenes;
  paraxis::io::image_options reading;  ///< Of the scenes.
  std::optional<index_t> peaks;
  std::optional<index_t> separation;
  std::optional<std::string> matches;
  std::optional<std::string> score_map;

  /// Refuses the other flags where there are no scenes.
  void check() const;
};

/// `scenes`, which names them, and then the other flags.
flag_group search_flags(flag scenes, search_settings& settings);

class scene_search {
 public:
  /// Opens the OUT files and lists the scenes, so that their faults come before any work. `flag` is for
  /// messages.
  scene_search(const std::string& flag, search_settings settings);

  [[nodiscard]] bool is_wanted() const { return scenes_.count() > 0; }

  /// Reads one scene at a time, and writes the OUT files. Scores are rounded to `type`.
  void run(const loaded_model& model, dtype type, std::optional<index_t> memory);

  /// The filter's size.
  [[nodiscard]] paraxis::image_shape window() const { return window_; }
  [[nodiscard]] double seconds() const { return seconds_; }
  /// An object for each scene.
  [[nodiscard]] json scene_list() const;
  [[nodiscard]] std::string summary() const;
  void commit();

 private:
  struct match {
    index_t scene;
    paraxis::peak peak;
  };

  void search_scene(index_t scene, const scene_searcher& search, dtype type, std::optional<index_t> memory);
  void write_matches();

  search_settings settings_;
  matrix_file matches_file_;
  matrix_file map_file_;
  image_stack scenes_;
  paraxis::image_shape window_;
  std::vector<paraxis::image_shape> shapes_;
  std::vector<match> matches_;  ///< Scene after scene, the best first.
  double seconds_ = 0;
};

}  // namespace cli
