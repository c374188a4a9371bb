#include "pca/ours.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <paraxis/paraxis.hpp>

#include "machine.hpp"
#include "timing.hpp"

namespace paraxis::bench::pca_family {
namespace {

template <class T>
using host_table = matrix_view<const T, host_space>;

/// The worst error in a sample of the scores, as a share of the first axis's deviation.
template <class Model, class T>
double scores_error(const Model& model, const host_table<T>& x, const host_table<T>& scores) {
  constexpr index_t step = 997;
  double worst = 0;
  for (index_t i = x.rows() - 1; i >= 0; i -= step) {
    for (index_t axis = 0; axis < scores.cols(); ++axis) {
      double exact = 0;
      for (index_t j = 0; j < x.cols(); ++j) {
        exact += (static_cast<double>(x(i, j)) - model.mean()(j)) * model.components()(axis, j);
      }
      if (std::isnan(scores(i, axis))) return std::numeric_limits<double>::infinity();
      worst = std::max(worst, std::abs(scores(i, axis) - exact));
    }
  }
  return worst / std::sqrt(model.variances()(0));
}

/// With the solve, which the first use of the axes sets off. The table is row-major.
template <class T, class Backend>
pca<T, Backend> fit_by_chunks(const row& job, const Backend& backend, const host_table<T>& x) {
  pca<T, Backend> model(job.options, backend);
  for (index_t first = 0; first < x.rows(); first += job.chunk_rows)
    model.partial_fit(
        host_view(&x(first, 0), std::min(job.chunk_rows, x.rows() - first), x.cols(), row_major));
  static_cast<void>(model.components());
  return model;
}

/// As seen between chunks.
template <class T, class Backend>
double device_bytes_of(const row& job, const Backend& backend, const host_table<T>& x) {
  const auto k = detail::local_kernels(backend);
  const double before = k.spare_bytes();
  double least = before;
  pca_options options = job.options;
  options.progress = [&](const progress& /*state*/) {
    least = std::min(least, k.spare_bytes());
    return true;
  };
  pca<T, Backend>(options, backend).fit(x);
  return before - least;
}

/// `x` is the table `on_host`, wherever the row wants it.
template <class T, class Backend, class View>
our_run run_on(const row& job, const Backend& backend, const View& x, const host_table<T>& on_host) {
  pca<T, Backend> model(job.options, backend);
  our_run run;
  run.extra_bytes = extra_peak_bytes([&] { model.fit(x); });

  const index_t axes = model.components().rows();
  if (job.times_transform) {
    std::vector<T> storage(x.rows() * axes);
    const auto scores = host_view(storage.data(), x.rows(), axes, row_major);
    if constexpr (std::same_as<typename View::space, device_space>) {
      device_matrix<T> resident(x.rows(), axes, row_major);
      run.seconds = median_seconds([&] { model.transform(x, resident.view()); });
      resident.copy_to(scores);
    } else {
      run.seconds = median_seconds([&] { model.transform(x, scores); });
    }
    run.scores_error = scores_error(model, on_host, host_table<T>(scores));
  } else {
    run.seconds = median_seconds([&] { model.fit(x); });
  }
  if (job.chunk_rows > 0) {
    run.fit_seconds = run.seconds;
    run.seconds = median_seconds([&] { model = fit_by_chunks(job, backend, on_host); });
  }
  if constexpr (detail::kernels_of<Backend>::on_device) {
    if (job.memory_budget > 0) run.device_bytes = device_bytes_of(job, backend, on_host);
  }

  run.method = name_of(model.method());
  for (index_t axis = 0; axis < axes; ++axis) {
    run.answer.push_back(model.variances()(axis));
    for (index_t j = 0; j < x.cols(); ++j) run.answer.push_back(model.components()(axis, j));
  }
  return run;
}

template <class T>
our_run run_as(const row& job, const host_table<T>& x, int threads) {
#ifdef PARAXIS_BENCH_CUDA
  const cuda_backend gpu{.fp64_tensor_cores = job.fp64_tensor_cores, .memory_budget = job.memory_budget};
  if (job.where == place::gpu_from_host) return run_on(job, gpu, x, x);
  if (job.where == place::gpu) {
    const device_matrix<T> resident(x);
    return run_on(job, gpu, resident.view(), x);
  }
#endif
  return run_on(job, openmp_backend{.threads = threads}, x, x);
}

}  // namespace

our_run run_ours(const row& job, const table& data, int threads) {
  if (data.spec().type == scalar::f32) return run_as(job, data.view<float>(), threads);
  return run_as(job, data.view<double>(), threads);
}

}  // namespace paraxis::bench::pca_family
