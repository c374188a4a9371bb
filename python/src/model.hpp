#pragma once

#include <utility>
#include <variant>

#include "options.hpp"

namespace paraxis::python {

/// A fitted facade of one of several types. It never changes, so any number of threads may use it.
template <class... Facades>
struct one_of {
  std::variant<Facades...> facade;

  /// Calls `use(facade)`.
  template <class Use>
  auto visit(Use use) const {
    return std::visit(use, facade);
  }
};

/// For a model that lies on the host, and serves every back end.
template <template <class, class> class Facade>
using host_model = one_of<Facade<float, default_backend>, Facade<double, default_backend>>;

const auto& model_in(const auto& facade) {
  return detail::facade_access::model(facade);
}

template <class Facade, class Model>
Facade holding(Facade facade, Model model) {
  detail::facade_access::set_model(facade, std::move(model));
  return facade;
}

/// Gives a class what every model has.
template <class Held>
nb::class_<Held> bind_model(nb::module_& module, const char* name) {
  return nb::class_<Held>(module, name)
      .def("add_to", [](const Held& held,
                        io::model_file& file) { held.visit([&](const auto& facade) { file.add(facade); }); })
      .def_prop_ro("options",
                   [](const Held& held) {
                     return held.visit([](const auto& facade) { return shown_options(facade.options()); });
                   })
      .def_prop_ro("warnings", [](const Held& held) {
        return held.visit([](const auto& facade) { return listed(facade.warnings()); });
      });
}

template <template <class, class> class Facade>
nb::class_<host_model<Facade>> bind_host_model(nb::module_& module, const char* name) {
  using held = host_model<Facade>;
  return bind_model<held>(module, name)
      .def_static("load",
                  [](const io::model_file& file) {
                    if (file.scalar() == "float32") return held{file.get<Facade<float, default_backend>>()};
                    return held{file.get<Facade<double, default_backend>>()};
                  })
      .def_prop_ro("dtype",
                   [](const held& model) { return model.facade.index() == 0 ? "float32" : "float64"; });
}

/// Makes `part(model)` a property. A matrix is shared, not copied.
template <class Held, class Part>
void bind_part(nb::class_<Held>& bound, const char* name, Part part) {
  bound.def_prop_ro(name, [part](const Held& held) {
    return held.visit([&](const auto& facade) {
      const auto value = part(model_in(facade));
      if constexpr (std::constructible_from<result, decltype(value)>) {
        return nb::cast(static_cast<exported>(result(value)));
      } else {
        return nb::cast(value);
      }
    });
  });
}

}  // namespace paraxis::python
