#include "axes/pca.hpp"

#include <algorithm>
#include <paraxis/pca.hpp>
#include <span>
#include <stdexcept>

#include "memory.hpp"
#include "words.hpp"

namespace paraxis::bench::axes_family {
namespace {

constexpr double most_variance_error = 1e-6;
constexpr double most_axis_error = 1e-4;
constexpr const char* exact_gpu_peer = "CuPy svds";

/// Returns the worst variance's error.
template <class Backend>
double checked_error(const peer_process& python, const pca<float, Backend>& model, index_t axes) {
  std::vector<double> answer(model.variances().begin(), model.variances().end());
  const auto entries = model.components().template reshaped<Eigen::RowMajor>();
  answer.insert(answer.end(), entries.begin(), entries.end());
  const std::vector<std::string> reply = python.ask("axes.judge_axes", python.share<double>(answer), axes);
  const double error = std::stod(reply.at(0));
  if (!(error <= most_variance_error))
    throw std::runtime_error("wrong answer: a variance is off by " + scientific(error));
  if (!(std::stod(reply.at(1)) <= most_axis_error))
    throw std::runtime_error("wrong answer: an axis is off by " + reply.at(1));
  return error;
}

outcome measure_ours(shared_tables& tables, const pca_row& job, const schedule& plan) {
  const auto measure = [&]<class Backend>(const Backend& backend, const auto& x) {
    pca<float, Backend> model({.components = job.axes}, backend);
    const auto fit = [&] { model.fit(x); };
    outcome result{.peak_bytes = peak_bytes_of(job.where, fit)};
    result.seconds = median_seconds(fit, plan);
    result.error = checked_error(tables.python(), model, job.axes);
    result.notes = {concat("our method is ", name_of(model.method()))};
    return result;
  };
  if (job.shape.is_sparse()) return tables.counts(job.shape).in_place(job.where, measure);
  return tables.dense(job.shape, job.where).in_place(job.where, measure);
}

std::vector<const char*> peers_of(const pca_row& job) {
  if (!on_gpu(job.where)) return {job.shape.is_sparse() ? "scikit-learn ARPACK" : "scikit-learn"};
  if (job.shape.is_sparse()) return {"PyTorch pca_lowrank", exact_gpu_peer};
  return {"PyTorch pca_lowrank", "FlashLib approximate", "FlashLib exact"};
}

void add_targets(outcome& result, const pca_row& job) {
  if (const std::optional<double> limit = job.target_milliseconds) {
    result.conditions.push_back(at_most(concat(*limit, " ms"), 1e3 * result.seconds, *limit));
    return;
  }
  result.target_ratio = 2;
  if (!job.shape.is_sparse()) return;
  if (on_gpu(job.where)) {
    const auto exact = std::ranges::find(result.peers, exact_gpu_peer, &peer_run::name);
    const auto share =
        exact != result.peers.end() ? std::optional(result.seconds / exact->seconds) : std::nullopt;
    result.conditions.push_back(at_most(concat("3× ", exact_gpu_peer), share, 1.0 / 3));
  } else {
    result.target_ratio = all_threads() >= 16 ? 10 : 3;
  }
}

}  // namespace

outcome measure_pca(shared_tables& tables, const pca_row& job, const schedule& plan) {
  outcome result = measure_ours(tables, job, plan);
  // ARPACK takes so long that a cold start is lost in it.
  const schedule& peers_plan = job.shape.is_sparse() && !on_gpu(job.where) ? single_run : plan;
  for (const char* name : peers_of(job)) {
    result.add_peer([&] {
      const std::vector<std::string> reply =
          tables.python().ask("axes.pca", name, job.axes, all_threads(), argument_of(peers_plan));
      return peer_run{name, std::stod(reply.at(0)), std::stod(reply.at(1)), reply.at(2), reply.at(3)};
    });
  }
  add_targets(result, job);
  return result;
}

}  // namespace paraxis::bench::axes_family
