#pragma once

#include <optional>
#include <paraxis/io/read.hpp>
#include <string>
#include <vector>

#include "command.hpp"
#include "selection.hpp"

namespace cli {

/// What `--column-weights` says: weights by name, or a file of them.
struct column_weight_settings {
  struct weighted_list {
    std::string columns;
    double weight;
  };

  std::vector<weighted_list> lists;
  std::optional<std::string> file;

  /// One for each variable, or none without the flag.
  [[nodiscard]] std::vector<double> weights_for(const selection& part,
                                                const paraxis::io::read_options& reading) const;
};

flag column_weights_flag(column_weight_settings& settings);

}  // namespace cli
