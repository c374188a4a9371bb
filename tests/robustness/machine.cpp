// The machine as it is: fork(), affinity, containers, and cores that other work has taken.

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "paraxis/pca.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

using detail::core_set;

/// The workers that take part in a job that lasts long enough for all of them to arrive.
std::set<int> workers_of(const detail::cpu::executor& cpu) {
  std::set<int> workers;
  std::mutex mutex;
  cpu.for_each(200, {}, [&](index_t /*task*/, int worker) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const std::lock_guard lock(mutex);
    workers.insert(worker);
  });
  return workers;
}

bool holds_in_a_child(const std::function<bool()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    _exit(work() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

TEST_CASE("a child of fork() fits on threads of its own", "[cpu]") {
  const matrix x = random_matrix({20'000, 20});
  const auto fit = [&] { return pca<double, cpu_backend>({}, openmp_cpu(3)).fit(x).variances(); };
  const detail::cpu::executor three{.threads = 3};
  const vector variances = fit();
  REQUIRE(workers_of(three).size() == 3);
  CHECK(holds_in_a_child([&] {
    return fit() == variances && workers_of(three).size() == 3 &&
           holds_in_a_child([&] { return fit() == variances; });
  }));
  CHECK(equal(fit(), variances));
}

TEST_CASE("a job waits for no worker that has not joined it", "[cpu]") {
  std::promise<void> release;
  std::promise<void> is_stuck;
  static std::shared_future<void> released;
  static std::promise<void>* stuck = nullptr;
  released = release.get_future();
  stuck = &is_stuck;

  // A signal holds the worker up between jobs, as a busy core would.
  const detail::cpu::executor two{.threads = 2};
  std::atomic<pthread_t> worker{};
  two.for_each(2, {}, [&](index_t /*task*/, int number) {
    if (number == 1) worker = pthread_self();
    while (worker == pthread_t{}) std::this_thread::yield();
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  const auto earlier = std::signal(SIGUSR1, [](int /*signal*/) {
    stuck->set_value();
    released.wait();
  });
  pthread_kill(worker, SIGUSR1);
  is_stuck.get_future().wait();
  CHECK(workers_of(two) == std::set{0});
  release.set_value();
  std::signal(SIGUSR1, earlier);
}

TEST_CASE("a job within a job runs alone, and a team ends with its thread", "[cpu]") {
  const detail::cpu::executor many{.threads = 23};
  std::atomic<int> runs = 0;
  std::async(std::launch::async, [&] {
    many.for_each(40, {}, [&](index_t /*task*/, int /*worker*/) {
      many.for_each(5, {}, [&](index_t /*task*/, int worker) { runs += worker == 0 ? 1 : 1000; });
    });
    CHECK(workers_of(many).size() > 5);
  }).get();
  CHECK(runs == 200);
}

#if defined(__linux__) && defined(_OPENMP)
TEST_CASE("the default threads keep to the calling thread's cores", "[cpu]") {
  if (detail::threads_in_environment() > 0 || core_set::allowed().count() < 2)
    skip("this needs two free cores");
  const core_set all = core_set::allowed();
  const auto usual = [] { return detail::cpu::threaded_executor(simd_level::automatic, 0); };
  CHECK(std::ssize(workers_of(usual())) <= all.count());

  core_set one;
  one.cores[core_set::current_core()] = true;
  one.bind();
  CHECK(detail::default_threads() == 1);
  CHECK(workers_of(usual()) == std::set{0});
  std::atomic<bool> has_strayed = false;
  detail::cpu::executor{.threads = 3}.for_each(60, {}, [&](index_t /*task*/, int /*worker*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (core_set::of_process(0) != one) has_strayed = true;
  });
  all.bind();
  CHECK(!has_strayed);
}

TEST_CASE("within the program's own parallel region, a call takes one thread", "[cpu]") {
  int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  threads += detail::cpu::threaded_executor(simd_level::automatic, 4).threads;
  CHECK(threads == 2);
}
#endif

detail::control_groups groups_with(const std::filesystem::path& root,
                                   const std::map<std::string, std::string>& files) {
  std::filesystem::remove_all(root);
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  return detail::control_groups(root);
}

TEST_CASE("a container's limits are read from its control groups", "[cpu]") {
  const auto root = std::filesystem::temp_directory_path() / detail::concat("paraxis-groups-", getpid());
  const auto limits_of = [&](const std::map<std::string, std::string>& files) {
    const detail::control_groups groups = groups_with(root, files);
    return std::vector{groups.cores(), groups.bytes()};
  };
  CHECK(limits_of({{"proc/self/cgroup", "0::/\n"},
                   {"sys/fs/cgroup/cpu.max", "150000 100000\n"},
                   {"sys/fs/cgroup/memory.max", "536870912\n"}}) == std::vector{1.5, 0x1p29});
  CHECK(limits_of({{"proc/self/cgroup", "0::/pods/one\n"},
                   {"sys/fs/cgroup/pods/cpu.max", "200000 50000\n"},
                   {"sys/fs/cgroup/pods/memory.max", "max\n"},
                   {"sys/fs/cgroup/pods/one/cpu.max", "max 100000\n"},
                   {"sys/fs/cgroup/pods/one/memory.max", "1000\n"}}) == std::vector{4.0, 1000.0});
  // Version 1, as Docker mounts it: the path is the host's, and the top is the container's own group.
  CHECK(limits_of({{"proc/self/cgroup", "5:cpuset:/x\n4:memory:/docker/ab\n3:cpu,cpuacct:/docker/ab\n0::/\n"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"},
                   {"sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n"}}) == std::vector{0.5, 4096.0});
  CHECK(limits_of({{"proc/self/cgroup", "1:cpu:/\n"}, {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"}}) ==
        std::vector(2, detail::unlimited));
  CHECK(limits_of({}) == std::vector(2, detail::unlimited));
}

}  // namespace
}  // namespace paraxis::test
