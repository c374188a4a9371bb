#pragma once

#include <paraxis/io/image.hpp>
#include <string>
#include <vector>

#include "command.hpp"

namespace cli {

/// Images of one shape, one after another.
struct image_stack {
  paraxis::image_shape shape;
  std::vector<std::string> files;
  std::vector<double> pixels;

  [[nodiscard]] index_t count() const { return std::ssize(files); }

  /// Reads these files, and the images in these folders. Returns how many that was.
  index_t add(const std::string& flag, const std::vector<std::string>& paths,
              const paraxis::io::image_options& options);
};

// The values of `--crop` and `--resize`.
paraxis::io::rectangle parse_crop(const std::string& text);
paraxis::image_shape parse_size(const std::string& text);

flag_group image_flags(paraxis::io::image_options& options);

}  // namespace cli
