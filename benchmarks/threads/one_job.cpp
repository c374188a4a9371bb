// Times one job in a process of its own, and prints its seconds and the bits of its answer.
//
//   paraxis_bench_job JOB ROWS COLS serial|openmp cold|warm

#include <cstdlib>
#include <functional>
#include <iostream>
#include <paraxis/kmeans.hpp>
#include <paraxis/pca.hpp>
#include <paraxis/svd.hpp>
#include <string>
#include <vector>

#include "timing.hpp"

namespace paraxis::bench {
namespace {

template <class Backend>
double answer_of(const std::string& job, const Eigen::MatrixXd& x) {
  if (job == "pca") return pca<double, Backend>().fit(x).variances()[0];
  if (job == "svd") return svd<double, Backend>().compute(x).singular_values()[0];
  return kmeans<double, Backend>({.max_iterations = 20}).fit(x).inertia();
}

void time_job(const std::vector<std::string>& words) {
  const Eigen::MatrixXd x = Eigen::MatrixXd::Random(std::stol(words.at(1)), std::stol(words.at(2)));
  const auto run = words.at(3) == "serial" ? answer_of<serial_backend> : answer_of<openmp_backend>;
  schedule plan = single_run;
  plan.rest_seconds = 0;
  if (words.at(4) == "warm")
    plan = {.rest_seconds = 0, .warm_up_seconds = 0.02, .timed_runs = 1, .timed_seconds = 0.1};

  // The mean, since a median would hide the calls that lose their core.
  double answer = 0;
  const std::vector<double> times = seconds_of_calls([&] { answer = run(words[0], x); }, plan);
  std::cout << Eigen::VectorXd::Map(times.data(), std::ssize(times)).mean() << ' ' << std::hexfloat << answer
            << '\n';
}

}  // namespace
}  // namespace paraxis::bench

int main(int argc, char** argv) try {
  paraxis::bench::time_job({argv + 1, argv + argc});
} catch (const std::exception& failure) {
  std::cerr << "paraxis_bench_job: " << failure.what() << '\n';
  return EXIT_FAILURE;
}
