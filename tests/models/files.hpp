#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "paraxis/io/model_file.hpp"

namespace paraxis::test {

/// The file that was kept of a sample model, from this version of the format.
inline std::filesystem::path fixture(const std::string& name, int version = 1) {
  return std::filesystem::path(PARAXIS_MODELS_DIR) / ('v' + std::to_string(version)) /
         (name + ".safetensors");
}

inline std::string bytes_in(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

inline std::string bytes_in(const io::model_file& file) {
  std::ostringstream bytes;
  file.write(bytes);
  return bytes.str();
}

/// A folder that goes at the end of its scope.
class scratch_folder {
 public:
  scratch_folder() { std::filesystem::create_directory(path); }
  ~scratch_folder() { std::filesystem::remove_all(path); }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;

  [[nodiscard]] const std::filesystem::path& holding(const std::string& bytes) const {
    std::filesystem::remove(file);
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
  }

  [[nodiscard]] index_t entries() const {
    return std::distance(std::filesystem::directory_iterator(path), std::filesystem::directory_iterator());
  }

  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("paraxis-models-" + std::to_string(getpid()));
  const std::filesystem::path file = path / "model.safetensors";
};

}  // namespace paraxis::test
