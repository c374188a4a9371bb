#include "pca_fit.hpp"

#include <algorithm>
#include <concepts>
#include <paraxis/pca.hpp>
#include <paraxis/stats.hpp>
#include <utility>

#include "console.hpp"
#include "load_step.hpp"
#include "stopwatch.hpp"
#include "with_backend.hpp"

namespace cli {
namespace {

/// Fits it to `rows`.
template <class Pca, class... Rows>
pca_result result_of(Pca& pca, const Rows&... rows) {
  const stopwatch watch;
  pca.fit(rows...);
  const double seconds = watch.seconds();
  return {.mean = widen(pca.mean()),
          .scale = widen(pca.scale()),
          .variances = widen(pca.variances()),
          .variance_ratio = widen(pca.variance_ratio()),
          .components = rows_of(pca.components()),
          .rank = pca.has_rank() ? std::optional(pca.rank()) : std::nullopt,
          .method = pca.method(),
          .warnings = pca.warnings(),
          .accuracy = residual_report::of(pca),
          .fit_seconds = seconds,
          .loadings = keep(typename Pca::matrix(pca.components().transpose()))};
}

template <class T, class Backend>
pca_result fit(const paraxis::row_source<T>& rows, const paraxis::pca_options& options,
               const Backend& backend) {
  paraxis::pca<T, Backend> pca(options, backend);
  pca_result result = result_of(pca, rows);
  result.model.add(pca);
  return result;
}

/// Apart from the interpretation that is shown, whose T2 and Q depend on its number of axes.
template <class T, class Backend, class View>
any_matrix correlations_of(const paraxis::pca<T, Backend>& pca, const View& x,
                           const paraxis::interpret_options& shown) {
  const paraxis::pca_interpretation found =
      paraxis::interpret(pca, x,
                         {.axes = pca.components().rows(),
                          .weights = shown.weights,
                          .supplementary_variables = shown.supplementary_variables});
  const index_t added = found.supplementary_variables.size();
  Eigen::MatrixX<T> all(found.variables.size() + added, found.axes());
  all.topRows(found.variables.size()) = found.variables.cosines().cast<T>();
  if (added > 0) all.bottomRows(added) = found.supplementary_variables.cosines().cast<T>();
  return keep(std::move(all));
}

/// A `widening_view` cannot be interpreted.
template <class T, class View, class Backend>
pca_result fit(const View& x, const paraxis::row_weights& weights, const paraxis::pca_options& options,
               const Backend& backend, const pca_extras& extras) {
  paraxis::pca<T, Backend> pca(options, backend);
  pca_result result = result_of(pca, x, weights);
  if constexpr (!std::same_as<View, paraxis::widening_view>) {
    if (extras.interpretation || extras.correlations) {
      paraxis::interpret_options wanted = extras.plan(result);
      wanted.weights = weights;
      if (extras.correlations) result.correlations = correlations_of(pca, x, wanted);
      if (extras.interpretation) result.interpretation = paraxis::interpret(pca, x, std::move(wanted));
    }
  }
  if (extras.scores) result.scores = keep(pca.transform(x));
  if (extras.model) result.model.add(pca);
  return result;
}

}  // namespace

index_t axes_to_interpret(const std::optional<std::array<index_t, 2>>& plane) {
  return std::max<index_t>(5, plane ? std::ranges::max(*plane) + 1 : 0);
}

void require_axes(const std::optional<std::array<index_t, 2>>& plane, index_t available) {
  if (plane && std::ranges::max(*plane) >= available)
    refuse("--axes: there is no axis ", std::ranges::max(*plane) + 1, "; the fit has ", available);
}

void check_pca_options(const paraxis::pca_options& options) {
  const paraxis::pca<> checked(options);
}

pca_result fit_pca(const dataset& data, paraxis::pca_options options, const backend_settings& backend,
                   const pca_extras& extras) {
  progress_line progress;
  options.progress = progress.callback();
  options.seed = backend.seed;
  const paraxis::row_weights weights = data.weights ? data.weights->view : paraxis::row_weights();
  try {
    return with_backend(backend, [&](const auto& chosen) {
      if (data.narrow) return fit<float>(*data.narrow, weights, options, chosen, extras);
      return data.visit([&]<template <class> class Matrix, class T>(const Matrix<T>& x) {
        return fit<T>(x.view, weights, options, chosen, extras);
      });
    });
  } catch (const paraxis::non_finite_value& fault) {
    data.refuse_cell(fault);
  }
}

pca_result fit_pca(table_stream& stream, paraxis::pca_options options, const backend_settings& backend) {
  options.seed = backend.seed;
  const passes count = options.method == paraxis::pca_method::lanczos ? passes::many : passes::few;
  return stream.fit(count, [&](const auto& rows, const paraxis::progress_callback& progress) {
    options.progress = progress;
    return with_shared_backend(backend, [&](const auto& chosen) { return fit(rows, options, chosen); });
  });
}

model_step load_pca(const paraxis::io::model_file& file, const backend_settings& backend) {
  return load_step<paraxis::pca>(file, backend, []<class T>(T, const auto& pca) {
    model_step step = step_for_any_rows<T>([pca](const auto& x) { return pca.transform(x); },
                                           numbered("PC", pca.components().rows()));
    step.means = widen(pca.mean());
    return step;
  });
}

}  // namespace cli
