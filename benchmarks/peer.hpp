#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rows.hpp"
#include "table.hpp"

namespace paraxis::bench {

/// A folder that lasts as long as this object.
class temporary_folder {
 public:
  temporary_folder();
  ~temporary_folder();
  temporary_folder(const temporary_folder&) = delete;
  temporary_folder& operator=(const temporary_folder&) = delete;

  /// Replaces the folder's one file, and returns its path.
  [[nodiscard]] std::string write(std::span<const char> bytes) const;

 private:
  std::filesystem::path path_;
};

struct peer_run {
  double seconds = 0;
  double error = 0;
  std::string description;  ///< Its version, and its BLAS kernel or GPU.
  std::string handicap;     ///< Why a ratio against it does not count; empty if it does.
};

/// The Python process that times the peers, and judges answers in float64. See peers/serve.py.
class peer_process {
 public:
  peer_process(const std::string& python, const std::string& script);
  ~peer_process();
  peer_process(const peer_process&) = delete;
  peer_process& operator=(const peer_process&) = delete;

  peer_run time(const row& job, const table& data, int threads);
  double error_of(std::span<const double> answer, const row& job, const table& data);

 private:
  void load(const table& data, const row& job);
  [[nodiscard]] std::vector<std::string> ask(const std::string& request) const;

  temporary_folder folder_;
  pid_t process_ = 0;
  int socket_ = -1;
  std::optional<table_spec> loaded_;
};

}  // namespace paraxis::bench
