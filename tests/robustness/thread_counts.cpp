#include <functional>

#include "robustness/jobs.hpp"
#include "support/rig.hpp"

namespace paraxis::test::robustness {
namespace {

int teams_launched = 0;

cpu_backend counting_teams(int threads) {
  detail::cpu::executor cpu{best_simd_level(), threads};
  cpu.launch = [](int team, const detail::core_set& cores, const std::function<void(int)>& work) {
    ++teams_launched;
    detail::cpu::launch_team(team, cores, work);
  };
  return {"counting its teams", cpu};
}

TEST_CASE("every facade gives the same bits on 1, 2 and 7 threads", "[robustness][repeat]") {
  const std::vector<job> jobs = jobs_on(counting_teams(1), input_size::large);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (jobs[i].name.starts_with("pca by")) continue;  // tests/pca/usage.cpp has these, at every SIMD level.
    const matrix x = jobs[i].input(1);
    const matrix probes = jobs[i].input(2);
    const answers expected = jobs[i].run(x, probes);
    for (const int threads : {2, 7}) {
      CAPTURE(jobs[i].name, threads);
      teams_launched = 0;
      CHECK(equal(jobs_on(counting_teams(threads), input_size::large)[i].run(x, probes), expected));
      CHECK(teams_launched > 0);
    }
  }
}

}  // namespace
}  // namespace paraxis::test::robustness
