#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <paraxis/core/error.hpp>
#include <span>
#include <string>
#include <vector>

#include "timing.hpp"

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

/// The Python process that times the peers of every family. See peers/serve.py.
class peer_process {
 public:
  peer_process(const std::string& python, const std::string& script);
  ~peer_process();
  peer_process(const peer_process&) = delete;
  peer_process& operator=(const peer_process&) = delete;

  /// Calls "family.method" with these arguments, and returns its results. Throws if it fails: `absent_peer`
  /// if for want of a library.
  template <class... Arguments>
  [[nodiscard]] std::vector<std::string> ask(const char* method, const Arguments&... arguments) const {
    return exchange(detail::concat(method, detail::concat('\t', arguments)..., '\n'));
  }

  /// Arrays travel in a file. Returns its path.
  template <class T>
  [[nodiscard]] std::string share(std::span<const T> values) const {
    return folder_.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }

 private:
  [[nodiscard]] std::vector<std::string> exchange(const std::string& request) const;

  temporary_folder folder_;
  pid_t process_ = 0;
  int socket_ = -1;
};

/// Reads a file that the peers' script has written, and removes it.
void take_file(const std::string& path, std::span<std::byte> bytes);

/// A schedule as an argument of a request.
inline std::string argument_of(const schedule& plan) {
  return detail::concat(plan.rest_seconds, ' ', plan.warm_up_runs, ' ', plan.warm_up_seconds, ' ',
                        plan.timed_runs, ' ', plan.timed_seconds, ' ', plan.most_seconds);
}

}  // namespace paraxis::bench
