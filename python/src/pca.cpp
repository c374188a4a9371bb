#include <nanobind/stl/optional.h>

#include <memory>
#include <paraxis/pca.hpp>

#include "model.hpp"
#include "module.hpp"

namespace paraxis::python {
namespace {

using held_pca = host_model<pca>;

held_pca fit_pca(const table& x, const nb::dict& given) {
  const auto options = options_from<pca_options>(given);
  return x.with_real([&]<class T>(T /*type*/) {
    pca<T> facade(options);
    auto model = run(x, [&](const auto& where) {
      return detail::fit_pca<T>(where, x.weighted<T>(), options, detail::eigen_allocator{});
    });
    return held_pca{holding(std::move(facade), std::move(model))};
  });
}

template <class T>
held_pca extended(const pca<T>& earlier, const table& x, const pca_options& options) {
  const auto& before = detail::facade_access::partial(earlier);
  detail::require(before || !earlier.is_fitted(),
                  "a model from fit keeps no summary of its rows; use partial_fit from the start");
  pca<T> facade(options);
  const detail::running_summary none;
  detail::reduction_plan plan = before ? before->plan() : detail::plan_for(options);
  detail::running_summary summary = run(x, [&](const auto& where) {
    return detail::extend_summary<T>(where, x.weighted<T>(), before ? before->summary() : none, plan,
                                     options);
  });
  detail::facade_access::partial(facade) =
      std::make_shared<const detail::partial_pca<T>>(std::move(summary), plan);
  return {std::move(facade)};
}

held_pca extend_pca(const table& x, const nb::dict& given, const held_pca* earlier) {
  const auto options = options_from<pca_options>(given);
  if (earlier != nullptr)
    return earlier->visit([&](const auto& facade) { return extended(facade, x, options); });
  return x.with_real([&]<class T>(T /*type*/) { return extended(pca<T>(), x, options); });
}

exported scores_of(const held_pca& held, const table& x) {
  return held.visit([&]<class T>(const pca<T>& facade) {
    return run(x, [&](const auto& where) {
      const detail::pca_model<T>& model = model_in(facade);
      return for_each_row<T>(x, where.k, model.components.rows(), [&](const detail::matrix_ref<T>& out) {
        detail::write_scores<T>(where, model, x.in<T>(), out, released_gil::watch);
      });
    });
  });
}

exported reconstruction_of(const held_pca& held, const table& scores) {
  return held.visit([&]<class T>(const pca<T>& facade) {
    return run(scores, [&](const auto& where) {
      const detail::pca_model<T>& model = model_in(facade);
      return for_each_row<T>(scores, where.k, model.components.cols(), [&](const detail::matrix_ref<T>& out) {
        detail::write_reconstruction<T>(where, model, scores.in<T>(), out, released_gil::watch);
      });
    });
  });
}

/// After `partial_fit`, the axes are found when they are first asked for.
void solve_pca(const held_pca& held) {
  without_gil([&] { held.visit([](const auto& facade) { model_in(facade); }); });
}

}  // namespace

void bind_pca(nb::module_& module) {
  auto bound = bind_host_model<pca>(module, "Pca");
  bound.def_static("fit", fit_pca)
      .def_static("partial_fit", extend_pca, nb::arg(), nb::arg(), nb::arg().none())
      .def("solve", solve_pca)
      .def("transform", scores_of)
      .def("inverse_transform", reconstruction_of);
  bind_part(bound, "inputs", [](const auto& model) { return model.components.cols(); });
  bind_part(bound, "axes", [](const auto& model) { return model.components.rows(); });
  bind_part(bound, "components", [](const auto& model) { return model.components; });
  bind_part(bound, "variances", [](const auto& model) { return model.variances; });
  bind_part(bound, "deviations", [](const auto& model) { return model.deviations; });
  bind_part(bound, "variance_ratio", [](const auto& model) { return model.variance_ratio; });
  bind_part(bound, "mean", [](const auto& model) { return model.mean; });
  bind_part(bound, "scale", [](const auto& model) { return model.scale; });
  bind_part(bound, "rows", [](const auto& model) { return model.rows; });
  bind_part(bound, "weight", [](const auto& model) { return model.weight; });
}

}  // namespace paraxis::python
