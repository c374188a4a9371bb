#pragma once

#include <optional>
#include <paraxis/io/image.hpp>
#include <paraxis/io/model_file.hpp>
#include <vector>

#include "table_flags.hpp"

// What the program keeps among a model's notes, so that `apply` prepares its input as the fit did.
namespace cli {

void note_means(paraxis::io::model_file& model, const std::vector<double>& means);
/// One for each input, or none.
std::vector<double> noted_means(const paraxis::io::model_file& model);

void note_places(paraxis::io::model_file& model, const column_places& places);
std::optional<column_places> noted_places(const paraxis::io::model_file& model);

struct image_preparation {
  paraxis::io::image_options reading;
  std::optional<paraxis::image_shape> shape;  ///< What that leaves.
};

void note_preparation(paraxis::io::model_file& model, const image_preparation& preparation);
image_preparation noted_preparation(const paraxis::io::model_file& model);

}  // namespace cli
