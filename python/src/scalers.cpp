#include <paraxis/primitives/sparse/entry_points.hpp>
#include <paraxis/scalers.hpp>

#include "model.hpp"
#include "module.hpp"

namespace paraxis::python {
namespace {

template <template <class, class> class Scaler>
host_model<Scaler> fit_scaler(const table& x, const nb::dict& given, const host_model<Scaler>* earlier) {
  const auto options = options_from<typename Scaler<double, default_backend>::options_type>(given);
  const auto after = [&]<class T>(const detail::scaler_model<T>* before) {
    Scaler<T, default_backend> facade(options);
    auto model = run(
        x, [&](const auto& where) { return detail::fit_scaler<T>(where, x.weighted<T>(), options, before); });
    return host_model<Scaler>{holding(std::move(facade), std::move(model))};
  };
  if (earlier != nullptr) return earlier->visit([&](const auto& facade) { return after(&model_in(facade)); });
  return x.with_real(
      [&]<class T>(T /*type*/) { return after(static_cast<const detail::scaler_model<T>*>(nullptr)); });
}

/// The result is stored in the table's order. `in_place` writes over the table instead, and gives an empty
/// array.
template <class T>
result scaled(const detail::scaler_model<T>& model, const table& x, bool is_inverse, bool in_place) {
  const auto work = [&](const auto& where) {
    const auto write = [&](const detail::matrix_ref<T>& out) {
      detail::scale_rows<T>(where, x.in<T>(), is_inverse ? model.inverse : model.forward, out,
                            released_gil::watch, is_inverse ? "inverse transform" : "transform");
    };
    if (in_place) {
      const detail::matrix_ref<const T> own = x.dense<T>();
      write({const_cast<T*>(own.data), own.rows, own.cols, own.row_stride, own.col_stride, own.on_device});
      return result();
    }
    if (x.in<T>().template widening<T>().is_row_major()) return for_each_row<T>(x, where.k, x.cols(), write);
    const auto out = beside<T>(x, where.k, x.rows(), x.cols());
    write(out.ref());
    return result(out, x.gpu());
  };
  return run(x, work, !in_place);  // Ctrl-C must not leave a table half changed.
}

template <template <class, class> class Scaler>
void bind_scaler(nb::module_& module, const char* name) {
  auto bound = bind_host_model<Scaler>(module, name);
  bound.def_static("fit", fit_scaler<Scaler>, nb::arg(), nb::arg(), nb::arg().none())
      .def("apply",
           [](const host_model<Scaler>& held, const table& x, bool is_inverse, bool in_place) -> exported {
             return held.visit(
                 [&](const auto& facade) { return scaled(model_in(facade), x, is_inverse, in_place); });
           });
  bind_part(bound, "inputs", [](const auto& model) { return model.mean.rows(); });
  bind_part(bound, "mean", [](const auto& model) { return model.mean; });
  bind_part(bound, "scale", [](const auto& model) { return model.scale; });
  bind_part(bound, "minimum", [](const auto& model) { return model.minimum; });
  bind_part(bound, "maximum", [](const auto& model) { return model.maximum; });
  bind_part(bound, "weight", [](const auto& model) { return model.seen.weight; });
}

/// Refuses NaN, and indices that are out of range.
void check_sparse(const table& x) {
  x.with_real([&]<class T>(T /*type*/) {
    run(x,
        [&](const auto& where) { detail::summarize_sparse_table<T>(where, x.in<T>(), released_gil::watch); });
  });
}

}  // namespace

void bind_scalers(nb::module_& module) {
  bind_scaler<standard_scaler>(module, "StandardScaler");
  bind_scaler<minmax_scaler>(module, "MinMaxScaler");
  module.def("check_sparse", check_sparse);
}

}  // namespace paraxis::python
