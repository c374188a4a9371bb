#include "pca/ours.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <paraxis/paraxis.hpp>

#include "backends.hpp"
#include "memory.hpp"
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
  const auto k = detail::local_executor(backend);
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

template <class T, class Backend, class View>
void time_transform(our_run& run, const row& job, const pca<T, Backend>& model, const View& x,
                    const host_table<T>& on_host) {
  const auto time = [&](const auto& out) {
    const auto call = [&] { model.transform(x, out); };
    run.peak_bytes = peak_bytes_of(job.where, call);
    run.seconds = median_seconds(call, job.plan);
  };
  const index_t axes = model.components().rows();
  std::vector<T> storage(x.rows() * axes);
  const auto scores = host_view(storage.data(), x.rows(), axes, row_major);
  if constexpr (std::same_as<typename View::space, device_space>) {
    device_matrix<T> resident(x.rows(), axes, row_major);
    time(resident.view());
    resident.copy_to(scores);
  } else {
    time(scores);
  }
  run.scores_error = scores_error(model, on_host, host_table<T>(scores));
}

/// `x` is the table `on_host`, wherever the row wants it.
template <class T, class Backend, class View>
our_run run_on(const row& job, const Backend& backend, const View& x, const host_table<T>& on_host) {
  pca<T, Backend> model(job.options, backend);
  const auto fit = [&] {
    model.fit(x);
    if (job.where == place::gpu_from_host) static_cast<void>(model.components());
  };
  our_run run;
  run.peak_bytes = peak_bytes_of(job.where, fit);
  if (job.times_transform) {
    time_transform(run, job, model, x, on_host);
  } else {
    run.seconds = median_seconds(fit, job.plan);
  }
  if (job.chunk_rows > 0) {
    const auto fit_chunks = [&] { model = fit_by_chunks(job, backend, on_host); };
    run.fit_seconds = run.seconds;
    run.peak_bytes = peak_bytes_of(job.where, fit_chunks);
    run.seconds = median_seconds(fit_chunks, job.plan);
  }
  if constexpr (is_gpu<Backend>) {
    if (job.memory_budget > 0) run.device_bytes = device_bytes_of(job, backend, on_host);
  }

  run.method = name_of(model.method());
  for (index_t axis = 0; axis < model.components().rows(); ++axis) {
    run.answer.push_back(model.variances()(axis));
    for (index_t j = 0; j < x.cols(); ++j) run.answer.push_back(model.components()(axis, j));
  }
  return run;
}

template <class T>
our_run run_as(const row& job, const host_table<T>& x) {
  return with_backend(job.where, [&]<class Backend>(Backend backend) {
    backend.memory_budget = job.memory_budget;
    if constexpr (is_gpu<Backend>) {
      if (job.where != place::gpu_from_host) {
        const device_matrix<T> resident(x);
        return run_on(job, backend, resident.view(), x);
      }
    }
    return run_on(job, backend, x, x);
  });
}

}  // namespace

our_run run_ours(const row& job, const table& data) {
  return data.spec().type == scalar::f32 ? run_as(job, data.view<float>()) : run_as(job, data.view<double>());
}

}  // namespace paraxis::bench::pca_family
