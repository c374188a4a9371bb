#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <Eigen/Core>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/core/facade_access.hpp"
#include "paraxis/data/eigen_results.hpp"
#include "paraxis/kmeans/entry_points.hpp"

namespace paraxis {

/// What `kmeans::nearest` found. Each row has its m nearest centroids, the nearest first.
template <class T>
struct nearest_centroids {
  Eigen::MatrixXi labels;       ///< n x m, counting from 0.
  Eigen::MatrixX<T> distances;  ///< n x m, Euclidean.
};

/// Sorts the n rows of a table of d columns into k clusters, by Lloyd's algorithm or, in a large job, by
/// moving averages. `T` is `float` or `double`.
///
/// A failed fit leaves the earlier model as it was. The references that accessors return last until the next
/// fit. Before the first one, whatever needs a model throws `not_fitted`.
template <class T = double, class Backend = default_backend>
class kmeans {
  static_assert(detail::real_scalar<T>, "paraxis: kmeans works in float or double");
  static_assert(detail::any_backend<Backend>,
                "paraxis: kmeans needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = kmeans_options;
  using backend_type = Backend;
  using matrix = Eigen::MatrixX<T>;

  kmeans() = default;

  /// Throws `invalid_input` for options that no data could make valid.
  explicit kmeans(kmeans_options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    detail::validate(options_);
  }

  /// Clusters the rows of `x`, n x d, with n weights or none. Throws `too_few_distinct_rows` if fewer than k
  /// of them differ, and `invalid_entry` for a NaN, an infinity, or a value that the kind of centroid cannot
  /// take. Throws `invalid_input` if k clusters of `max_cluster_size` cannot hold the rows. Here and below,
  /// `x` may be sparse; a fit to it refuses `max_cluster_size` and geometric centroids.
  template <detail::dense_or_sparse X>
  kmeans& fit(const X& x, const row_weights& weights = {}) & {
    model_ = detail::on_every_rank(
        backend_, [&](const context& where) { return fitted_to(where, input(x).table(weights)); });
    return *this;
  }
  template <detail::dense_or_sparse X>
  kmeans fit(const X& x, const row_weights& weights = {}) && {
    return std::move(fit(x, weights));
  }

  /// The same for a source. Exact if it can be read again, or fits in memory. Otherwise it is mini-batch
  /// k-means, which refuses a `max_cluster_size`.
  kmeans& fit(const row_source<T>& source) & {
    model_ =
        detail::on_every_rank(backend_, [&](const context& where) { return fitted_to(where, {&source}); });
    return *this;
  }
  kmeans fit(const row_source<T>& source) && { return std::move(fit(source)); }

  /// Fits, and returns the n x k distances of the rows to the centroids.
  template <detail::dense_or_sparse X>
  [[nodiscard]] matrix fit_transform(const X& x, const row_weights& weights = {}) {
    kmeans fitted(options_, backend_);
    matrix distances = fitted.fit(x, weights).transform(x);
    model_ = std::move(fitted.model_);
    return distances;
  }

  /// The nearest centroid, counting from 0, for each row of `x`, which has d columns. It heeds no
  /// `max_cluster_size`.
  template <detail::dense_or_sparse X>
  [[nodiscard]] Eigen::VectorXi predict(const X& x) const {
    auto labels = detail::result_matrix<Eigen::VectorXi>(backend_, x.rows(), 1);
    predict(x, labels);
    return labels;
  }

  /// Fills `labels` with them.
  template <detail::dense_or_sparse X, detail::label_output Out>
  void predict(const X& x, Out&& labels) const {
    detail::on_every_rank(backend_, [&](const context& where) {
      detail::serve_labels<T>(where, input(x).table(), model(), options_,
                              detail::labels_in<Backend>(labels, x.rows()));
    });
  }

  /// Hands the labels to `sink`, a few rows at a time.
  void predict(const row_source<T>& source, const row_sink<int>& sink) const {
    detail::on_every_rank(backend_, [&](const context& where) {
      detail::serve_labels<T>(where, {&source}, model(), options_, &sink);
    });
  }

  /// The `m` nearest centroids for each row of `x`, which has d columns; of equally near ones, the lower
  /// label first. It makes no n x k matrix. Throws `invalid_input` unless m is from 1 to k, and
  /// `invalid_entry` for a NaN or an infinity.
  template <detail::dense_or_sparse X>
  [[nodiscard]] nearest_centroids<T> nearest(const X& x, index_t m) const {
    auto found = detail::together(backend_, [&] {
      return nearest_centroids<T>{detail::eigen_matrix<Eigen::MatrixXi>(x.rows(), checked_count(m)),
                                  detail::eigen_matrix<matrix>(x.rows(), m)};
    });
    nearest(x, m, found.labels, found.distances);
    return found;
  }

  /// Fills `labels` and `distances`, both n x m, with them.
  template <detail::dense_or_sparse X, detail::matrix_output Labels, detail::matrix_output Distances>
  void nearest(const X& x, index_t m, Labels&& labels, Distances&& distances) const {
    detail::on_every_rank(backend_, [&](const context& where) {
      detail::serve_nearest<T>(where, input(x).table(), model(), options_, checked_count(m),
                               detail::output<int, Backend>(labels), detail::output<T, Backend>(distances));
    });
  }

  /// Hands them to two sinks, a few rows at a time: some rows' labels, and then the same rows' distances.
  void nearest(const row_source<T>& source, index_t m, const row_sink<int>& labels,
               const row_sink<T>& distances) const {
    detail::on_every_rank(backend_, [&](const context& where) {
      detail::serve_nearest<T>(where, {&source}, model(), options_, checked_count(m), &labels, &distances);
    });
  }

  /// n x k: the Euclidean distance to each centroid, for each row of `x`, which has d columns.
  template <detail::dense_or_sparse X>
  [[nodiscard]] matrix transform(const X& x) const {
    auto distances = detail::result_matrix<matrix>(backend_, x.rows(), model().centroids.rows());
    transform(x, distances);
    return distances;
  }

  template <detail::dense_or_sparse X, detail::matrix_output Out>
  void transform(const X& x, Out&& distances) const {
    detail::on_every_rank(backend_, [&](const context& where) {
      detail::serve_distances<T>(where, input(x).table(), model(), options_,
                                 detail::output<T, Backend>(distances));
    });
  }

  /// Hands the distances to `sink`, a few rows at a time.
  void transform(const row_source<T>& source, const row_sink<T>& sink) const {
    detail::on_every_rank(backend_, [&](const context& where) {
      detail::serve_distances<T>(where, {&source}, model(), options_, &sink);
    });
  }

  /// k x d, a centroid a row.
  [[nodiscard]] const matrix& centroids() const& { return detail::as_eigen(model().centroids); }
  /// What `predict` gives for the n rows that were fitted; -1 for a row of weight 0 that it would refuse.
  /// With a `max_cluster_size`, they are the capped assignment instead. Throws `invalid_input` if the model
  /// keeps none: it was loaded, or fitted without a cap to a source or beyond a memory budget.
  [[nodiscard]] const Eigen::VectorXi& labels() const& { return detail::as_eigen(kept_labels(), backend_); }

  /// Fills `out` with them.
  template <detail::label_output Out>
  void labels(Out&& out) const {
    const auto& kept = kept_labels();
    const detail::matrix_ref<int> to = detail::labels_in<Backend>(out, kept.rows());
    detail::require_shape(to, kept.rows(), 1, "the output");
    detail::copy_and_wait(backend_, kept.cref(), to);
  }

  /// The weighted sum of each row's squared distance to its centroid.
  [[nodiscard]] double inertia() const { return model().inertia; }
  /// How many rows have each of the k labels. None is 0.
  [[nodiscard]] const Eigen::VectorX<index_t>& sizes() const& { return detail::as_eigen(model().sizes); }
  /// The sum of the weights of each cluster's rows.
  [[nodiscard]] const Eigen::VectorXd& cluster_weights() const& { return detail::as_eigen(model().weights); }
  /// How many steps the start that was kept took; for moving averages, passes.
  [[nodiscard]] index_t iterations() const { return model().iterations; }
  /// Whether that start came to rest within `max_iterations`. Moving averages rest once an exact step would
  /// gain under 1%.
  [[nodiscard]] bool converged() const { return model().converged; }
  /// What to know about the result. Usually empty.
  [[nodiscard]] const std::vector<warning>& warnings() const& { return model().warnings; }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] matrix centroids() const&& { return centroids(); }
  [[nodiscard]] Eigen::VectorXi labels() const&& { return labels(); }
  [[nodiscard]] Eigen::VectorX<index_t> sizes() const&& { return sizes(); }
  [[nodiscard]] Eigen::VectorXd cluster_weights() const&& { return cluster_weights(); }
  [[nodiscard]] std::vector<warning> warnings() const&& { return warnings(); }

