#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <paraxis/io/read.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace paraxis::test {

using grid = std::vector<std::vector<double>>;
using strings = std::vector<std::string>;
using indices = std::vector<index_t>;

inline io::table parse(const std::string& bytes, const io::read_options& options = {}) {
  std::istringstream stream(bytes);
  return io::read_table(stream, options);
}

template <class T = double>
grid cells_of(const io::table& table, const io::selection& part = {}) {
  const io::shared_matrix<T> values = table.numbers<T>(part);
  grid cells(values.view.rows());
  for (index_t row = 0; row < values.view.rows(); ++row) {
    for (index_t col = 0; col < values.view.cols(); ++col) cells[row].push_back(values.view(row, col));
  }
  return cells;
}

inline strings numeric_names(const io::table& table) {
  strings names;
  for (index_t col = 0; col < table.cols(); ++col) {
    if (table.kind(col) == io::column_kind::numeric) names.push_back(table.name(col));
  }
  return names;
}

inline std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A version 1 file, unpadded, so that its data may also be misaligned.
inline std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                       const std::string& fortran_order = "False") {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + fortran_order + ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

/// A file that lasts as long as this does. One exists at a time.
struct scratch_file {
  explicit scratch_file(const std::string& bytes, const std::string& ending = ".scratch")
      : path(std::filesystem::temp_directory_path() / ("paraxis-" + std::to_string(getpid()) + ending)) {
    std::ofstream(path, std::ios::binary) << bytes;
  }
  ~scratch_file() { std::filesystem::remove(path); }

  const std::filesystem::path path;
};

/// The message with which the file, or its numbers, are refused as bad input.
inline std::string refusal_of(const std::string& bytes, const io::read_options& options = {}) {
  try {
    cells_of(parse(bytes, options));
  } catch (const invalid_input& error) {
    return error.what();
  }
  return "(accepted)";
}

inline void check_refusal(const std::string& text, const strings& parts,
                          const io::read_options& options = {}) {
  CAPTURE(text);
  const std::string message = refusal_of(text, options);
  for (const std::string& part : parts) CHECK_THAT(message, contains(part));
  CHECK_THAT(message, !contains(" --"));
}

}  // namespace paraxis::test
