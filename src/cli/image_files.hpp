#pragma once

#include <optional>
#include <paraxis/io/image.hpp>
#include <string>
#include <vector>

#include "command.hpp"
#include "name_list.hpp"

namespace cli {

/// Files of images, and the pixels of those that this rank has read, which have one shape.
struct image_stack {
  paraxis::image_shape shape;
  std::vector<std::string> files;
  std::vector<std::string> flags;  ///< That named each file.
  std::vector<double> pixels;

  [[nodiscard]] index_t count() const { return std::ssize(files); }
  [[nodiscard]] index_t count_read() const { return std::ssize(pixels) / shape.pixels(); }

  /// Lists these files, and the images in these folders. Returns how many that was.
  index_t add(const std::string& flag, const std::vector<std::string>& paths);

  /// Refuses pixels that exceed `memory`.
  void read(index_range images, const paraxis::io::image_options& options, std::optional<index_t> memory);
  /// One image, of any shape, which it does not keep.
  [[nodiscard]] paraxis::io::grey_image image_at(index_t i, const paraxis::io::image_options& options) const;
};

void require_pixels_within(index_t pixels, std::optional<index_t> memory);

/// This rank's share of these images. The first rank's is the largest.
index_range share_of(index_range images);

// The values of `--crop` and `--resize`.
paraxis::io::rectangle parse_crop(const std::string& text);
paraxis::image_shape parse_size(const std::string& text);

/// A flag that takes several files or folders.
flag images_flag(std::string name, std::string help, std::vector<std::string>& target);

flag_group image_flags(paraxis::io::image_options& options);

}  // namespace cli
