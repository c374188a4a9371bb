#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <Eigen/Core>
#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/core/facade_access.hpp"
#include "paraxis/data/eigen_results.hpp"
#include "paraxis/kmeans/batched/entry_points.hpp"

namespace paraxis {

/// A `kmeans` for each n x d table of a batch, such as the `column_blocks` of product quantisation. `T` is
/// `float` or `double`. In float, the tables may also be stored as f16, bf16, int8 or uint8.
///
/// A bad table throws nothing and changes no other's result: it gets a status. With `too_few_rows`, its
/// first centroids are its distinct rows, and the others repeat the first and label no row. With any other
/// failure, its centroids and inertia are NaN, and its labels are -1.
///
/// A call that throws leaves the earlier model as it was. The references that accessors return last until
/// the next fit. Before the first one, whatever needs a model throws `not_fitted`.
template <class T = double, class Backend = default_backend>
class batched_kmeans {
  static_assert(detail::real_scalar<T>, "paraxis: batched_kmeans works in float or double");
  static_assert(detail::any_backend<Backend>,
                "paraxis: a batch needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = kmeans_options;
  using backend_type = Backend;
  using matrix = Eigen::MatrixX<T>;
  /// A column for each fit.
  using label_matrix = detail::column_major_matrix<int>;
  /// A column for each fit.
  using size_matrix = detail::column_major_matrix<index_t>;

  batched_kmeans() = default;

  /// The options hold for each fit. `initial_centroids` is k x d for all of them, or has each one's k rows
  /// in turn, as `centroids()` has. Throws `invalid_input` for options that no data could make valid.
  explicit batched_kmeans(kmeans_options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    detail::validate_batch(options_);
  }

  /// Clusters the rows of each table. Throws `invalid_input` if they are empty, or do not suit the options.
  template <class Element, class Space>
  batched_kmeans& fit(const batch_view<Element, Space>& batch) & {
    model_ = std::make_shared<const model_type>(
        detail::fit_batch<T>(where(), tables_of(batch), options_, detail::eigen_allocator{}));
    return *this;
  }
  template <class Element, class Space>
  batched_kmeans fit(const batch_view<Element, Space>& batch) && {
    return std::move(fit(batch));
  }

  /// n x count: each row's nearest centroid in each table, which is its product code; -1 for a fit that has
  /// no centroids. Throws `invalid_input` for a NaN in any other table.
  template <class Element, class Space>
  [[nodiscard]] label_matrix predict(const batch_view<Element, Space>& batch) const {
    auto labels = detail::eigen_matrix<label_matrix>(batch.rows(), batch.count());
    predict(batch, labels);
    return labels;
  }

  /// Fills `labels` with them.
  template <class Element, class Space, detail::matrix_output Out>
  void predict(const batch_view<Element, Space>& batch, Out&& labels) const {
    detail::predict_batch<T>(where(), tables_of(batch), model(), options_,
                             detail::output<int, Backend>(labels));
  }

  /// (count k) x d: each fit's centroids, below those of the fit before.
  [[nodiscard]] const matrix& centroids() const& { return detail::as_eigen(model().centroids); }

  /// One fit's, k x d. Throws `invalid_input` if there is no such fit.
  [[nodiscard]] Eigen::Block<const matrix> centroids(index_t index) const& {
    detail::require_in_batch(index, count());
    return centroids().block(index * options_.clusters, 0, options_.clusters, centroids().cols());
  }

  /// n x count: the labels of the rows that were fitted. Throws `invalid_input` if the model was loaded.
  [[nodiscard]] const label_matrix& labels() const& { return detail::as_eigen(kept_labels(), backend_); }

  /// Fills `out` with them.
  template <detail::matrix_output Out>
  void labels(Out&& out) const {
    detail::copy_result(kept_labels(), backend_, out);
  }

  /// For each fit, the sum of its rows' squared distances to their centroids.
  [[nodiscard]] const Eigen::VectorXd& inertias() const& { return detail::as_eigen(model().inertias); }
  /// k x count: how many rows have each label. None is 0 in a fit that is `done`.
  [[nodiscard]] const size_matrix& sizes() const& { return detail::as_eigen(model().sizes); }
  /// For each fit, how many steps the start that was kept took.
  [[nodiscard]] const Eigen::VectorX<index_t>& iterations() const& {
    return detail::as_eigen(model().iterations);
  }

  /// Whether that start came to rest within `max_iterations`. A fit that did not is still `done`.
  [[nodiscard]] bool converged(index_t index) const {
    detail::require_in_batch(index, count());
    return model().converged[static_cast<std::size_t>(index)] != 0;
  }

  /// How many tables the batch had.
  [[nodiscard]] index_t count() const { return model().count(); }
  /// One for each table: `done`, `too_few_rows`, `non_finite` or `out_of_range`.
  [[nodiscard]] const std::vector<batch_status>& statuses() const& { return model().statuses; }

  /// How many tables have a status other than `done`.
  [[nodiscard]] index_t failures() const {
    return count() - std::count(statuses().begin(), statuses().end(), batch_status::done);
  }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] matrix centroids() const&& { return centroids(); }
  [[nodiscard]] matrix centroids(index_t index) const&& { return centroids(index); }
  [[nodiscard]] label_matrix labels() const&& { return labels(); }
  [[nodiscard]] Eigen::VectorXd inertias() const&& { return inertias(); }
  [[nodiscard]] size_matrix sizes() const&& { return sizes(); }
  [[nodiscard]] Eigen::VectorX<index_t> iterations() const&& { return iterations(); }
  [[nodiscard]] std::vector<batch_status> statuses() const&& { return statuses(); }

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

  using model_type = detail::batched_kmeans_model<T>;

  template <class Element, class Space>
  static detail::table_batch tables_of(const batch_view<Element, Space>& batch) {
    return {detail::table_input<T, Backend>(batch[0]).table(), batch.rows(), batch.cols(), batch.count(),
            batch.spacing()};
  }

  [[nodiscard]] detail::context<detail::executor_of<Backend>> where() const {
    return {detail::executor_for(backend_), {}, detail::budget_of(backend_)};
  }

  [[nodiscard]] const model_type& model() const {
    if (!is_fitted()) throw not_fitted("this batched_kmeans has no model yet: call fit first");
    return *model_;
  }

  [[nodiscard]] const auto& kept_labels() const {
    detail::require(model().has_labels, "this model keeps no labels, since it was loaded; use predict");
    return model().labels;
  }

  kmeans_options options_;
  Backend backend_{};
  std::shared_ptr<const model_type> model_;
};

}  // namespace paraxis

PARAXIS_END_HEADER
