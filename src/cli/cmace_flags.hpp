#pragma once

#include <optional>
#include <paraxis/cmace.hpp>
#include <paraxis/io/image.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "backend.hpp"
#include "command.hpp"
#include "pictures.hpp"
#include "scene_search.hpp"
#include "table_flags.hpp"

namespace cli {

enum class filter_kind { cmace, mace };

std::string_view name_of(filter_kind kind);

struct cmace_settings {
  std::vector<std::string> train;
  std::vector<std::string> train_impostors;
  std::vector<std::string> test;
  std::vector<std::string> impostors;
  paraxis::io::image_options reading;
  search_settings search;
  filter_kind filter = filter_kind::cmace;
  paraxis::cmace_options options;
  std::optional<index_t> project;
  std::optional<double> noise_db;
  std::optional<double> false_accept_rate;
  std::optional<std::string> save;
  dtype type = dtype::f64;
  backend_settings backend;
  picture_settings pictures;
  bool json = false;
};

flag_group cmace_flags(cmace_settings& settings);
void check_cmace_flags(const cmace_settings& settings);

}  // namespace cli
