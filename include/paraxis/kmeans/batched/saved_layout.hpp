#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "paraxis/batched_kmeans.hpp"
#include "paraxis/io/saved/statuses.hpp"
#include "paraxis/kmeans/saved_layout.hpp"

// The saved layout of `batched_kmeans`. These names are stable; docs/models.md lists them.
namespace paraxis::detail {

template <class T, class Backend>
struct saved_layout<batched_kmeans<T, Backend>> : facade_layout<batched_kmeans<T, Backend>, T> {
  static constexpr std::string_view kind = "batched_kmeans";

  static index_t inputs(const batched_kmeans_model<T>& model) { return model.centroids.cols(); }

  static void transfer(auto& file, const kmeans_options& options, auto& model) {
    constexpr std::array failures{batch_status::non_finite, batch_status::out_of_range,
                                  batch_status::too_few_rows};
    file.tensor("inertias", model.inertias, {any_length}, allowed_values::nan_too);
    const index_t count = model.inertias.rows();
    file.tensor("iterations", model.iterations, {count});
    file.tensor("converged", model.converged, {count});
    transfer_failures(file, failures, model.statuses, count);
    transfer_clusters(file, model, count, options.clusters);
  }

 private:
  // In a file, the fit's index comes first.

  static void transfer_clusters(model_writer<Backend>& file, const batched_kmeans_model<T>& model,
                                index_t count, index_t clusters) {
    file.put("centroids", eigen_copy<tensor_values<T>>(model.centroids.ref()),
             {count, clusters, inputs(model)}, allowed_values::nan_too);
    file.tensor("sizes", as_eigen(model.sizes).transpose(), {count, clusters});
  }

  static void transfer_clusters(model_reader<Backend>& file, batched_kmeans_model<T>& model, index_t count,
                                index_t clusters) {
    file.tensor("centroids", model.centroids, {count, clusters, any_length}, allowed_values::nan_too);
    const auto sizes = file.template take<index_t>("sizes", {count, clusters}, allowed_values::finite);
    model.sizes = {clusters, count};
    std::copy_n(sizes.data(), sizes.size(), model.sizes.ref().data);
    for (index_t fit = 0; fit < count; ++fit) {
      const auto centroids = as_eigen(model.centroids).middleRows(fit * clusters, clusters);
      require(centroids.cols() >= 1, "the centroids have no columns");
      require(!has_centroids(model.statuses[fit]) || centroids.allFinite(),
              "the tensor \"centroids\" is not finite for fit ", fit, ", which did not fail");
    }
  }
};

}  // namespace paraxis::detail
