#include "peer.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "outcome.hpp"

namespace paraxis::bench {

temporary_folder::temporary_folder() {
  std::string name = std::filesystem::temp_directory_path() / "paraxis-bench-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string temporary_folder::write(std::span<const char> bytes) const {
  std::string path = path_ / "values";
  std::ofstream file(path, std::ios::binary);
  if (!file.write(bytes.data(), std::ssize(bytes)).flush()) {
    throw std::runtime_error("cannot write " + path + "; TMPDIR chooses another folder");
  }
  return path;
}

// On all threads, since fresh pages are most of the cost.
void take_file(const std::string& path, std::span<std::byte> bytes) {
  constexpr std::ptrdiff_t piece = 1 << 24;
  const std::ptrdiff_t count = std::ssize(bytes);
  bool is_whole = true;
#pragma omp parallel for schedule(static) reduction(&& : is_whole)
  for (std::ptrdiff_t first = 0; first < count; first += piece) {
    std::ifstream file(path, std::ios::binary);
    file.seekg(first);
    file.read(reinterpret_cast<char*>(&bytes[first]), std::min(piece, count - first));
    is_whole = is_whole && file.good();
  }
  std::filesystem::remove(path);
  if (!is_whole) throw std::runtime_error("cannot read " + path);
}

peer_process::peer_process(const std::string& python, const std::string& script) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  socket_ = ends[0];

  // Settings that steer our OpenBLAS would hold the peer's newer one to slow kernels.
  const std::array<const char*, 9> command{
      "env",          "-u", "OPENBLAS_CORETYPE", "-u",   "OPENBLAS_L2_SIZE",
      python.c_str(), "-B", script.c_str(),      nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  const int status = posix_spawnp(&process_, command[0], &actions, nullptr,
                                  const_cast<char* const*>(command.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (status != 0) {
    close(socket_);
    throw std::system_error(status, std::generic_category(), python);
  }
}

peer_process::~peer_process() {
  close(socket_);  // The script ends with its input.
  waitpid(process_, nullptr, 0);
}

std::vector<std::string> peer_process::exchange(const std::string& request) const {
  if (send(socket_, request.data(), request.size(), MSG_NOSIGNAL) == std::ssize(request)) {
    std::vector<std::string> fields(1);
    for (char letter = 0; recv(socket_, &letter, 1, 0) == 1;) {
      if (letter == '\t') {
        fields.emplace_back();
      } else if (letter != '\n') {
        fields.back() += letter;
      } else if (fields.front() == "ok") {
        return {fields.begin() + 1, fields.end()};
      } else if (fields.front() == "absent") {
        throw absent_peer(fields.back());
      } else {
        throw std::runtime_error("the peers' script says: " + fields.back());
      }
    }
  }
  throw std::runtime_error("the peers' script is not running; check --python and --peers");
}

}  // namespace paraxis::bench
