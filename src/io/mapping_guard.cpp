#include "mapping_guard.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>

namespace paraxis::detail {

/// The signal handler walks these, so they are reused and never freed.
struct guarded_range {
  std::atomic<const char*> begin = nullptr;  ///< Null while it is free.
  std::atomic<std::size_t> size = 0;
  std::atomic<bool> has_lost_pages = false;
  guarded_range* next = nullptr;
};

namespace {

std::mutex guards_mutex;
std::atomic<guarded_range*> guarded_ranges = nullptr;
int live_guards = 0;
struct sigaction earlier_action {};
std::size_t page_bytes = 0;

bool replace_by_zeros(const char* fault) {
  for (guarded_range* range = guarded_ranges; range != nullptr; range = range->next) {
    const char* const begin = range->begin;
    if (begin == nullptr || fault < begin || fault >= begin + range->size) continue;
    const std::size_t kept = (fault - begin) / page_bytes * page_bytes;
    range->has_lost_pages = true;
    return mmap(const_cast<char*>(begin) + kept, range->size - kept, PROT_READ,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
  }
  return false;
}

void on_bus_error(int signal, siginfo_t* info, void* context) {
  if (info->si_code > 0 && replace_by_zeros(static_cast<const char*>(info->si_addr))) return;
  if ((earlier_action.sa_flags & SA_SIGINFO) != 0) return earlier_action.sa_sigaction(signal, info, context);
  if (earlier_action.sa_handler != SIG_DFL && earlier_action.sa_handler != SIG_IGN)
    return earlier_action.sa_handler(signal);
  sigaction(signal, &earlier_action, nullptr);
  std::raise(signal);
}

}  // namespace

mapping_guard::mapping_guard(std::string_view mapping) {
  const std::lock_guard lock(guards_mutex);
  range_ = guarded_ranges;
  while (range_ != nullptr && range_->begin != nullptr) range_ = range_->next;
  if (range_ == nullptr) guarded_ranges = range_ = new guarded_range{.next = guarded_ranges};
  range_->has_lost_pages = false;
  range_->size = mapping.size();
  range_->begin = mapping.data();
  if (live_guards++ > 0) return;

  page_bytes = sysconf(_SC_PAGESIZE);
  struct sigaction action {};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGBUS, &action, &earlier_action);
}

mapping_guard::~mapping_guard() {
  const std::lock_guard lock(guards_mutex);
  range_->begin = nullptr;
  if (--live_guards > 0) return;
  // The program may have set a handler of its own meanwhile.
  struct sigaction now {};
  sigaction(SIGBUS, nullptr, &now);
  if (now.sa_sigaction == on_bus_error) sigaction(SIGBUS, &earlier_action, nullptr);
}

bool mapping_guard::has_lost_pages() const {
  return range_->has_lost_pages;
}

}  // namespace paraxis::detail
