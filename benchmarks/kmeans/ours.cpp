#include "kmeans/ours.hpp"

#include <paraxis/device_matrix.hpp>
#include <paraxis/kmeans.hpp>
#include <paraxis/kmeans/assignment.hpp>
#include <stdexcept>

#include "backends.hpp"
#include "memory.hpp"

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

/// `labels` and `moved` are those of one step from `start`.
our_run judge_first_step(const table& data, const centroid_rows& start, const Eigen::VectorXi& labels,
                         std::initializer_list<centroid_rows> moved) {
  require_nearest(data, start, labels);
  our_run run{.first_means = exact_means(data, labels, start.rows())};
  for (const centroid_rows& centroids : moved)
    run.error = std::max(run.error, checked_means(data, centroids, run.first_means));
  return run;
}

template <class Model, class View>
void time_fit(our_run& run, Model model, const View& x, const row& job, const table& data) {
  const auto fit = [&] {
    model.fit(x);
    if (job.where == place::gpu_from_host) static_cast<void>(model.labels());
  };
  run.peak_bytes = peak_bytes_of(job.where, fit);
  run.fit_seconds = median_seconds(fit, job.plan);
  run.steps = model.iterations();
  run.inertia = model.inertia();

  const centroid_rows centroids = widened(model.centroids());
  require_nearest(data, centroids, model.labels());
  const double inertia_error = checked_inertia(data, centroids, model.labels(), model.inertia());
  if (job.is_default_fit) run.error = inertia_error;
}

template <class T, class Backend>
our_run run_from_host(const row& job, const table& data, const Backend& backend, const host_table<T>& x) {
  using model = kmeans<T, Backend>;
  const Eigen::MatrixX<T> start = starting_centroids_of(job, x);

  Eigen::VectorXi labels(x.rows());
  const auto update = assign_and_update(backend, x, start, host_view(labels.data(), x.rows(), 1, row_major));
  our_run run = judge_first_step(
      data, widened(start), labels,
      {widened(update.centroids), widened(model(steps_from(start, 1), backend).fit(x).centroids())});

  const kmeans_options options =
      job.is_default_fit ? kmeans_options{.clusters = job.clusters} : steps_from(start, timed_steps);
  time_fit(run, model(options, backend), x, job, data);
  return run;
}

#ifdef PARAXIS_BENCH_CUDA
template <class T>
our_run run_resident(const row& job, const table& data, const host_table<T>& on_host) {
  using model = kmeans<T, cuda_backend>;
  const cuda_backend gpu = gpu_backend_of(job.where);
  const device_matrix<T> resident(on_host);
  const auto x = resident.view();
  const Eigen::MatrixX<T> start = starting_centroids_of(job, on_host);

  const device_array<int> resident_labels(x.rows());
  const auto labels_out = device_view(resident_labels.data(), x.rows(), 1, row_major);
  wait_for_gpu();
  centroid_update<T> update;
  const double fused_call_seconds =
      median_seconds([&] { update = assign_and_update(gpu, x, start, labels_out); }, job.plan);
  Eigen::VectorXi labels(x.rows());
  resident_labels.copy_to(labels.data());

  model brief(steps_from(start, 1), gpu);
  model longer(steps_from(start, 1 + timed_steps), gpu);
  const double brief_seconds = median_seconds([&] { brief.fit(x); }, job.plan);
  const double longer_seconds = median_seconds([&] { longer.fit(x); }, job.plan);
  our_run run =
      judge_first_step(data, widened(start), labels, {widened(update.centroids), widened(brief.centroids())});
  if (longer_seconds <= brief_seconds) throw std::runtime_error("noise hides the time of a step");

  time_fit(run, model(steps_from(start, timed_steps), gpu), x, job, data);
  run.step_seconds = (longer_seconds - brief_seconds) / static_cast<double>(longer.iterations() - 1);
  run.fused_call_seconds = fused_call_seconds;
  return run;
}
#endif

}  // namespace

our_run run_ours(const row& job, const table& data) {
  return data.visit([&](const auto& x) {
#ifdef PARAXIS_BENCH_CUDA
    if (job.times_one_step()) return run_resident(job, data, x);
#endif
    return with_backend(job.where, [&](const auto& backend) { return run_from_host(job, data, backend, x); });
  });
}

}  // namespace paraxis::bench::kmeans_family
