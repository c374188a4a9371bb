#include "pca_fit.hpp"

#include <memory>
#include <paraxis/pca.hpp>

#include "console.hpp"
#include "stopwatch.hpp"
#include "with_backend.hpp"

namespace cli {
namespace {

template <class T, class Backend>
pca_result fit(const shared_matrix<T>& x, const paraxis::row_weights& weights,
               const paraxis::pca_options& options, const Backend& backend, bool with_scores) {
  paraxis::pca<T, Backend> pca(options, backend);
  const stopwatch watch;
  pca.fit(x.view, weights);
  const double seconds = watch.seconds();

  pca_result result{.mean = widen(pca.mean()),
                    .scale = widen(pca.scale()),
                    .variances = widen(pca.variances()),
                    .variance_ratio = widen(pca.variance_ratio()),
                    .rank = pca.rank(),
                    .method = pca.method(),
                    .warnings = pca.warnings(),
                    .fit_seconds = seconds};
  for (const auto axis : pca.components().rowwise()) result.components.push_back(widen(axis));
  if (with_scores) {
    const auto scores = std::make_shared<const Eigen::MatrixX<T>>(pca.transform(x.view));
    result.scores = share(*scores, scores);
  }
  return result;
}

}  // namespace

void check_pca_options(const paraxis::pca_options& options) {
  const paraxis::pca<> checked(options);
}

pca_result fit_pca(const dataset& data, paraxis::pca_options options, const backend_settings& backend,
                   bool with_scores) {
  progress_line progress;
  options.progress = progress.callback();
  options.seed = backend.seed;
  const paraxis::row_weights weights = data.weights ? data.weights->view : paraxis::row_weights();
  try {
    return with_backend(backend, [&](const auto& chosen) {
      return visit_real([&](const auto& x) { return fit(x, weights, options, chosen, with_scores); },
                        data.values);
    });
  } catch (const paraxis::non_finite_value& fault) {
    data.refuse_cell(fault);
  }
}

}  // namespace cli
