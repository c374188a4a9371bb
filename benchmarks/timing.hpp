#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

namespace paraxis::bench {

/// How both sides are timed. The peers' process is sent these values.
namespace timing {
inline constexpr double rest_seconds = 0.25;  ///< For the other side's worker threads to stop spinning.
inline constexpr double warm_up_seconds = 0.1;
inline constexpr double timed_seconds = 0.3;
inline constexpr std::size_t timed_runs = 5;
}  // namespace timing

/// The times of at least `runs` calls that together take at least `seconds`.
inline std::vector<double> repeat(const std::function<void()>& work, std::size_t runs, double seconds) {
  std::vector<double> times;
  for (double total = 0; times.size() < runs || total < seconds; total += times.back()) {
    const auto start = std::chrono::steady_clock::now();
    work();
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return times;
}

inline double median_seconds(const std::function<void()>& work) {
  std::this_thread::sleep_for(std::chrono::duration<double>(timing::rest_seconds));
  repeat(work, 1, timing::warm_up_seconds);
  std::vector<double> times = repeat(work, timing::timed_runs, timing::timed_seconds);
  std::sort(times.begin(), times.end());
  return (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
}

}  // namespace paraxis::bench
