#include "reduction_fit.hpp"

#include <memory>
#include <variant>

#include "console.hpp"
#include "matrix_work.hpp"
#include "stopwatch.hpp"

namespace cli {
namespace {

template <class T, class Backend>
reduction_result run_bidiag(const shared_matrix<T>& a, const paraxis::reduction_options& options,
                            const Backend& backend, bool with_check) {
  reduction_result result;
  const stopwatch watch;
  const auto form = std::make_shared<paraxis::bidiagonal_form<T, Backend>>(
      paraxis::bidiagonalize(backend, a.view, options));
  result.fit_seconds = watch.seconds();

  result.diagonal = widen(form->diagonal());
  result.off_diagonal = widen(form->superdiagonal());
  if (options.factors) {
    result.u = share(form->u(), form);
    result.v = share(form->v(), form);
  }
  if (with_check) {
    result.check = {residual_of(backend, a, form->u(), form->b(), form->v()),
                    orthogonality_of(backend, form->u(), form->v())};
  }
  return result;
}

template <class T, class Backend>
reduction_result run_tridiag(const shared_matrix<T>& a, const paraxis::reduction_options& options,
                             const Backend& backend, bool with_check) {
  reduction_result result;
  const stopwatch watch;
  const auto form = std::make_shared<paraxis::tridiagonal_form<T, Backend>>(
      paraxis::tridiagonalize(backend, a.view, options));
  result.fit_seconds = watch.seconds();

  result.diagonal = widen(form->diagonal());
  result.off_diagonal = widen(form->off_diagonal());
  if (options.factors) result.v = share(form->q(), form);
  if (with_check) {
    result.check = {residual_of(backend, a, form->q(), form->t(), form->q()),
                    paraxis::orthogonality_error(backend, form->q())};
  }
  return result;
}

/// Calls `run(a, options, backend)`, with the matrix in its own type.
template <class Run>
reduction_result run_reduction(const dataset& data, bool with_factors, const backend_settings& backend,
                               Run run) {
  progress_line progress;
  const paraxis::reduction_options options{with_factors, progress.callback()};
  return on_backend(backend, data, [&](const auto& chosen) {
    return std::visit([&](const auto& a) { return run(a, options, chosen); }, data.values);
  });
}

}  // namespace

reduction_result fit_bidiag(const dataset& data, bool with_factors, const backend_settings& backend,
                            bool with_check) {
  return run_reduction(data, with_factors, backend,
                       [&](const auto&... given) { return run_bidiag(given..., with_check); });
}

reduction_result fit_tridiag(const dataset& data, bool with_factors, const backend_settings& backend,
                             bool with_check) {
  return run_reduction(data, with_factors, backend,
                       [&](const auto&... given) { return run_tridiag(given..., with_check); });
}

}  // namespace cli
