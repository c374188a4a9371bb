#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

#include "paraxis/core/core_set.hpp"

// The cores and memory that this process may use. In a container they are less than the machine's.
namespace paraxis::detail {

inline constexpr double unlimited = std::numeric_limits<double>::max();

/// Empty if there is no such file.
inline std::string system_file(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return {};
  std::string text(4096, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file));
  std::fclose(file);
  return text;
}

/// Linux's control groups, of version 1 or 2. A group's limits hold for all the groups within it.
class control_groups {
 public:
  /// `root` is a prefix for the system's paths.
  explicit control_groups(const std::string& root = "")
      : mount_(root + "/sys/fs/cgroup"), membership_(system_file(root + "/proc/self/cgroup")) {}

  /// The CPU quota, in cores.
  [[nodiscard]] double cores() const {
    return least("cpu", [](const std::string& group, bool is_version_1) {
      const std::string quota = system_file(group + (is_version_1 ? "/cpu.cfs_quota_us" : "/cpu.max"));
      if (limit_in(quota) == unlimited) return unlimited;
      return limit_in(quota) / limit_in(is_version_1 ? system_file(group + "/cpu.cfs_period_us")
                                                     : quota.substr(quota.find(' ') + 1));
    });
  }

  [[nodiscard]] double bytes() const {
    return least("memory", [](const std::string& group, bool is_version_1) {
      return limit_in(system_file(group + (is_version_1 ? "/memory.limit_in_bytes" : "/memory.max")));
    });
  }

 private:
  /// No limit is written as "max" or -1.
  static double limit_in(const std::string& text) {
    const long long limit = std::strtoll(text.c_str(), nullptr, 10);
    return limit > 0 ? static_cast<double>(limit) : unlimited;
  }

  /// The path in the line "number:controllers:path" that lists `controller`, or nothing.
  [[nodiscard]] std::string group_of(const std::string& controller) const {
    for (std::string_view rest = membership_; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      const std::size_t names = line.find(':') + 1;
      const std::size_t path = line.find(':', names) + 1;
      const std::string listed = ',' + std::string(line.substr(names, path - names - 1)) + ',';
      if (listed.find(',' + controller + ',') != std::string::npos) return std::string(line.substr(path));
    }
    return {};
  }

  /// The tightest limit from the process's group up to the mount's root, which in a container is that group
  /// itself.
  template <class Read>
  [[nodiscard]] double least(const std::string& controller, Read read) const {
    const bool is_version_1 = !group_of(controller).empty();
    const std::string top = is_version_1 ? mount_ + '/' + controller : mount_;
    std::string group = group_of(is_version_1 ? controller : "");
    double limit = read(top, is_version_1);
    for (; group.size() > 1 && group.front() == '/'; group.resize(group.rfind('/')))
      limit = std::min(limit, read(top + group, is_version_1));
    return limit;
  }

  std::string mount_;
  std::string membership_;
};

/// In bytes: the machine's, or a container's limit.
inline double usable_memory() {
#ifdef _SC_PHYS_PAGES
  static const double bytes =
      std::min(static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
               control_groups().bytes());
  return bytes;
#else
  return static_cast<double>(std::numeric_limits<std::ptrdiff_t>::max());
#endif
}

/// How many of these `cores` a container's CPU quota can keep busy.
inline int within_quota(int cores) {
  if (cores == 1) return 1;
  static const double quota = control_groups().cores();
  return static_cast<int>(std::clamp<double>(std::round(quota), 1, cores));
}

/// The number that `OMP_NUM_THREADS` starts with, or 0.
inline int threads_in_environment() {
  const char* text = std::getenv("OMP_NUM_THREADS");
  return text != nullptr ? static_cast<int>(std::clamp(std::strtol(text, nullptr, 10), 0L, 1L << 20)) : 0;
}

/// The thread count when the user sets none.
inline int default_threads(const core_set& cores = core_set::allowed()) {
  const int chosen = threads_in_environment();
  return chosen > 0 ? chosen : within_quota(cores.count());
}

}  // namespace paraxis::detail
