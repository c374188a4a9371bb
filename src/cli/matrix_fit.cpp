#include "matrix_fit.hpp"

#include <algorithm>
#include <concepts>
#include <memory>
#include <paraxis/io/model.hpp>
#include <paraxis/paraxis.hpp>
#include <variant>

#include "as_eigen.hpp"
#include "console.hpp"
#include "matrix_work.hpp"
#include "stopwatch.hpp"

namespace cli {
namespace {

template <class Svd>
typename Svd::matrix product_of(const Svd& svd, svd_product wanted) {
  if (wanted == svd_product::pseudo_inverse) return svd.pseudo_inverse();
  if (wanted == svd_product::approximation) return svd.approximation(svd.singular_values().size());
  return wanted == svd_product::null_space ? svd.null_space() : svd.left_null_space();
}

/// `extend(svd, result)` may add to the result.
template <template <class> class Matrix, class T, class Backend, class Extend>
svd_result run_svd(const Matrix<T>& a, const paraxis::svd_options& options, const Backend& backend,
                   Extend extend) {
  using paraxis::svd_method;
  const auto svd = std::make_shared<paraxis::svd<T, Backend>>(options, backend);
  svd_result result;
  const stopwatch watch;
  svd->compute(a.view);
  result.fit_seconds = watch.seconds();

  result.singular_values = widen(svd->singular_values());
  result.method = svd->method();
  result.warnings = svd->warnings();
  result.leading = residual_report::of(*svd);
  if (svd->has_rank()) result.rank = svd->rank();
  if (svd->residuals().size() == 0) result.condition_number = svd->condition_number();
  if (result.method == svd_method::jacobi || result.method == svd_method::two_sided)
    result.jacobi = {svd->sweeps(), svd->off_norm()};
  if (options.vectors != paraxis::svd_vectors::none) {
    result.u = share(svd->u(), svd);
    result.v = share(svd->v(), svd);
  }
  extend(*svd, result);
  return result;
}

template <class T>
shared_matrix<T> read_all(const paraxis::row_source<T>& source) {
  const index_t step = std::max<index_t>((1 << 20) / source.cols, 1);
  const auto values = std::make_shared<std::vector<T>>();
  values->reserve((source.expected_rows.value_or(0) + step) * source.cols);
  if (source.rewind) source.rewind();
  index_t rows = 0;
  for (index_t count = 1; count > 0; rows += count) {
    values->resize((rows + step) * source.cols);
    count = source.read(
        {paraxis::host_view(values->data() + rows * source.cols, step, source.cols, paraxis::row_major)});
  }
  return {paraxis::host_view<const T>(values->data(), rows, source.cols, paraxis::row_major), values};
}

template <template <class> class Matrix, class T, class Backend>
eigh_result run_eigh(const Matrix<T>& a, const dataset& data, const paraxis::eigh_options& options,
                     const Backend& backend, bool with_check, bool with_model) {
  const auto eigh = std::make_shared<paraxis::eigh<T, Backend>>(options, backend);
  eigh_result result;
  const stopwatch watch;
  eigh->compute(a.view);
  result.fit_seconds = watch.seconds();

  result.eigenvalues = widen(eigh->eigenvalues());
  result.method = eigh->method();
  result.warnings = eigh->warnings();
  result.leading = residual_report::of(*eigh);
  if (result.method == paraxis::eigh_method::jacobi) result.jacobi = {eigh->sweeps(), eigh->off_norm()};
  if (options.vectors) result.v = share(eigh->eigenvectors(), eigh);
  if (with_model) result.model.add(*eigh);
  if (with_check) {
    const Eigen::MatrixX<T>& v = eigh->eigenvectors();
    result.check = {residual_of(backend, data.values, v, eigh->eigenvalues(), v),
                    paraxis::orthogonality_error(backend, v)};
  }
  return result;
}

template <class T, class Backend>
lstsq_result run_lstsq(const shared_matrix<T>& a, const selection& part,
                       const paraxis::least_squares_options& options, const Backend& backend) {
  const shared_matrix<T> b = part.target<T>();
  lstsq_result result;
  const stopwatch watch;
  const auto fit = paraxis::least_squares(backend, a.view, b.view, options);
  result.fit_seconds = watch.seconds();

  result.coefficients = widen(fit.solution.col(0));
  if (options.intercept) result.coefficients.insert(result.coefficients.begin(), fit.intercepts[0]);
  result.rank = fit.rank;
  result.residual_norm = fit.residual_norms[0];
  result.warnings = fit.warnings;
  return result;
}

/// `dataset::visit`, for complex matrices too.
template <class Work>
auto visit_any(Work work, const dataset& data) {
  return data.sparse ? std::visit(work, *data.sparse) : std::visit(work, data.values);
}

/// Projects rows on the `count` vectors of an `svd` or `eigh`. A complex one also takes real rows.
template <class T, class Facade>
model_step projection_step(const Facade& model, index_t count) {
  const auto map = [model](const any_matrix& rows) -> row_results {
    const auto* alike = std::get_if<shared_matrix<T>>(&rows);
    using real_rows = shared_matrix<typename Facade::real>;
    const auto coordinates = std::make_shared<const Eigen::MatrixX<T>>(
        alike != nullptr ? model.transform(alike->view)
                         : model.transform(as_eigen(std::get<real_rows>(rows)).template cast<T>()));
    return share(*coordinates, coordinates);
  };
  model_step step{map, numbered("V", count)};
  if constexpr (std::floating_point<T> &&
                requires(const shared_sparse<T>& rows) { model.transform(rows.view); })
    step.map_sparse = mapping<T, shared_sparse>([model](const auto& x) { return model.transform(x); });
  return step;
}

template <template <class, class> class Facade, class VectorCount>
model_step load_projection(const paraxis::io::model_file& file, const backend_settings& backend,
                           VectorCount vector_count) {
  return with_backend(backend, [&]<class Backend>(const Backend& chosen) {
    const auto load = [&]<class T>(T) {
      const auto model = file.get<Facade<T, Backend>>(chosen);
      return projection_step<T>(model, vector_count(model));
    };
    if (file.scalar() == "float32") return load(float{});
    if (file.scalar() == "float64") return load(double{});
    return file.scalar() == "complex64" ? load(std::complex<float>{}) : load(std::complex<double>{});
  });
}

}  // namespace

void check_svd_options(const paraxis::svd_options& options) {
  const paraxis::svd<> checked(options);
}

void check_eigh_options(const paraxis::eigh_options& options) {
  const paraxis::eigh<> checked(options);
}

svd_result fit_svd(const dataset& data, paraxis::svd_options options, const backend_settings& backend,
                   bool with_check, bool with_model) {
  progress_line progress;
  options.progress = progress.callback();
  options.seed = backend.seed;
  return on_backend(backend, data, [&](const auto& chosen) {
    const auto decompose = [&](const auto& a) {
      return run_svd(a, options, chosen, [&](const auto& svd, svd_result& result) {
        result.make = [svd](svd_product wanted) -> any_matrix { return keep(product_of(svd, wanted)); };
        if (with_model) result.model.add(svd);
        if (!with_check) return;
        result.check = {residual_of(chosen, data.values, svd.u(), svd.singular_values(), svd.v()),
                        orthogonality_of(chosen, svd.u(), svd.v())};
      });
    };
    return visit_any(decompose, data);
  });
}

svd_result fit_svd(table_stream& stream, paraxis::svd_options options, const backend_settings& backend) {
  options.seed = backend.seed;
  return stream.fit(passes::few, [&](const auto& rows, const paraxis::progress_callback& progress) {
    options.progress = progress;
    const auto a = read_all(rows);
    return with_shared_backend(
        backend, [&](const auto& chosen) { return run_svd(a, options, chosen, [](const auto&, auto&) {}); });
  });
}

eigh_result fit_eigh(const dataset& data, paraxis::eigh_options options, const backend_settings& backend,
                     bool with_check, bool with_model) {
  progress_line progress;
  options.progress = progress.callback();
  options.seed = backend.seed;
  const auto decompose = [&](const auto& chosen) {
    return visit_any(
        [&](const auto& a) { return run_eigh(a, data, options, chosen, with_check, with_model); }, data);
  };
  return on_backend(backend, data, decompose, "; --triangle reads only one half");
}

lstsq_result fit_lstsq(const dataset& data, bool with_intercept, std::optional<double> rank_tolerance,
                       const backend_settings& backend) {
  progress_line progress;
  const paraxis::least_squares_options options{
      .weights = data.weights ? data.weights->view : paraxis::row_weights(),
      .rank_tolerance = rank_tolerance,
      .intercept = with_intercept,
      .progress = progress.callback()};
  return on_backend(backend, data, [&](const auto& chosen) {
    return visit_real([&](const auto& x) { return run_lstsq(x, data.part, options, chosen); }, data.values);
  });
}

model_step load_svd(const paraxis::io::model_file& file, const backend_settings& backend) {
  return load_projection<paraxis::svd>(file, backend, [](const auto& svd) { return svd.v().cols(); });
}

model_step load_eigh(const paraxis::io::model_file& file, const backend_settings& backend) {
  return load_projection<paraxis::eigh>(file, backend,
                                        [](const auto& eigh) { return eigh.eigenvectors().cols(); });
}

}  // namespace cli
