#include "image_files.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>

#include "console.hpp"
#include "job.hpp"
#include "memory_size.hpp"
#include "output_file.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

bool has_image_ending(const fs::path& path) {
  constexpr std::array endings{".bmp", ".pgm", ".ppm", ".pnm", ".png", ".jpg", ".jpeg", ".jpe", ".jfif"};
  return std::ranges::any_of(endings, [&](const char* ending) { return has_ending(path, ending); });
}

/// In the order of their names, with 2 before 10.
std::vector<std::string> images_in(const std::string& folder) {
  std::error_code fault;
  std::vector<std::string> images;
  std::vector<std::string> others;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, fault)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.')) continue;
    has_image_ending(name) ? images.push_back(entry.path()) : others.push_back(name);
  }
  if (fault) refuse("cannot read the folder ", quote(folder), ": ", fault.message());
  for (std::vector<std::string>* names : {&images, &others})
    std::ranges::sort(*names,
                      [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  if (images.empty()) {
    refuse("the folder ", quote(folder), " holds no BMP, PGM, PPM, PNG or JPEG file",
           others.empty() ? "" : ", only " + some_of(others) + "; folders within it are not searched");
  }
  if (!others.empty()) print_finding(sentence("in ", quote(folder), ", left out ", some_of(others)));
  return images;
}

/// Exactly `Count` whole numbers, with any of the marks between them.
template <std::size_t Count>
std::optional<std::array<index_t, Count>> numbers_in(std::string_view text, const char* marks) {
  std::array<index_t, Count> numbers{};
  for (std::size_t i = 0; i < Count; ++i) {
    const std::size_t end = i + 1 < Count ? text.find_first_of(marks) : text.size();
    const std::optional<index_t> number = to_number<index_t>(text.substr(0, end));
    if (end == std::string_view::npos || !number) return std::nullopt;
    numbers[i] = *number;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return numbers;
}

}  // namespace

paraxis::io::rectangle parse_crop(const std::string& text) {
  const auto [x, y, width, height] = numbers_in<4>(text, ",").value_or(std::array<index_t, 4>{});
  if (std::min(x, y) < 0 || std::min(width, height) < 1)
    refuse("--crop takes a corner from 0 and a size from 1, as in 14,32,64,64, not ", quote(text));
  return {x, y, width, height};
}

paraxis::image_shape parse_size(const std::string& text) {
  const auto [width, height] = numbers_in<2>(text, "xX").value_or(std::array<index_t, 2>{});
  if (std::min(width, height) < 1)
    refuse("--resize takes a width and a height, as in 48x64, not ", quote(text));
  if (width > 100'000'000 / height) refuse("--resize ", text, " is above the limit of 100 megapixels");
  return {height, width};
}

index_t image_stack::add(const std::string& flag, const std::vector<std::string>& paths) {
  const index_t before = count();
  for (const std::string& path : paths) {
    std::error_code ignored;
    const auto found =
        blaming(flag, [&] { return fs::is_directory(path, ignored) ? images_in(path) : std::vector{path}; });
    for (const std::string& file : found) output_file::require_none_is(file);
    files.insert(files.end(), found.begin(), found.end());
  }
  flags.resize(files.size(), flag);
  return count() - before;
}

void image_stack::read(index_range images, const paraxis::io::image_options& options,
                       std::optional<index_t> memory) {
  shape = image_at(0, options).shape;
  require_pixels_within(std::ssize(pixels) + (images.end - images.first) * shape.pixels(), memory);
  for (index_t i = images.first; i < images.end; ++i) {
    const paraxis::io::grey_image image = image_at(i, options);
    if (image.shape != shape) {
      refuse(flags[i], ": ", quote(files[i]), " is ", image.shape.width, " x ", image.shape.height,
             " pixels, but ", quote(files.front()), " is ", shape.width, " x ", shape.height,
             "; give them one size with --resize or --crop");
    }
    pixels.insert(pixels.end(), image.pixels.begin(), image.pixels.end());
  }
}

paraxis::io::grey_image image_stack::image_at(index_t i, const paraxis::io::image_options& options) const {
  return blaming(flags[i], [&] { return paraxis::io::read_image(files[i], options); });
}

void require_pixels_within(index_t pixels, std::optional<index_t> memory) {
  if (memory && 8 * pixels > *memory)
    refuse_beyond_memory("this command", "at least " + size_in_words(8 * pixels), *memory);
}

index_range share_of(index_range images) {
  const auto start_of = [&](index_t rank) {
    return images.first + ((images.end - images.first) * rank + job::size() - 1) / job::size();
  };
  return {start_of(job::rank()), start_of(job::rank() + 1)};
}

flag images_flag(std::string name, std::string help, std::vector<std::string>& target) {
  flag images = list_flag(std::move(name), "IMAGE", std::move(help), target);
  images.takes_several = true;
  return images;
}

flag_group image_flags(paraxis::io::image_options& options) {
  return {"Reading images",
          {{"--crop", "X,Y,W,H", "Keep W x H pixels from the corner X,Y, counted from 0 at the top left",
            [&options](const std::string& text) { options.crop = parse_crop(text); }},
           {"--resize", "WxH", "Then resize each image, by area averaging",
            [&options](const std::string& text) { options.resize = parse_size(text); }}}};
}

}  // namespace cli
