#include <paraxis/batched_kmeans.hpp>
#include <paraxis/kmeans.hpp>
#include <paraxis/primitives/reductions/entry_points.hpp>

#include "model.hpp"
#include "module.hpp"

namespace paraxis::python {
namespace {

using held_kmeans = host_model<kmeans>;

/// Calls `work(context, model, options)`, with the few options that serving reads.
template <class Work>
auto serve(const held_kmeans& held, const table& x, Work work) {
  return held.visit([&](const auto& facade) {
    const kmeans_options options{.centroid = facade.options().centroid, .progress = released_gil::watch};
    return run(x, [&](const auto& where) { return work(where, model_in(facade), options); });
  });
}

template <class T>
result labels_of(const auto& where, const table& x, const detail::kmeans_model<T>& model,
                 const kmeans_options& options) {
  const auto labels = beside<int, detail::result_kind::vector>(x, where.k, x.rows(), 1);
  detail::serve_labels<T>(where, x.in<T>(), model, options, labels.ref());
  return result(labels, x.gpu());
}

/// With the rows' labels, which the model does not keep.
std::tuple<held_kmeans, exported> fit_kmeans(const table& x, const nb::dict& given) {
  const auto options = options_from<kmeans_options>(given);
  return x.with_real([&]<class T>(T /*type*/) {
    const kmeans<T> facade(options);
    return run(x, [&](const auto& where) {
      detail::kmeans_model<T> model =
          detail::fit_kmeans<T>(where, x.weighted<T>(), options, detail::eigen_allocator{});
      const result labels =
          model.has_labels ? delivered(x, where.k, model.labels) : labels_of(where, x, model, options);
      model.labels = {};
      model.has_labels = false;
      return std::tuple(held_kmeans{holding(facade, std::move(model))}, labels);
    });
  });
}

/// A model that can only serve.
held_kmeans with_centroids(const table& centroids) {
  return centroids.with_real([&]<class T>(T /*type*/) {
    detail::kmeans_model<T> model{{centroids.rows(), centroids.cols()}};
    run(centroids, [&](const auto& where) {
      detail::copy_matrix(where.k, centroids.dense<T>(), model.centroids.ref());
      where.k.finish();
    });
    detail::require_finite_centroids(model.centroids.cref(), "the centroids");
    return held_kmeans{holding(kmeans<T>({.clusters = centroids.rows()}), std::move(model))};
  });
}

exported predict_labels(const held_kmeans& held, const table& x) {
  return serve(held, x, [&](const auto& where, const auto& model, const kmeans_options& options) {
    return labels_of(where, x, model, options);
  });
}

exported all_distances(const held_kmeans& held, const table& x) {
  return serve(
      held, x,
      [&]<class T>(const auto& where, const detail::kmeans_model<T>& model, const kmeans_options& options) {
        return for_each_row<T>(x, where.k, model.centroids.rows(), [&](const detail::matrix_ref<T>& out) {
          detail::serve_distances<T>(where, x.in<T>(), model, options, out);
        });
      });
}

std::tuple<exported, exported> nearest_few(const held_kmeans& held, const table& x, index_t m) {
  return serve(
      held, x,
      [&]<class T>(const auto& where, const detail::kmeans_model<T>& model, const kmeans_options& options) {
        detail::require(m >= 1 && m <= model.centroids.rows(),
                        "the number of nearest centroids must be from 1 to ", model.centroids.rows(),
                        ", not ", m);
        const auto labels = beside<int>(x, where.k, m, x.rows());
        const auto distances = beside<T>(x, where.k, m, x.rows());
        detail::serve_nearest<T>(where, x.in<T>(), model, options, m, labels.ref().transposed(),
                                 distances.ref().transposed());
        return std::tuple(result(labels, x.gpu()).transposed(), result(distances, x.gpu()).transposed());
      });
}

double inertia_of(const held_kmeans& held, const table& x) {
  return serve(
      held, x,
      [&]<class T>(const auto& where, const detail::kmeans_model<T>& model, const kmeans_options& options) {
        const auto labels = where.k.template allocate<int>(x.rows(), 1);
        const auto distances = where.k.template allocate<T>(x.rows(), 1);
        detail::serve_nearest<T>(where, x.in<T>(), model, options, 1, labels.ref(), distances.ref());
        const auto summary =
            detail::summarize_table<T>(where, {distances.cref(), x.weighted<T>().weights}, {});
        const detail::column_moment& column = summary.columns.front();
        return summary.weight * (detail::squared(column.mean()) + detail::squared(column.deviation(1)));
      });
}

/// The centroids, labels, inertias, iterations and failures of a fit to each table of a stack.
nb::tuple fit_stack(const table& x, const nb::dict& given) {
  const auto options = options_from<kmeans_options>(given);
  detail::validate_batch(options);
  std::vector<batch_status> statuses;
  const std::vector<result> found = x.with_real([&]<class T>(T /*type*/) {
    return run(x, [&](const auto& where) {
      const auto model = detail::fit_batch<T>(where, {x.in<T>(), x.rows(), x.cols(), x.count(), x.spacing()},
                                              options, detail::eigen_allocator{});
      statuses = model.statuses;
      return std::vector{result(model.centroids), delivered(x, where.k, model.labels).transposed(),
                         result(model.inertias), result(model.iterations)};
    });
  });
  return nb::make_tuple(std::vector<exported>(found.begin(), found.end()), listed(statuses));
}

}  // namespace

void bind_kmeans(nb::module_& module) {
  auto bound = bind_host_model<kmeans>(module, "Kmeans");
  bound.def_static("fit", fit_kmeans)
      .def_static("with_centroids", with_centroids)
      .def("predict", predict_labels)
      .def("transform", all_distances)
      .def("nearest", nearest_few)
      .def("inertia_of", inertia_of);
  bind_part(bound, "inputs", [](const auto& model) { return model.centroids.cols(); });
  bind_part(bound, "clusters", [](const auto& model) { return model.centroids.rows(); });
  bind_part(bound, "centroids", [](const auto& model) { return model.centroids; });
  bind_part(bound, "inertia", [](const auto& model) { return model.inertia; });
  bind_part(bound, "iterations", [](const auto& model) { return model.iterations; });
  module.def("stacked_kmeans", fit_stack);
}

}  // namespace paraxis::python
