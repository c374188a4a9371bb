#include <chrono>
#include <map>
#include <paraxis/cmace.hpp>
#include <paraxis/device_matrix.hpp>
#include <stdexcept>
#include <tuple>

#include "cmace/images.hpp"
#include "comparison.hpp"
#include "families.hpp"
#include "machine.hpp"
#include "report.hpp"

#ifdef PARAXIS_BENCH_CUDA
#include "cuda_calls.hpp"
#endif

namespace paraxis::bench::cmace_family {
namespace {

using detail::concat;

constexpr double sigma = 10;
constexpr index_t most_images = 200;
constexpr image_shape face{64, 64};
constexpr schedule long_runs{.warm_up_runs = 1, .timed_runs = 3};

template <class Backend>
constexpr bool is_gpu = detail::kernels_of<Backend>::on_device;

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

/// Untimed, it only makes the peer's model, where that is missing.
std::vector<std::string> peer_fit(const peer_process& python, const images& x, bool is_timed) {
  return python.ask("cmace.fit", send(python, x), x.cols(), sigma, all_threads(),
                    is_timed ? argument_of(long_runs) : "");
}

template <class Backend>
outcome fit_row(const peer_process& python, const Backend& backend) {
  const images x = draw_images(most_images, face, 1);
  cmace<double, Backend> filter({.sigma = sigma}, backend);
  const double bytes = is_gpu<Backend> ? 0 : fresh_peak_bytes([&] { filter.fit(x); }).value_or(0);
  comparison result{.seconds = median_seconds([&] { filter.fit(x); }), .error = miss_of_targets(filter, x)};
  const std::vector<std::string> reply = peer_fit(python, x, !is_gpu<Backend>);
  result.notes = concat("rank ", filter.rank().value_or(0), "; scores within ",
                        scientific(gap_to_peer(python, filter)), " of NumPy's");
  if constexpr (is_gpu<Backend>) {
    result.target = "20 ms";
    result.verdict = yes_or_no(result.seconds <= 0.02);
  } else {
    const peer_run peer{std::stod(reply.at(0)), std::stod(reply.at(1)), reply.at(2), reply.at(3)};
    result.peer = peer;
    result.target = "3x, 1 GB";
    result.verdict =
        peer.handicap.empty() ? yes_or_no(peer.seconds >= 3 * result.seconds && bytes < 1e9) : "void";
    result.notes += concat("; extra memory ", fixed(bytes / 1e6, 0), " MB; ", reply.at(4));
  }
  return outcome_of(result);
}

template <class Backend>
outcome score_row(const peer_process& python, const Backend& backend) {
  const images x = draw_images(most_images, face, 1);
  const images probes = draw_images(is_gpu<Backend> ? 200'000 : 20'000, face, 3);
  const auto count = static_cast<double>(probes.rows());
  cmace<double, Backend> filter({.sigma = sigma}, backend);
  filter.fit(x);
  Eigen::VectorXd scores(probes.rows());
  comparison result{.seconds = median_seconds([&] { filter.score(probes, scores); })};
  if constexpr (is_gpu<Backend>) {
    result.notes =
        concat(fixed(count / result.seconds / 1e6, 2), " million a second from host memory; resident, ");
    const device_matrix<std::uint8_t> resident(probes);
    device_matrix<double> out(probes.rows(), 1, row_major);
    result.seconds = median_seconds([&] { filter.score(resident, out); });
    scores = out.to_host();
    result.target = "5M/s";
    result.verdict = yes_or_no(count / result.seconds >= 5e6);
  }
  result.notes += concat(fixed(count / result.seconds / 1e6, 2), " million images a second");
  result.gb_per_second = static_cast<double>(probes.size()) / result.seconds / 1e9;

  std::ignore = peer_fit(python, x, false);
  const auto sample = Eigen::seqN(0, 2000, probes.rows() / 2000);
  const std::vector<std::string> theirs =
      python.ask("cmace.scores", send(python, probes(sample, Eigen::all)));
  for (index_t i = 0; i < sample.size(); ++i)
    result.error = std::max(result.error, checked(std::abs(scores[sample[i]] - std::stod(theirs.at(i)))));
  if constexpr (!is_gpu<Backend>) {
    const auto reply =
        python.ask("cmace.look_up", send(python, probes), all_threads(), argument_of(long_runs));
    const peer_run peer{std::stod(reply.at(0)), 0, reply.at(1), reply.at(2)};
    result.peer = peer;
    result.target = "5x";
    result.verdict = peer.handicap.empty() ? yes_or_no(peer.seconds >= 5 * result.seconds) : "void";
    result.notes += "; " + reply.at(3);
  }
  return outcome_of(result);
}

/// A fit from host memory, by the stages that it reports, and then the scoring of its own images.
template <class Backend>
outcome stages_row(const Backend& backend, index_t count, image_shape shape) {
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

  cmace<double, Backend> filter({.sigma = sigma, .progress = watch}, backend);
  const bool is_large = shape.pixels() > face.pixels();
  double error = 0;
  const auto fit_and_score = [&] {
    enter("load");
    error = miss_of_targets(filter.fit(x), x);
    enter("");
  };
  const double bytes = fresh_peak_bytes(fit_and_score).value_or(0);
  if (!is_large || is_gpu<Backend>) {
    times.clear();
    median_seconds(fit_and_score, is_large
                                      ? single_run
                                      : schedule{.rest_seconds = 0, .timed_runs = 3, .timed_seconds = 0.1});
  }

  outcome shown{.notes =
                    concat(name_of(filter.method()), "; targets within ", scientific(error),
                           is_gpu<Backend> ? "" : concat("; extra memory ", fixed(bytes / 1e6, 0), " MB"))};
  for (const std::string name : {"load", "lags", "inverse", "matrix", "filter", "score"}) {
    std::vector<double>& each = times[name];
    std::ranges::sort(each);
    const double median = each.at(each.size() / 2);
    shown.seconds += name == "score" ? 0 : median;
    shown.headings.push_back(name + " ms");
    shown.cells.push_back(fixed(1e3 * median, 2));
  }
  shown.headings.insert(shown.headings.begin(), "fit ms");
  shown.cells.insert(shown.cells.begin(), fixed(1e3 * shown.seconds, 2));
  return shown;
}

template <class Backend>
void add_rows(std::vector<runnable_row>& rows, const peer_process& python, Backend backend) {
  const auto add = [&](const std::string& name, auto run) {
    rows.push_back({concat("cmace/", is_gpu<Backend> ? "gpu/" : "cpu/", name), is_gpu<Backend>, run});
  };
  add("fit/200x4096", [&python, backend] { return fit_row(python, backend); });
  add("score/4096", [&python, backend] { return score_row(python, backend); });
  for (const image_shape shape : {face, image_shape{16, 16}}) {
    for (const index_t count : {1, 5, 20, 50, 100, 200})
      add(concat("stages/", count, 'x', shape.pixels()), [=] { return stages_row(backend, count, shape); });
  }
  for (const image_shape shape : {image_shape{112, 92}, image_shape{256, 256}})
    add(concat("large/200x", shape.pixels()), [=] { return stages_row(backend, most_images, shape); });
}

}  // namespace

std::vector<runnable_row> runnable_rows(const peer_process& python) {
  std::vector<runnable_row> rows;
  add_rows(rows, python, openmp_backend{.threads = all_threads()});
#ifdef PARAXIS_BENCH_CUDA
  add_rows(rows, python, cuda_backend{});
#endif
  return rows;
}

}  // namespace paraxis::bench::cmace_family
