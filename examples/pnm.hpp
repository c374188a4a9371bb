#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <string>

// Binary PGM and PPM files, as matrices with 0 for black and 1 for white. A pixel's channels are adjacent
// columns.
namespace pnm {

struct format {
  const char* name;
  char digit;
  Eigen::Index channels;
};

inline constexpr format grey{"PGM (P5)", '5', 1};
inline constexpr format colour{"PPM (P6)", '6', 3};

/// 0 if there is none.
inline int header_number(std::istream& file) {
  while ((file >> std::ws).peek() == '#') file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  int number = 0;
  return file >> number ? number : 0;
}

inline Eigen::MatrixXf read(const std::filesystem::path& path, const format& kind) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path.string());
  const bool has_magic = file.get() == 'P' && file.get() == kind.digit;
  const Eigen::Index width = header_number(file);
  const Eigen::Index height = header_number(file);
  const int white = header_number(file);
  if (!has_magic || width < 1 || height < 1 || white < 1 || white > 65535)
    throw std::runtime_error(path.string() + " is not a binary " + kind.name + " picture");
  file.ignore();

  const bool is_deep = white > 255;
  const auto bytes_left = static_cast<Eigen::Index>(std::filesystem::file_size(path)) - file.tellg();
  if (!file.good() || bytes_left / (is_deep ? 2 : 1) / kind.channels < width * height)
    throw std::runtime_error(path.string() + " is cut short");
  Eigen::MatrixXf picture(height, width * kind.channels);
  for (float& pixel : picture.reshaped<Eigen::RowMajor>()) {
    const int high = is_deep ? file.get() : 0;
    pixel = static_cast<float>(256 * high + file.get()) / static_cast<float>(white);
  }
  return picture;
}

inline void write(const std::filesystem::path& path, const format& kind, const Eigen::MatrixXf& picture) {
  std::ofstream file(path, std::ios::binary);
  file << 'P' << kind.digit << '\n' << picture.cols() / kind.channels << ' ' << picture.rows() << "\n255\n";
  for (const float pixel : picture.reshaped<Eigen::RowMajor>())
    file.put(static_cast<char>(std::lround(255 * std::clamp(pixel, 0.0F, 1.0F))));
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace pnm
