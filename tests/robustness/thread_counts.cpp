#include <functional>

#include "paraxis/kmeans.hpp"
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

TEST_CASE("starts side by side end as they do in turn", "[robustness][repeat][kmeans]") {
  const matrix x = random_matrix({700, 40});
  const vector weights = random_weights(700);
  for (const kmeans_options& options : {kmeans_options{.clusters = 5},
                                        {.clusters = 130, .starts = 4},
                                        {.clusters = 9, .passes = 3, .starts = 5}}) {
    kmeans<double, cpu_backend> in_turn(options, counting_teams(1));
    in_turn.fit(x, weights);
    for (const int threads : {2, 7}) {
      CAPTURE(options.clusters, threads);
      kmeans<double, cpu_backend> side_by_side(options, counting_teams(threads));
      side_by_side.fit(x, weights);
      CHECK(equal(side_by_side.centroids(), in_turn.centroids()));
      CHECK(side_by_side.labels() == in_turn.labels());
      CHECK(side_by_side.inertia() == in_turn.inertia());
    }
  }
}

}  // namespace
}  // namespace paraxis::test::robustness
