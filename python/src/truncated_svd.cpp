#include <paraxis/pca.hpp>
#include <paraxis/primitives/reductions/entry_points.hpp>
#include <paraxis/svd.hpp>

#include "decompose.hpp"
#include "model.hpp"
#include "module.hpp"

namespace paraxis::python {
namespace {

using held_svd = host_model<svd>;

/// The SVD of S V', which transforms as that of the table does. It lies on the host, and holds none of the
/// rows.
template <class T, class K>
detail::svd_model<T> without_rows(const K& k, detail::svd_model<T> model) {
  const index_t kept = model.values.rows();
  const detail::stored_matrix<T> v(model.cols, kept);
  detail::copy_matrix(k, model.v.cref(), v.ref());
  k.finish();
  model.v = v;
  model.u = {kept, kept};
  detail::for_each_stored(model.u.ref(),
                          [&](index_t row, index_t col) { model.u.ref()(row, col) = row == col ? 1 : 0; });
  model.rows = kept;
  model.scaled_values.resize(kept);
  if (model.rank) model.rank = std::min(*model.rank, kept);
  return model;
}

template <class T>
std::vector<double> deviations_of(const auto& where, const detail::table_ref& x) {
  const detail::column_summary summary =
      x.sparse<T>() != nullptr ? detail::summarize_sparse_table<T>(where, x, released_gil::watch)
                               : detail::summarize_table<T>(where, x, released_gil::watch);
  std::vector<double> deviations;
  for (const detail::column_moment& column : summary.columns) deviations.push_back(column.deviation(1));
  return deviations;
}

/// With the deviations of U's columns, and of the table's.
std::tuple<held_svd, exported, exported> fit_svd(const table& x, const nb::dict& given) {
  const auto options = options_from<svd_options>(given);
  return x.with_real([&]<class T>(T /*type*/) {
    return run(x, [&](const auto& where) {
      const detail::svd_model<T> model = svd_of<T>(where, x, options, false);
      return std::tuple(held_svd{holding(svd<T>(options), without_rows(where.k, model))},
                        result(deviations_of<T>(where, {model.u.cref()})),
                        result(deviations_of<T>(where, x.in<T>())));
    });
  });
}

/// A `pca` that neither centres nor scales, whose transforms read any table in place.
host_model<pca> projection_of(const held_svd& held) {
  return held.visit([]<class T>(const svd<T>& facade) {
    const detail::svd_model<T>& factors = model_in(facade);
    detail::require(factors.has_vectors, "this svd was saved without its vectors, so it cannot transform");
    detail::pca_model<T> model;
    model.components = {factors.values.rows(), factors.cols};
    detail::host_executor().copy(factors.v.cref().middle_cols(0, factors.values.rows()).transposed(),
                                 model.components.ref());
    model.to_scores.before.resize(factors.cols);
    model.to_table.after.resize(factors.cols);
    return host_model<pca>{holding(pca<T>(), std::move(model))};
  });
}

}  // namespace

void bind_truncated_svd(nb::module_& module) {
  auto bound = bind_host_model<svd>(module, "Svd");
  bound.def_static("fit", fit_svd).def("projection", projection_of);
  bind_part(bound, "inputs", [](const auto& model) { return model.cols; });
  bind_part(bound, "values", [](const auto& model) { return model.values; });
}

}  // namespace paraxis::python
