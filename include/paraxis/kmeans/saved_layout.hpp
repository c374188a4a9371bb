#pragma once

#include <string>
#include <string_view>

#include "paraxis/io/saved/transfer.hpp"
#include "paraxis/kmeans.hpp"

// The saved layout of `kmeans`. These names are stable; docs/models.md lists them.
namespace paraxis::detail {

template <>
inline constexpr kmeans_method last_value<kmeans_method> = kmeans_method::moving_average;
template <>
inline constexpr kmeans_init last_value<kmeans_init> = kmeans_init::random;
template <>
inline constexpr centroid_kind last_value<centroid_kind> = centroid_kind::spherical;

template <class File>
void transfer_option(File& file, const std::string& name, starting_centroids& centroids) {
  if (!file.has(name, static_cast<bool>(centroids))) return;
  auto given = eigen_copy<Eigen::MatrixXd>(ref_of(centroids.values()));
  file.tensor(name, given, {any_length, any_length});
  centroids = given;
}

template <class T, class Backend>
struct saved_layout<kmeans<T, Backend>> : facade_layout<kmeans<T, Backend>, T> {
  static constexpr std::string_view kind = "kmeans";

  static index_t inputs(const kmeans_model<T>& model) { return model.centroids.cols(); }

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

}  // namespace paraxis::detail
