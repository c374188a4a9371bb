#include "interrupts.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <tuple>

#include "console.hpp"

namespace cli {
namespace {

/// The drafts that exist, in a form that a signal handler may read.
std::array<std::atomic<const char*>, 64> drafts;

void replace_draft(const char* from, const char* to) {
  auto* slot = std::find(drafts.begin(), drafts.end(), from);
  if (slot != drafts.end()) *slot = to;
}

void tidy() {
  for (const auto& draft : drafts) {
    if (const char* path = draft.load()) unlink(path);
  }
  wipe_progress();
}

void tidy_and_end(int signal) {
  tidy();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::string bus_error_line;

void end_as_bad_input(int /*signal*/) {
  static std::atomic_flag is_ending;
  while (is_ending.test_and_set()) pause();  // Several threads may meet the lost pages at once.
  tidy();
  std::ignore = write(STDERR_FILENO, bus_error_line.data(), bus_error_line.size());
  _exit(bad_input);
}

}  // namespace

void watch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGBUS}) {
    // One that the caller ignores, as nohup does, stays ignored.
    if (std::signal(signal, tidy_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then shows as a failed write.
}

void explain_bus_error(const std::string& line) {
  bus_error_line = line;
  std::signal(SIGBUS, end_as_bad_input);
}

void remove_if_interrupted(const char* path) {
  replace_draft(nullptr, path);
}

void forget_removal(const char* path) {
  replace_draft(path, nullptr);
}

}  // namespace cli
