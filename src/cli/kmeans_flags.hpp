#pragma once

#include <optional>
#include <paraxis/kmeans.hpp>
#include <string>
#include <string_view>

#include "backend.hpp"
#include "pictures.hpp"
#include "table_flags.hpp"

namespace cli {

enum class scaling { none, minmax, standard };

std::string_view name_of(scaling scale);

/// From `-k K` or `-k LOW-HIGH`.
struct cluster_counts {
  index_t first;
  index_t last;
  bool is_range;
};

struct kmeans_settings {
  paraxis::kmeans_options options;  ///< Without what the members below say.
  std::optional<cluster_counts> counts;
  std::optional<std::string> init_file;
  scaling scale = scaling::none;
  std::optional<double> ddof;

  table_settings table;
  backend_settings backend;
  picture_settings pictures;
  std::optional<std::string> labels;
  std::optional<std::string> save;
  bool json = false;
};

flag_group kmeans_flags(kmeans_settings& settings);

/// Refuses flags that contradict each other, and prints a note on any that has no effect.
void check_kmeans_flags(const kmeans_settings& settings);

}  // namespace cli
