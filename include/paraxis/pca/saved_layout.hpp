#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "paraxis/svd/saved_layout.hpp"
#include "paraxis/pca/saved_summary.hpp"
#include "paraxis/io/saved/transfer.hpp"
#include "paraxis/kmeans.hpp"
#include "paraxis/pca.hpp"
#include "paraxis/scalers.hpp"

// What a file holds of `pca`, `kmeans` and the scalers. These names are promised; docs/models.md lists them.
namespace paraxis::detail {

template <>
inline constexpr pca_method last_value<pca_method> = pca_method::randomized;
template <>
inline constexpr kmeans_init last_value<kmeans_init> = kmeans_init::random;
template <>
inline constexpr centroid_kind last_value<centroid_kind> = centroid_kind::spherical;

void transfer_maps(auto& file, const char* name, auto& maps, index_t count) {
  file.tensor(name, maps, {count, map_terms_saved}, allowed_values::infinite_too);
}

template <class T, class Backend>
struct saved_layout<pca<T, Backend>> : facade_layout<pca<T, Backend>, T> {
  static constexpr std::string_view kind = "pca";

  static index_t inputs(const pca_model<T>& model) { return model.components.cols(); }

  static model_record record_of(const pca<T, Backend>& facade) {
    model_record record = saved_layout::facade_layout::record_of(facade);
    if (const auto& partial = facade_access::partial(facade)) {
      model_writer file(record, facade.backend());
      running_summary summary = partial->summary();
      transfer_summary(file, summary, record.inputs);
    }
    return record;
  }

  static pca<T, Backend> restore(const model_record& record, const Backend& backend) {
    pca<T, Backend> facade = saved_layout::facade_layout::restore(record, backend);
    if (model_reader file(record, backend); file.has(summary_marker, true)) {
      running_summary summary;
      transfer_summary(file, summary, record.inputs);
      facade_access::partial(facade) = std::make_shared<const partial_pca<T>>(
          std::move(summary), plan_for(facade.options()), facade_access::model(facade));
    }
    return facade;
  }

  static void transfer_options(auto& file, pca_options& options) {
    transfer_truncation(file, options);
    file.option("variance_share", options.variance_share);
    file.option("standardize", options.standardize);
    file.option("whiten", options.whiten);
    file.option("ddof", options.ddof);
    file.option("method", options.method);
    file.option("eigensolver", options.eigensolver);
    if (file.has("column_weights", !options.column_weights.empty()))
      file.tensor("column_weights", options.column_weights, {any_length});
  }

  static void transfer(auto& file, const pca_options& options, auto& model) {
    file.tensor("components", model.components, {any_length, any_length});
    const index_t k = model.components.rows();
    const index_t p = model.components.cols();
    require(p >= 1 && k <= p, "there cannot be ", k, " axes of ", p, " columns");
    require(options.column_weights.empty() || std::ssize(options.column_weights) == p, "there are ",
            options.column_weights.size(), " weights for ", p, " columns");
    file.tensor("mean", model.mean, {p});
    file.tensor("scale", model.scale, {p}, allowed_values::infinite_too);
    file.tensor("variances", model.variances, {k}, allowed_values::infinite_too);
    file.tensor("deviations", model.deviations, {k}, allowed_values::infinite_too);
    file.tensor("variance_ratio", model.variance_ratio, {k});
    transfer_maps(file, "forward_maps", model.to_scores.before, p);
    transfer_maps(file, "inverse_maps", model.to_table.after, p);
    if (options.whiten) {
      transfer_maps(file, "whitening_maps", model.to_scores.after, k);
      transfer_maps(file, "unwhitening_maps", model.to_table.before, k);
    }
    transfer_rank(file, model.rank, p);
    file.result("method", model.method);
    file.warnings(model.warnings);
  }
};

template <class T, class Backend>
struct saved_layout<kmeans<T, Backend>> : facade_layout<kmeans<T, Backend>, T> {
  static constexpr std::string_view kind = "kmeans";

  static index_t inputs(const kmeans_model<T>& model) { return model.centroids.cols(); }

  static void transfer_options(auto& file, kmeans_options& options) {
    file.option("clusters", options.clusters);
    file.option("init", options.init);
    file.option("starts", options.starts);
    file.option("max_iterations", options.max_iterations);
    file.option("tol", options.tol);
    file.option("centroid", options.centroid);
    file.option("batch_size", options.batch_size);
    file.option("seed", options.seed);
    if (!file.has("initial_centroids", static_cast<bool>(options.initial_centroids))) return;
    Eigen::MatrixXd given = options.initial_centroids.values();
    file.tensor("initial_centroids", given, {any_length, any_length});
    options.initial_centroids = given;
  }

  static void transfer(auto& file, const kmeans_options& options, auto& model) {
    file.tensor("centroids", model.centroids, {options.clusters, any_length});
    require(model.centroids.cols() >= 1, "the centroids have no columns");
    file.tensor("sizes", model.sizes, {options.clusters});
    file.tensor("cluster_weights", model.weights, {options.clusters}, allowed_values::infinite_too);
    file.tensor("inertia", model.inertia, {}, allowed_values::infinite_too);
    file.result("iterations", model.iterations);
    file.result("converged", model.converged);
    file.warnings(model.warnings);
  }
};

template <class Scaler, class T>
struct scaler_layout : facade_layout<Scaler, T> {
  static index_t inputs(const scaler_model<T>& model) { return model.mean.size(); }

  template <class Options>
  static void transfer(auto& file, const Options& /*options*/, auto& model) {
    file.tensor("mean", model.mean, {any_length});
    const index_t p = model.mean.size();
    require(p >= 1, "the scaler has no columns");
    file.tensor("minimum", model.minimum, {p});
    file.tensor("maximum", model.maximum, {p});
    if constexpr (std::same_as<Options, standard_scaler_options>)
      file.tensor("scale", model.scale, {p}, allowed_values::infinite_too);
    transfer_maps(file, "forward_maps", model.forward, p);
    transfer_maps(file, "inverse_maps", model.inverse, p);
    file.warnings(model.warnings);
  }
};

template <class T, class Backend>
struct saved_layout<minmax_scaler<T, Backend>> : scaler_layout<minmax_scaler<T, Backend>, T> {
  static constexpr std::string_view kind = "minmax_scaler";

  static void transfer_options(auto& file, minmax_scaler_options& options) {
    file.option("low", options.low);
    file.option("high", options.high);
  }
};

template <class T, class Backend>
struct saved_layout<standard_scaler<T, Backend>> : scaler_layout<standard_scaler<T, Backend>, T> {
  static constexpr std::string_view kind = "standard_scaler";

  static void transfer_options(auto& file, standard_scaler_options& options) {
    file.option("ddof", options.ddof);
  }
};

}  // namespace paraxis::detail
