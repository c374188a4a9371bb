#include "vectors/fits.hpp"

#include <algorithm>
#include <concepts>
#include <paraxis/batched_kmeans.hpp>
#include <paraxis/device_matrix.hpp>
#include <paraxis/kmeans.hpp>
#include <stdexcept>
#include <utility>
#include <vector>

#include "backends.hpp"
#include "memory.hpp"

namespace paraxis::bench::vectors_family {
namespace {

using float_table = kmeans_family::host_table<float>;

template <class T, class Space>
batch_view<T, Space> blocks_of(const matrix_view<T, Space>& x, const row& job) {
  if (job.column_blocks > 1) return column_blocks(x, job.column_blocks);
  return {matrix_view<T, Space>(x.data(), x.rows() / job.row_blocks, x.cols(), row_major), job.row_blocks};
}

template <class T>
table widened_copy(const matrix_view<const T, host_space>& x) {
  return {x.rows(), x.cols(), [&](std::span<float> values) {
#pragma omp parallel for schedule(static)
            for (index_t i = 0; i < x.rows(); ++i) {
              for (index_t j = 0; j < x.cols(); ++j) values[i * x.cols() + j] = static_cast<float>(x(i, j));
            }
          }};
}

centroid_rows starting_centroids_of(const row& job, const float_table& x) {
  if (job.steps == 0) return {};
  const auto blocks = blocks_of(x, job);
  const std::vector<index_t> chosen = kmeans_family::starting_rows(blocks.rows(), job.clusters);
  return centroid_rows::NullaryExpr(job.fits() * job.clusters, blocks.cols(), [&](index_t c, index_t j) {
    return blocks[c / job.clusters](chosen[c % job.clusters], j);
  });
}

kmeans_options options_of(const row& job, const centroid_rows& start) {
  if (job.steps == 0) return {.clusters = job.clusters, .passes = job.passes};
  return {.clusters = job.clusters, .initial_centroids = start, .max_iterations = job.steps, .tol = 0};
}

/// A fit ends with its labels, which on a GPU stay there.
template <class Model, class Input>
void time_model(our_fits& run, Model model, const Input& x, const row& job) {
  const auto fit = [&] { model.fit(x); };
  run.peak_bytes = peak_bytes_of(job.data.where, fit);
  run.seconds = median_seconds(fit, job.plan);
  run.centroids = model.centroids().template cast<double>();
  run.labels = model.labels();
  if constexpr (requires { model.inertias(); }) {
    run.inertias = model.inertias();
    run.steps = model.iterations().template cast<double>().mean();
  } else {
    run.inertias = Eigen::VectorXd::Constant(1, model.inertia());
    run.steps = static_cast<double>(model.iterations());
  }
}

template <class Backend, class T, class Space>
void time_on(our_fits& run, const Backend& backend, const matrix_view<const T, Space>& x, const row& job) {
  const kmeans_options options = options_of(job, run.start);
  if constexpr (std::same_as<T, float>) {
    if (job.fits() > 1)
      return time_model(run, batched_kmeans<float, Backend>(options, backend), blocks_of(x, job), job);
  }
  time_model(run, kmeans<float, Backend>(options, backend), x, job);
}

template <class T>
void time_in_place(our_fits& run, const matrix_view<const T, host_space>& x, const row& job) {
#ifdef PARAXIS_BENCH_CUDA
  if (on_gpu(job.data.where)) {
    const device_matrix<T> resident(x);
    return time_on(run, gpu_backend_of(job.data.where), resident.view(), job);
  }
#endif
  time_on(run, openmp_backend{.threads = all_threads()}, x, job);
}

void judge_fit(our_fits& run, index_t fit, const table& block, const row& job) {
  const centroid_rows centroids = run.centroids.middleRows(fit * job.clusters, job.clusters);
  const Eigen::VectorXi labels = run.labels.col(fit);
  kmeans_family::require_nearest(block, centroids, labels, job.fits());
  run.error =
      std::max(run.error, kmeans_family::checked_inertia(block, centroids, labels, run.inertias(fit)));

  std::vector<bool> has_rows(job.clusters);
  for (const int label : labels) has_rows[label] = true;
  if (std::ranges::count(has_rows, false) > 0) throw std::runtime_error("wrong answer: a cluster is empty");
}

/// `data` holds the values of `stored`, as floats.
template <class T>
our_fits run_stored(const row& job, const matrix_view<const T, host_space>& stored, const table& data) {
  const float_table x = data.view<float>();
  our_fits run{.start = starting_centroids_of(job, x)};
  time_in_place(run, stored, job);
  if (job.fits() == 1) {
    judge_fit(run, 0, data, job);
  } else {
    for (index_t fit = 0; fit < job.fits(); ++fit)
      judge_fit(run, fit, widened_copy(blocks_of(x, job)[fit]), job);
  }
  return run;
}

}  // namespace

our_fits run_fits(const row& job, const table& data) {
  const float_table x = data.view<float>();
  if (!job.is_half) return run_stored(job, x, data);

  Eigen::VectorX<Eigen::half> halves(x.rows() * x.cols());
#pragma omp parallel for schedule(static)
  for (index_t i = 0; i < halves.size(); ++i) halves(i) = Eigen::half(x.data()[i]);
  const auto rounded = host_view(std::as_const(halves).data(), x.rows(), x.cols(), row_major);
  return run_stored(job, rounded, widened_copy(rounded));
}

}  // namespace paraxis::bench::vectors_family
