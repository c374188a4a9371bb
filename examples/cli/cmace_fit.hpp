#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmace_flags.hpp"
#include "image_files.hpp"

// The only code that instantiates the filters, which are slow to compile.
namespace cli {

struct filter_result {
  std::optional<double> sigma;
  std::vector<double> scores;  ///< Of the images after the training ones.
  std::vector<std::string> warnings;
  double fit_seconds = 0;
};

/// The first images are for training, one for each target.
filter_result fit_and_score(const image_stack& images, const std::vector<double>& targets,
                            const cmace_settings& settings);

}  // namespace cli
