#include "search_command.hpp"

#include <memory>
#include <utility>

#include "console.hpp"
#include "scene_search.hpp"

namespace cli {
namespace {

struct saved_search_settings {
  std::string model;
  search_settings search;
  backend_settings backend;
  bool json = false;
};

std::vector<flag_group> saved_search_flags(saved_search_settings& settings) {
  flag_group own = search_flags(
      images_flag("SCENE", "Images to search: files, or folders of them", settings.search.scenes),
      settings.search);
  own.flags.insert(own.flags.begin(),
                   text_flag("MODEL", "MODEL", "A filter that cmace --save wrote", settings.model));
  own.flags.push_back(json_flag(settings.json));
  flag_group computing = backend_flags(settings.backend);
  std::erase_if(computing.flags, [](const flag& each) { return each.name == "--seed"; });
  return {std::move(own), image_flags(settings.search.reading), std::move(computing)};
}

void run_search(const saved_search_settings& settings) {
  scene_search search("search", settings.search);
  output_file::require_none_is(settings.model);
  start_backend(settings.backend);
  const loaded_model model(settings.model, settings.backend);
  search.run(model, model.type(), settings.backend.memory);

  const json keys{{"filter", model.kinds().back()},
                  {"width", search.window().width},
                  {"height", search.window().height},
                  {"scenes", search.scene_list()}};
  print_result(settings.json ? json_result(keys, settings.backend.kind, model.type(), search.seconds())
                             : search.summary());
  search.commit();
}

}  // namespace

command search_command() {
  const auto settings = std::make_shared<saved_search_settings>();
  return {"search", "Find where a saved filter's class appears in larger images",
          "  paraxis cmace --train ann/ --save ann.safetensors\n"
          "  paraxis search ann.safetensors crowd.png --peaks 3 --score-map scores.npy\n"
          "  paraxis search ann.safetensors photos/ --resize 320x240 --matches matches.csv",
          saved_search_flags(*settings), [settings] { run_search(*settings); }};
}

}  // namespace cli
