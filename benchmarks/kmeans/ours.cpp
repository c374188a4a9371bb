#include "kmeans/ours.hpp"

#include <paraxis/device_matrix.hpp>
#include <paraxis/kmeans.hpp>
#include <paraxis/primitives/assignment.hpp>
#include <stdexcept>

#include "kmeans/judge.hpp"
#include "machine.hpp"

#ifdef PARAXIS_BENCH_CUDA
#include "cuda_calls.hpp"
#endif

namespace paraxis::bench::kmeans_family {
namespace {

template <class T>
Eigen::MatrixX<T> starting_centroids_of(const row& job, const host_table<T>& x) {
  const std::vector<index_t> chosen = starting_rows(x.rows(), job.clusters);
  return Eigen::MatrixX<T>::NullaryExpr(job.clusters, x.cols(),
                                        [&](index_t c, index_t j) { return x(chosen[c], j); });
}

template <class T>
kmeans_options steps_from(const Eigen::MatrixX<T>& start, index_t steps) {
  return {.clusters = start.rows(), .initial_centroids = start, .max_iterations = steps, .tol = 0};
}

template <class T>
centroid_rows widened(const Eigen::MatrixX<T>& centroids) {
  return centroids.template cast<double>();
}

template <class Model, class View>
our_run time_fit(Model model, const View& x, const row& job, const table& data) {
  const double seconds = median_seconds([&] { model.fit(x); }, job.plan());
  const centroid_rows centroids = widened(model.centroids());
  require_nearest(data, centroids, model.labels());
  require_inertia(data, centroids, model.labels(), model.inertia());
  return {.fit_seconds = seconds, .steps = model.iterations(), .inertia = model.inertia()};
}

template <class T>
our_run run_on_cpu(const row& job, const table& data, const host_table<T>& x) {
  using model = kmeans<T, openmp_backend>;
  const openmp_backend cpu{.threads = all_threads()};
  const Eigen::MatrixX<T> start = starting_centroids_of(job, x);

  Eigen::VectorXi labels(x.rows());
  const auto update = assign_and_update(cpu, x, start, host_view(labels.data(), x.rows(), 1, row_major));
  require_nearest(data, widened(start), labels);
  require_means(data, widened(update.centroids), labels);
  require_means(data, widened(model(steps_from(start, 1), cpu).fit(x).centroids()), labels);

  const kmeans_options options = job.timed == task::default_fit ? kmeans_options{.clusters = job.clusters}
                                                                : steps_from(start, timed_steps);
  const std::optional<double> extra_bytes = fresh_peak_bytes([&] { model(options, cpu).fit(x); });
  our_run run = time_fit(model(options, cpu), x, job, data);
  run.extra_bytes = extra_bytes;
  return run;
}

#ifdef PARAXIS_BENCH_CUDA
template <class T>
our_run run_on_gpu(const row& job, const table& data, const host_table<T>& on_host) {
  using model = kmeans<T, cuda_backend>;
  const device_matrix<T> resident(on_host);
  const auto x = resident.view();
  const Eigen::MatrixX<T> start = starting_centroids_of(job, on_host);

  const device_array<int> resident_labels(x.rows());
  const auto labels_out = device_view(resident_labels.data(), x.rows(), 1, row_major);
  wait_for_gpu();
  centroid_update<T> update;
  const double fused_call_seconds =
      median_seconds([&] { update = assign_and_update(cuda_backend{}, x, start, labels_out); }, job.plan());
  Eigen::VectorXi labels(x.rows());
  resident_labels.copy_to(labels.data());
  require_nearest(data, widened(start), labels);
  require_means(data, widened(update.centroids), labels);

  model brief(steps_from(start, 1));
  model longer(steps_from(start, 1 + timed_steps));
  const double brief_seconds = median_seconds([&] { brief.fit(x); }, job.plan());
  const double longer_seconds = median_seconds([&] { longer.fit(x); }, job.plan());
  require_means(data, widened(brief.centroids()), labels);
  if (longer_seconds <= brief_seconds) throw std::runtime_error("noise hides the time of a step");

  our_run run = time_fit(model(steps_from(start, timed_steps)), x, job, data);
  run.step_seconds = (longer_seconds - brief_seconds) / static_cast<double>(longer.iterations() - 1);
  run.fused_call_seconds = fused_call_seconds;
  return run;
}
#endif

}  // namespace

our_run run_ours(const row& job, const table& data) {
  return data.visit([&](const auto& x) {
#ifdef PARAXIS_BENCH_CUDA
    if (job.timed == task::gpu_step) return run_on_gpu(job, data, x);
#endif
    return run_on_cpu(job, data, x);
  });
}

}  // namespace paraxis::bench::kmeans_family
