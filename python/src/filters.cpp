#include <nanobind/stl/optional.h>

#include <paraxis/filter_bank.hpp>
#include <paraxis/mace.hpp>
#include <span>

#include "model.hpp"
#include "module.hpp"

namespace paraxis::python {
namespace {

/// One filter or a bank. It lies in its back end's memory.
template <template <class, class> class Filter>
using held_filters = one_of<Filter<double, default_backend>, filter_bank<Filter<double, default_backend>>
#ifdef PARAXIS_PYTHON_CUDA
                            ,
                            Filter<double, cuda_backend>, filter_bank<Filter<double, cuda_backend>>
#endif
                            >;

template <class Facade>
concept bank = requires(const Facade& facade) {
  facade.filters();
};

template <class Facade>
auto filters_in(const Facade& facade) {
  if constexpr (bank<Facade>) {
    return std::span(facade.filters());
  } else {
    return std::span(&facade, 1);
  }
}

int gpu_of_backend(const default_backend& /*backend*/) {
  return no_gpu;
}

[[maybe_unused]] int gpu_of_backend(const cuda_backend& backend) {
  return backend.device;
}

template <template <class, class> class Filter>
struct filter_binding {
  using held = held_filters<Filter>;
  using options_type = typename Filter<double, default_backend>::options_type;

  /// One filter, whose images are to score their `targets`.
  static held fit(const table& images, const nb::dict& given, const std::vector<double>& targets) {
    const auto options = options_from<options_type>(given);
    return with_backend(images.gpu(), [&]<class Backend>(const Backend& backend) {
      Filter<double, Backend> facade(options, backend);
      auto model = detail::on_every_rank(backend, [&](const auto& where) {
        return detail::train_filter<detail::model_of<decltype(facade)>>(where, images.stored(), targets,
                                                                        options);
      });
      return held{holding(std::move(facade), std::move(model))};
    });
  }

  static held fit_bank(const table& images, const nb::dict& given, const std::vector<int>& labels) {
    const auto options = options_from<options_type>(given);
    return with_backend(images.gpu(), [&]<class Backend>(const Backend& backend) {
      using space = std::conditional_t<detail::executor_of<Backend>::on_device, device_space, host_space>;
      const auto k = detail::executor_for(backend);
      const detail::buffer<double> loaded = detail::load_images(k, images.stored());
      const matrix_view<const double, space> view(loaded.data(), loaded.rows(), loaded.cols(), row_major);
      return held{filter_bank<Filter<double, Backend>>(options, backend).fit(view, labels)};
    });
  }

  /// In double, through the saved layout.
  template <class From, class Backend>
  static held copied(const From& from, const Backend& backend) {
    using to = std::conditional_t<bank<From>, filter_bank<Filter<double, Backend>>, Filter<double, Backend>>;
    return {detail::saved_layout<to>::restore(detail::saved_layout<From>::record_of(from), backend)};
  }

  static held moved_to(const held& model, int gpu) {
    return model.visit([&](const auto& from) {
      return with_backend(gpu, [&](const auto& backend) { return copied(from, backend); });
    });
  }

  static held load(const io::model_file& file, bool is_bank) {
    using narrow = Filter<float, default_backend>;
    using wide = Filter<double, default_backend>;
    if (file.scalar() != "float32")
      return is_bank ? held{file.get<filter_bank<wide>>()} : held{file.get<wide>()};
    return is_bank ? copied(file.get<filter_bank<narrow>>(), default_backend{})
                   : copied(file.get<narrow>(), default_backend{});
  }

  /// A column for each filter. The model is where the probes are to be worked on.
  static exported scores(const held& model, const table& probes) {
    return model.visit([&](const auto& facade) {
      detail::require(gpu_of_backend(facade.backend()) == probes.gpu(),
                      "the filter and its probes are on different devices");
      const auto filters = filters_in(facade);
      detail::require(probes.cols() == model_in(filters[0]).pixels,
                      "the probes are not of the training images' size");
      return without_gil([&] {
        const auto k = detail::executor_for(facade.backend());
        return for_each_row<double>(
            probes, k, std::ssize(filters), [&](const detail::matrix_ref<double>& out) {
              for (index_t i = 0; i < out.cols; ++i) {
                options_type options = filters[i].options();
                options.progress = released_gil::watch;
                const auto column = detail::score_images(k, model_in(filters[i]), probes.stored(), options);
                detail::deliver(k, column.cref(), out.middle_cols(i, 1), 1);
              }
            });
      });
    });
  }

  static nb::class_<held> bind(nb::module_& module, const char* name) {
    const auto property = [](auto read) { return [read](const held& model) { return model.visit(read); }; };
    return bind_model<held>(module, name)
        .def_static("fit", fit)
        .def_static("fit_bank", fit_bank)
        .def_static("load", load)
        .def("moved_to", moved_to)
        .def("scores", scores)
        .def_prop_ro("gpu", property([](const auto& facade) { return gpu_of_backend(facade.backend()); }))
        .def_prop_ro("inputs",
                     property([](const auto& facade) { return model_in(filters_in(facade)[0]).pixels; }))
        .def_prop_ro("classes", property([]<class Facade>([[maybe_unused]] const Facade& facade) {
                       if constexpr (bank<Facade>) {
                         return facade.classes();
                       } else {
                         return std::vector<int>();
                       }
                     }));
  }
};

}  // namespace

void bind_filters(nb::module_& module) {
  filter_binding<mace>::bind(module, "Mace");
  filter_binding<cmace>::bind(module, "Cmace").def_prop_ro("sigma", [](const held_filters<cmace>& model) {
    return model.visit([](const auto& facade) { return filters_in(facade)[0].sigma(); });
  });
}

}  // namespace paraxis::python
