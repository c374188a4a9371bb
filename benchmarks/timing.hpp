#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

namespace paraxis::bench {

/// How both sides of a row are timed. Each phase lasts until it has had both its runs and its seconds.
struct schedule {
  double rest_seconds = 0.25;  ///< For the other side's worker threads to stop spinning.
  std::size_t warm_up_runs = 1;
  double warm_up_seconds = 0.1;
  std::size_t timed_runs = 5;
  double timed_seconds = 0.3;
  double most_seconds = 1.5;  ///< After so long, a phase ends short of its runs.
};

/// For work so long that a cold start is lost in it.
inline constexpr schedule single_run{
    .warm_up_runs = 0, .warm_up_seconds = 0, .timed_runs = 1, .timed_seconds = 0};

inline constexpr schedule quick_runs{
    .rest_seconds = 0.1, .warm_up_seconds = 0, .timed_runs = 3, .timed_seconds = 0.05, .most_seconds = 0.3};

/// For the many rows without a peer. The call that measures their memory has warmed them up.
inline constexpr schedule brief_runs{.rest_seconds = 0,
                                     .warm_up_runs = 0,
                                     .warm_up_seconds = 0,
                                     .timed_runs = 3,
                                     .timed_seconds = 0.02,
                                     .most_seconds = 0.2};

/// Ascending. `prepare` runs before each call, off the clock.
inline std::vector<double> seconds_of_calls(const std::function<void()>& work, const schedule& plan,
                                            const std::function<void()>& prepare = {}) {
  const auto repeat = [&](std::size_t runs, double seconds) {
    std::vector<double> times;
    for (double total = 0; (times.size() < runs && total < plan.most_seconds) || total < seconds;
         total += times.back()) {
      if (prepare) prepare();
      const auto start = std::chrono::steady_clock::now();
      work();
      times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return times;
  };

  std::this_thread::sleep_for(std::chrono::duration<double>(plan.rest_seconds));
  repeat(plan.warm_up_runs, plan.warm_up_seconds);
  std::vector<double> times = repeat(plan.timed_runs, plan.timed_seconds);
  std::sort(times.begin(), times.end());
  return times;
}

inline double median_seconds(const std::function<void()>& work, const schedule& plan,
                             const std::function<void()>& prepare = {}) {
  const std::vector<double> times = seconds_of_calls(work, plan, prepare);
  return (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
}

/// For a limit of the hardware, which noise can only hide.
inline double least_seconds(const std::function<void()>& work) {
  return seconds_of_calls(work, {.rest_seconds = 0, .warm_up_seconds = 0, .timed_seconds = 0.2}).front();
}

}  // namespace paraxis::bench
