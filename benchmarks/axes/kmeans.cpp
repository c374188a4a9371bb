#include "axes/kmeans.hpp"

#include <cmath>
#include <paraxis/kmeans.hpp>
#include <span>
#include <stdexcept>

#include "memory.hpp"
#include "words.hpp"

namespace paraxis::bench::axes_family {
namespace {

constexpr double most_error = 1e-9;

/// Returns the inertia that the judge finds.
template <class Backend>
double judged_inertia(const peer_process& python, const kmeans<float, Backend>& model) {
  std::vector<double> answer(model.labels().begin(), model.labels().end());
  const auto centroids = model.centroids().template reshaped<Eigen::RowMajor>();
  answer.insert(answer.end(), centroids.begin(), centroids.end());
  const std::vector<std::string> reply = python.ask("axes.judge_clusters", python.share<double>(answer));
  if (reply.at(1) != "0")
    throw std::runtime_error("wrong answer: " + reply.at(1) + " labels are not the nearest");
  return std::stod(reply.at(0));
}

}  // namespace

outcome measure_kmeans(shared_tables& tables, const table_shape& shape, index_t clusters, place where,
                       const schedule& plan) {
  outcome result;
  const double inertia =
      tables.counts(shape).in_place(where, [&]<class Backend>(const Backend& backend, const auto& x) {
        kmeans<float, Backend> model({.clusters = clusters}, backend);
        const auto fit = [&] { model.fit(x); };
        result.peak_bytes = peak_bytes_of(where, fit);
        result.seconds = median_seconds(fit, plan);
        result.error = std::abs(model.inertia() / judged_inertia(tables.python(), model) - 1);
        result.notes = {concat("we took ", model.iterations(), " steps, to an inertia of ",
                               scientific(model.inertia(), 4))};
        return model.inertia();
      });
  if (!(result.error <= most_error))
    throw std::runtime_error("wrong answer: the inertia is off by " + scientific(result.error));
  if (on_gpu(where)) return result;

  result.add_peer([&] {
    const std::vector<std::string> reply =
        tables.python().ask("axes.kmeans", clusters, all_threads(), argument_of(single_run));
    result.inertia_ratio = inertia / std::stod(reply.at(3));
    result.notes.push_back("scikit-learn took " + reply.at(4) + " steps");
    return peer_run{.name = "scikit-learn",
                    .seconds = std::stod(reply.at(0)),
                    .description = reply.at(1),
                    .handicap = reply.at(2)};
  });
  result.target_ratio = 3;
  result.conditions.push_back(at_most("no more inertia", result.inertia_ratio, 1));
  return result;
}

}  // namespace paraxis::bench::axes_family
