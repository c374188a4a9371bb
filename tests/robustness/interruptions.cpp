#include <algorithm>

#include "robustness/jobs.hpp"
#include "robustness/sealed_backend.hpp"
#include "support/rig.hpp"

namespace paraxis::test::robustness {
namespace {

/// Counts events, and trips at one of them.
class tripwire {
 public:
  static constexpr index_t never = -1;

  void set(index_t event) {
    trips_at_ = event;
    seen_ = 0;
  }

  [[nodiscard]] bool trips() { return seen_++ == trips_at_; }
  [[nodiscard]] bool has_tripped() const { return trips_at_ != never && seen_ > trips_at_; }
  [[nodiscard]] index_t seen() const { return seen_; }

 private:
  index_t trips_at_ = never;
  index_t seen_ = 0;
};

/// Stops a second fit, or the questions after it, at up to `most` events from the first to the last.
template <class Error>
void check_recovery(const job& each, tripwire& wire, const progress_callback& progress, index_t most) {
  CAPTURE(each.name);
  const matrix first = each.input(1);
  const matrix second = each.input(2);
  const matrix probes = each.input(3);

  wire.set(tripwire::never);
  const any_model undisturbed = each.unfitted(progress);
  undisturbed.fit(first);
  const answers earlier = undisturbed.ask(probes);
  wire.set(tripwire::never);
  undisturbed.fit(second);
  const answers later = undisturbed.ask(probes);
  const index_t events = wire.seen();
  CHECK(events > 0);

  const index_t turns = std::min(events, most);
  for (index_t turn = 0; turn < turns; ++turn) {
    const index_t event = turn * (events - 1) / std::max<index_t>(turns - 1, 1);
    CAPTURE(event, events);
    const any_model model = each.unfitted(progress);
    model.fit(first);
    wire.set(event);
    bool is_refitted = false;
    bool has_thrown = false;
    try {
      model.fit(second);
      is_refitted = true;
      model.ask(probes);
    } catch (const Error&) {
      has_thrown = true;
    }
    // A team's reports vary in number from run to run, so a late one may never come.
    CHECK(has_thrown == wire.has_tripped());
    CHECK((has_thrown || event > 0));
    wire.set(tripwire::never);
    if (!is_refitted) {
      CHECK(equal(model.ask(probes), earlier));
      model.fit(second);
    }
    CHECK(equal(model.ask(probes), later));
  }
}

void check_cancelling(const std::vector<job>& jobs, index_t most) {
  tripwire wire;
  const progress_callback stop_once = [&](const progress& /*now*/) { return !wire.trips(); };
  for (const job& each : jobs) check_recovery<cancelled>(each, wire, stop_once, most);
}

TEST_CASE("every facade can be cancelled, keeps its model, and fits again", "[robustness][progress]") {
  check_cancelling(jobs_on(serial_cpu(), input_size::small), 12);
}

TEST_CASE("a call can be cancelled while a team of threads is at work", "[robustness][progress]") {
  std::vector<job> jobs = jobs_on(openmp_cpu(3), input_size::large);
  // One job for each family of kernels that reports from within a team.
  std::erase_if(jobs, [](const job& each) {
    return each.name != "pca by qr" && each.name != "batched_svd" && each.name != "kmeans" &&
           each.name != "standard_scaler" && each.name != "describe";
  });
  REQUIRE(jobs.size() == 5);
  check_cancelling(jobs, 4);
}

TEST_CASE("every facade survives a failed allocation, and gives all memory back", "[robustness][memory]") {
  tripwire wire;
  sealed_memory memory([&] { return wire.trips(); });
  for (const job& each : jobs_on(sealed_backend{&memory}, input_size::tiny)) {
    check_recovery<out_of_memory>(each, wire, {}, 10);
    CAPTURE(each.name);
    REQUIRE(memory.is_unused());
  }
}

#ifdef PARAXIS_TEST_CUDA
TEST_CASE("every facade can be cancelled, keeps its model, and fits again (GPU)",
          "[robustness][progress][cuda]") {
  require_gpu();
  check_cancelling(jobs_on(cuda_backend{}, input_size::small), 12);
}
#endif

}  // namespace
}  // namespace paraxis::test::robustness
