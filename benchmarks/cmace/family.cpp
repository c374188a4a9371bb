#include <chrono>
#include <map>
#include <paraxis/cmace.hpp>
#include <paraxis/device_matrix.hpp>
#include <stdexcept>
#include <tuple>

#include "backends.hpp"
#include "cmace/images.hpp"
#include "families.hpp"
#include "memory.hpp"
#include "words.hpp"

#ifdef PARAXIS_BENCH_CUDA
#include "cuda_calls.hpp"
#endif

namespace paraxis::bench::cmace_family {
namespace {

constexpr double wide_sigma = 10;
constexpr image_shape face{64, 64};

struct row {
  place where = place::cpu;
  index_t training_images = 0;
  index_t probes = 0;
  schedule plan{};
  std::optional<double> sigma{};
};

double checked(double error) {
  if (!(error <= 1e-9)) throw std::runtime_error(concat("wrong answer: a score is off by ", error));
  return error;
}

template <class Filter>
double miss_of_targets(const Filter& filter, const images& x) {
  return checked((filter.score(x).array() - 1).abs().maxCoeff());
}

std::string send(const peer_process& python, const images& x) {
  return python.share(std::span(x.data(), x.size()));
}

/// The peer's scores come from its own fit, by another factoring and another inverse.
template <class Filter>
double gap_to_peer(const peer_process& python, const Filter& filter) {
  const images probes = draw_images(64, face, 2);
  const Eigen::VectorXd ours = filter.score(probes);
  const std::vector<std::string> theirs = python.ask("cmace.scores", send(python, probes));
  double gap = 0;
  for (index_t i = 0; i < ours.size(); ++i)
    gap = std::max(gap, checked(std::abs(ours[i] - std::stod(theirs.at(i)))));
  return gap;
}

/// Without a schedule, it only makes the peer's model, where that is missing.
std::vector<std::string> peer_fit(const peer_process& python, const images& x, double sigma,
                                  const std::string& plan = "") {
  return python.ask("cmace.fit", send(python, x), x.cols(), fixed(sigma, 17), all_threads(), plan);
}

template <class Filter>
least_work fit_work(const Filter& filter, const images& x) {
  return cmace_fit_work(static_cast<double>(x.rows()), static_cast<double>(x.cols()),
                        static_cast<double>(filter.kernel_rank().value_or(0)));
}

template <class Backend>
outcome fit_row(const peer_process& python, const row& job, const Backend& backend) {
  const images x = draw_images(job.training_images, face, 1);
  cmace<double, Backend> filter({.sigma = job.sigma}, backend);
  outcome result{.peak_bytes = peak_bytes_of(job.where, [&] { filter.fit(x); })};
  result.seconds = median_seconds([&] { filter.fit(x); }, job.plan);
  result.error = miss_of_targets(filter, x);
  result.work = fit_work(filter, x);

  const std::vector<std::string> reply =
      peer_fit(python, x, filter.sigma(), job.where == place::cpu ? argument_of(job.plan) : "");
  result.notes = {concat("sigma ", fixed(filter.sigma(), 2), ", rank ", filter.kernel_rank().value_or(0)),
                  concat("scores within ", scientific(gap_to_peer(python, filter)), " of NumPy's")};
  if (on_gpu(job.where))
    result.conditions.push_back(job.sigma ? at_most("7 ms", result.seconds, 0.007)
                                          : at_most("20 ms", result.seconds, 0.02));
  if (job.where == place::cpu) {
    result.peers.push_back(
        {"NumPy, SciPy", std::stod(reply.at(0)), std::stod(reply.at(1)), reply.at(2), reply.at(3)});
    result.target_ratio = 3;
    result.conditions.push_back(at_most("1 GB", result.peak_bytes, 1e9));
    result.notes.push_back(reply.at(4));
  }
  return result;
}

double checked_sample(const peer_process& python, const images& probes, const Eigen::VectorXd& scores) {
  const auto sample = Eigen::seqN(0, 2000, probes.rows() / 2000);
  const std::vector<std::string> theirs =
      python.ask("cmace.scores", send(python, probes(sample, Eigen::indexing::all)));
  double gap = 0;
  for (index_t i = 0; i < sample.size(); ++i)
    gap = std::max(gap, checked(std::abs(scores[sample[i]] - std::stod(theirs.at(i)))));
  return gap;
}

template <class Backend>
outcome score_row(const peer_process& python, const row& job, const Backend& backend) {
  const images x = draw_images(job.training_images, face, 1);
  const images probes = draw_images(job.probes, face, 3);
  const auto count = static_cast<double>(job.probes);
  cmace<double, Backend> filter({.sigma = job.sigma}, backend);
  filter.fit(x);

  outcome result{.work = cmace_score_work(count, static_cast<double>(face.pixels()))};
  const auto time = [&](const auto& in, auto& out) {
    result.peak_bytes = peak_bytes_of(job.where, [&] { filter.score(in, out); });
    result.seconds = median_seconds([&] { filter.score(in, out); }, job.plan);
    return fixed(count / result.seconds / 1e6, 2) + " million a second";
  };
  Eigen::VectorXd scores(job.probes);
  result.notes = {concat(job.probes, " images"), time(probes, scores)};
  if constexpr (is_gpu<Backend>) {
    result.notes.back() += " from host memory";
    device_matrix<double> out(job.probes, 1, row_major);
    result.notes.push_back(time(device_matrix<std::uint8_t>(probes), out) + " resident");
    scores = out.to_host();
    result.conditions.push_back({"5 million a second", count / result.seconds >= 5e6});
  }

  std::ignore = peer_fit(python, x, filter.sigma());
  result.error = checked_sample(python, probes, scores);
  if (job.where == place::cpu) {
    const auto reply =
        python.ask("cmace.look_up", send(python, probes), all_threads(), argument_of(job.plan));
    result.peers.push_back({"NumPy", std::stod(reply.at(0)), std::nullopt, reply.at(1), reply.at(2)});
    result.target_ratio = 5;
    result.notes.push_back(reply.at(3));
  }
  return result;
}

/// A fit from host memory, by the stages that it reports, and then the scoring of its own images.
template <class Backend>
outcome stages_row(place where, const Backend& backend, index_t count, image_shape shape) {
  using clock = std::chrono::steady_clock;
  const images x = draw_images(count, shape, 1);
  std::map<std::string, std::vector<double>, std::less<>> times;
  std::string stage;
  clock::time_point start;
  const auto enter = [&](std::string_view next) {
    if (next == stage) return;
#ifdef PARAXIS_BENCH_CUDA
    if (is_gpu<Backend>) wait_for_gpu();
#endif
    const clock::time_point now = clock::now();
    times[stage].push_back(std::chrono::duration<double>(now - start).count());
    stage = next;
    start = now;
  };
  const auto watch = [&](const progress& now) {
    enter(now.stage);
    return true;
  };

  cmace<double, Backend> filter({.progress = watch}, backend);
  const bool is_large = shape.pixels() > face.pixels();
  double error = 0;
  const auto fit_and_score = [&] {
    enter("load");
    error = miss_of_targets(filter.fit(x), x);
    enter("");
  };
  outcome result{.peak_bytes = peak_bytes_of(where, fit_and_score)};
  if (!is_large || is_gpu<Backend>) {
    times.clear();
    median_seconds(fit_and_score, is_large
                                      ? single_run
                                      : schedule{.rest_seconds = 0, .timed_runs = 3, .timed_seconds = 0.1});
  }

  result.error = error;
  result.work = fit_work(filter, x);
  result.notes.emplace_back(name_of(filter.method()));
  for (const std::string name : {"load", "lags", "inverse", "matrix", "filter", "score"}) {
    std::vector<double>& each = times[name];
    std::ranges::sort(each);
    const double median = each.at(each.size() / 2);
    result.seconds += name == "score" ? 0 : median;
    result.notes.push_back(name + ' ' + milliseconds(median));
  }
  return result;
}

/// A video frame has 30 times the pixels of a face, so a cost of d log d makes it about 40 times as slow.
template <class Backend>
outcome growth_row(const Backend& backend, index_t count) {
  outcome result;
  const auto seconds_of = [&](image_shape shape) {
    const images x = draw_images(count, shape, 1);
    cmace<double, Backend> filter({}, backend);
    const double seconds = median_seconds([&] { filter.fit(x); }, {.warm_up_seconds = 0, .timed_runs = 3});
    result.error = std::max(result.error, miss_of_targets(filter, x));
    result.work = fit_work(filter, x);
    return seconds;
  };
  const double small = seconds_of({112, 92});
  result.seconds = seconds_of({480, 640});
  result.conditions.push_back(at_most("60 times 92 x 112", result.seconds / small, 60));
  result.notes = {
      concat(fixed(result.seconds / small, 1), " times the ", milliseconds(small), " of 92 x 112")};
  return result;
}

void add_stage_rows(std::vector<runnable_row>& rows, place where) {
  const auto add = [&](const char* folder, index_t count, image_shape shape, bool is_default) {
    const auto run = [=] {
      return with_backend(where,
                          [&](const auto& backend) { return stages_row(where, backend, count, shape); });
    };
    rows.push_back(
        {concat("cmace/", folder_of(where), folder, count, 'x', shape.pixels()), where, is_default, run});
  };
  for (const image_shape shape : {face, image_shape{16, 16}}) {
    for (const index_t count : {1, 5, 20, 50, 100, 200}) add("/stages/", count, shape, false);
  }
  add("/large/", 200, {112, 92}, true);
  add("/large/", 200, {256, 256}, false);
  for (const index_t count : {2, 10}) {
    const auto run = [=] {
      return with_backend(where, [&](const auto& backend) { return growth_row(backend, count); });
    };
    rows.push_back(
        {concat("cmace/", folder_of(where), "/growth/", count, "x307200"), where, count == 2, run});
  }
}

}  // namespace

std::vector<runnable_row> runnable_rows(const run_setup& setup) {
  const peer_process& python = setup.python;
  const index_t shrinking = setup.is_quick ? 10 : 1;
  std::vector<runnable_row> rows;
  for (const place where : {place::cpu, place::serial, place::gpu_from_host}) {
    for (const std::optional<double> sigma : {std::optional(wide_sigma), std::optional<double>()}) {
      const row job{where, 200 / shrinking, 0, setup.plan(), sigma};
      const auto run = [job, &python] {
        return with_backend(job.where, [&](const auto& backend) { return fit_row(python, job, backend); });
      };
      rows.push_back({concat("cmace/", folder_of(where), "/fit/", job.training_images, 'x', face.pixels(),
                             sigma ? "/sigma10" : ""),
                      where, true, run});
    }
  }
  for (const place where : {place::cpu, place::gpu}) {
    const row job{where, 200 / shrinking, (on_gpu(where) ? 200'000 : 20'000) / shrinking, setup.plan()};
    const auto run = [job, &python] {
      return with_backend(job.where, [&](const auto& backend) { return score_row(python, job, backend); });
    };
    rows.push_back({concat("cmace/", folder_of(where), "/score/", face.pixels()), where, true, run});
  }
  if (setup.is_quick) return rows;
  add_stage_rows(rows, place::cpu);
  add_stage_rows(rows, place::gpu_from_host);
  return rows;
}

}  // namespace paraxis::bench::cmace_family
