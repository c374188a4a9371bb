#pragma once

#include <Eigen/Core>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/algorithms/kmeans_model.hpp"
#include "paraxis/algorithms/kmeans_options.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/core/eigen.hpp"
#include "paraxis/core/facade_access.hpp"
#include "paraxis/core/row_weights.hpp"
#include "paraxis/core/warning.hpp"
#include "paraxis/primitives/nearest.hpp"

namespace paraxis {

/// Sorts the n rows of a table of d columns into k clusters, by Lloyd's algorithm.
///
/// A table is any dense Eigen expression, a view, or a `device_matrix`, and is never changed. A failed fit
/// leaves the earlier model as it was. The references that accessors return last until the next fit.
template <class T = double, class Backend = default_backend>
class kmeans {
  static_assert(detail::real_scalar<T>, "paraxis: kmeans works in float or double");
  static_assert(detail::cluster_kernels<detail::kernels_of<Backend>, T>,
                "paraxis: this back end cannot run kmeans");

 public:
  using matrix = Eigen::MatrixX<T>;

  kmeans() = default;

  explicit kmeans(kmeans_options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    detail::validate(options_);
  }

  template <detail::matrix_input X>
  kmeans& fit(const X& x, const row_weights& weights = {}) {
    model_ = std::make_shared<const model_type>(
        detail::fit_kmeans(kernels(), input(x).ref(), detail::ref_of(weights), options_));
    return *this;
  }

  /// Each row's nearest centroid, counting from 0.
  template <detail::matrix_input X>
  [[nodiscard]] Eigen::VectorXi predict(const X& x) const {
    auto labels = detail::eigen_matrix<Eigen::VectorXi>(x.rows(), 1);
    predict(x, labels);
    return labels;
  }

  /// Fills a host or device view of `int`, or an Eigen vector of the right size.
  template <detail::matrix_input X, detail::matrix_output Out>
  void predict(const X& x, Out&& labels) const {
    const auto points = detail::eigen_ref(centroids());
    detail::write_labels(kernels(), input(x).ref(), points, detail::output<int, Backend>(labels),
                         is_spherical(), {options_.progress, "predict"});
  }

  /// n x k: each row's Euclidean distance to each centroid.
  template <detail::matrix_input X>
  [[nodiscard]] matrix transform(const X& x) const {
    auto distances = detail::eigen_matrix<matrix>(x.rows(), centroids().rows());
    transform(x, distances);
    return distances;
  }

  template <detail::matrix_input X, detail::matrix_output Out>
  void transform(const X& x, Out&& distances) const {
    const auto points = detail::eigen_ref(centroids());
    detail::write_distances(kernels(), input(x).ref(), points, detail::output<T, Backend>(distances),
                            is_spherical(), {options_.progress, "transform"});
  }

  /// k x d.
  [[nodiscard]] const matrix& centroids() const { return model().centroids; }
  /// What `predict` gives for the rows that were fitted; -1 for a row of weight 0 that it would refuse.
  [[nodiscard]] const Eigen::VectorXi& labels() const { return model().labels.on_host(backend_); }

  /// Fills an n x 1 host or device view of `int`.
  template <detail::matrix_output Out>
  void labels(Out&& out) const {
    model().labels.copy_to(backend_, out);
  }

  /// The weighted sum of each row's squared distance to its centroid.
  [[nodiscard]] double inertia() const { return model().inertia; }
  /// How many rows have each label. None is 0.
  [[nodiscard]] const Eigen::VectorX<index_t>& sizes() const { return model().sizes; }
  /// The sum of those rows' weights.
  [[nodiscard]] const Eigen::VectorXd& cluster_weights() const { return model().weights; }
  /// The steps of the start that was kept.
  [[nodiscard]] index_t iterations() const { return model().iterations; }
  /// Whether that start came to rest within `max_iterations`.
  [[nodiscard]] bool converged() const { return model().converged; }
  [[nodiscard]] const std::vector<warning>& warnings() const { return model().warnings; }

  [[nodiscard]] bool is_fitted() const noexcept { return model_ != nullptr; }
  [[nodiscard]] const kmeans_options& options() const noexcept { return options_; }
  [[nodiscard]] const Backend& backend() const noexcept { return backend_; }

 private:
  friend struct detail::facade_access;

  using input = detail::input<T, Backend>;
  using model_type = detail::kmeans_model<T>;

  [[nodiscard]] auto kernels() const { return detail::backend_traits<Backend>::kernels(backend_); }
  [[nodiscard]] bool is_spherical() const { return options_.centroid == centroid_kind::spherical; }

  [[nodiscard]] const model_type& model() const {
    if (!is_fitted()) throw not_fitted("this kmeans has no model yet: call fit first");
    return *model_;
  }

  kmeans_options options_;
  Backend backend_{};
  std::shared_ptr<const model_type> model_;
};

}  // namespace paraxis
