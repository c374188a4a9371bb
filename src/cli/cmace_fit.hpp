#pragma once

#include <optional>
#include <paraxis/io/model_file.hpp>
#include <string>
#include <vector>

#include "cmace_flags.hpp"
#include "image_files.hpp"
#include "model_step.hpp"

// The only code that instantiates the filters, which are slow to compile.
namespace cli {

struct filter_result {
  std::optional<double> sigma;
  std::vector<double> scores;  ///< Of the images after the training ones.
  std::vector<std::string> warnings;
  double fit_seconds = 0;
  paraxis::io::model_file model;  ///< For `--save` and `--search`: any projection, and then the filter.
};

/// The first images are for training, one for each target. This rank has read its share of those, and then of
/// the rest.
filter_result fit_and_score(const image_stack& images, const std::vector<double>& targets,
                            const cmace_settings& settings);

model_step load_projection(const paraxis::io::model_file& file, const backend_settings& backend);
model_step load_cmace(const paraxis::io::model_file& file, const backend_settings& backend);
model_step load_mace(const paraxis::io::model_file& file, const backend_settings& backend);
model_step load_cmace_bank(const paraxis::io::model_file& file, const backend_settings& backend);
model_step load_mace_bank(const paraxis::io::model_file& file, const backend_settings& backend);

}  // namespace cli