  /// Whether there is a model.
  [[nodiscard]] bool is_fitted() const noexcept { return model_ != nullptr; }
  /// The options that it was built with.
  [[nodiscard]] const kmeans_options& options() const& noexcept { return options_; }
  /// The back end that it was built with.
  [[nodiscard]] const Backend& backend() const& noexcept { return backend_; }
  [[nodiscard]] kmeans_options options() const&& { return options(); }
  [[nodiscard]] Backend backend() const&& { return backend(); }

 private:
  friend struct detail::facade_access;

  using model_type = detail::kmeans_model<T>;
  using context = detail::context<detail::executor_of<Backend>>;

  static auto input(const auto& x) { return detail::table_input<T, Backend>(x); }

  [[nodiscard]] std::shared_ptr<const model_type> fitted_to(const context& where,
                                                            const detail::table_ref& x) const {
    return std::make_shared<const model_type>(
        detail::fit_kmeans<T>(where, x, options_, detail::eigen_allocator{}));
  }

  [[nodiscard]] const model_type& model() const {
    if (!is_fitted()) throw not_fitted("this kmeans has no model yet: call fit first");
    return *model_;
  }

  [[nodiscard]] index_t checked_count(index_t m) const {
    const index_t clusters = model().centroids.rows();
    detail::require(m >= 1 && m <= clusters, "the number of nearest centroids must be from 1 to the model's ",
                    clusters, ", not ", m);
    return m;
  }

  [[nodiscard]] const auto& kept_labels() const {
    detail::require(model().has_labels,
                    "this model keeps no labels, since it was loaded or fitted to rows that "
                    "it could not hold; use predict");
    return model().labels;
  }

  kmeans_options options_;
  Backend backend_{};
  std::shared_ptr<const model_type> model_;
};

}  // namespace paraxis

PARAXIS_END_HEADER
