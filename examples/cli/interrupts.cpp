#include "interrupts.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "console.hpp"

namespace cli {
namespace {

/// The drafts that exist, in a form that a signal handler may read.
std::array<std::atomic<const char*>, 64> drafts;

void replace_draft(const char* from, const char* to) {
  auto* slot = std::find(drafts.begin(), drafts.end(), from);
  if (slot != drafts.end()) *slot = to;
}

void tidy_and_end(int signal) {
  for (const auto& draft : drafts) {
    if (const char* path = draft.load()) unlink(path);
  }
  wipe_progress();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void watch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    // One that the caller ignores, as nohup does, stays ignored.
    if (std::signal(signal, tidy_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then shows as a failed write.
}

void remove_if_interrupted(const char* path) {
  replace_draft(nullptr, path);
}

void forget_removal(const char* path) {
  replace_draft(path, nullptr);
}

}  // namespace cli
