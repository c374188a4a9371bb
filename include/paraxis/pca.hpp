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
#include "paraxis/data/linear_operator.hpp"
#include "paraxis/pca/entry_points.hpp"
#include "paraxis/pca/partial_fit.hpp"

namespace paraxis {

/// Principal component analysis of a table of n observations (rows) and p variables, keeping k axes. `T` is
/// `float` or `double`.
///
/// A failed fit leaves the earlier model as it was. The references that accessors return last until the next
/// fit. Until `is_fitted()`, whatever needs a model throws `not_fitted`.
template <class T = double, class Backend = default_backend>
class pca {
  static_assert(detail::real_scalar<T>, "paraxis: pca works in float or double");
  static_assert(detail::any_backend<Backend>,
                "paraxis: pca needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = pca_options;
  using backend_type = Backend;
  using matrix = Eigen::MatrixX<T>;
  using vector = Eigen::VectorX<T>;

  pca() = default;

  /// Throws `invalid_input` for options that no data could make valid.
  explicit pca(pca_options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    detail::validate(options_);
  }

  /// Finds the axes of `x`, n x p, with n weights or none. Throws `invalid_input` for fewer than two rows of
  /// positive weight, a total weight of `ddof` or less, or more `components` than min(n - 1, p). Without a
  /// `metric`, `x` may be sparse or an operator, and then throws `not_converged` after `max_iterations`.
  template <detail::any_table<T> X>
  pca& fit(const X& x, const row_weights& weights = {}) & {
    return adopt(detail::on_every_rank(
        backend_, [&](const context& where) { return fitted_to(where, input(x).table(weights)); }));
  }
  template <detail::any_table<T> X>
  pca fit(const X& x, const row_weights& weights = {}) && {
    return std::move(fit(x, weights));
  }

  /// The same for a source, which it reads once unless it takes `lanczos` to the table itself.
  pca& fit(const row_source<T>& source) & {
    return adopt(
        detail::on_every_rank(backend_, [&](const context& where) { return fitted_to(where, {&source}); }));
  }
  pca fit(const row_source<T>& source) && { return std::move(fit(source)); }

  /// Adds any number of rows to those of earlier calls. The model is then that of all of them, to rounding.
  /// Throws `invalid_input` if the model came from `fit`, or the earlier rows had other columns.
  template <detail::matrix_input X>
  pca& partial_fit(const X& x, const row_weights& weights = {}) & {
    partial_ = detail::on_every_rank(
        backend_, [&](const context& where) { return extended_by(where, input(x).table(weights)); });
    return *this;
  }
  template <detail::matrix_input X>
  pca partial_fit(const X& x, const row_weights& weights = {}) && {
    return std::move(partial_fit(x, weights));
  }

  pca& partial_fit(const row_source<T>& source) & {
    partial_ =
        detail::on_every_rank(backend_, [&](const context& where) { return extended_by(where, {&source}); });
    return *this;
  }
  pca partial_fit(const row_source<T>& source) && { return std::move(partial_fit(source)); }

  /// Adds the rows that another model's `partial_fit` has seen. This one's options hold. Throws
  /// `invalid_input` if either model came from `fit`, or their columns differ in number.
  template <class OtherBackend>
  pca& merge(const pca<T, OtherBackend>& other) & {
    const detail::running_summary& added = other.rows_so_far();
    partial_ = std::make_shared<const partial_type>(
        detail::join_summaries<T>(detail::local_executor(backend_), rows_so_far(), added),
        detail::plan_for(options_));
    return *this;
  }
  template <class OtherBackend>
  pca merge(const pca<T, OtherBackend>& other) && {
    return std::move(merge(other));
  }

  /// Fits, and returns the rows' n x k scores.
  template <detail::matrix_input X>
  [[nodiscard]] matrix fit_transform(const X& x, const row_weights& weights = {}) {
    matrix scores;
    adopt(detail::on_every_rank(backend_, [&](const context& where) {
      const auto rows = input(x);
      auto model = fitted_to(where, rows.table(weights));
      scores = detail::eigen_matrix<matrix>(x.rows(), model->components.rows());
      detail::write_scores<T>(where, *model, rows.table(), detail::eigen_ref(scores), options_.progress);
      return model;
    }));
    return scores;
  }

  /// The n x k scores of `x`, n x p: (x - mean) / scale * components', divided by the deviations if
  /// whitening. Any `metric` comes before components'.
  template <detail::dense_or_sparse X>
  [[nodiscard]] matrix transform(const X& x) const {
    auto scores = detail::result_matrix<matrix>(backend_, x.rows(), components().rows());
    transform(x, scores);
    return scores;
  }

  /// Fills `scores` with them.
  template <detail::dense_or_sparse X, detail::matrix_output Out>
  void transform(const X& x, Out&& scores) const {
    detail::on_every_rank(backend_, [&](const context& where) {
      detail::write_scores<T>(where, model(), input(x).table(), detail::output<T, Backend>(scores),
                              options_.progress);
    });
  }

  /// Hands the scores to `sink`, a few rows at a time.
  void transform(const row_source<T>& source, const row_sink<T>& sink) const {
    detail::on_every_rank(backend_, [&](const context& where) {
      detail::write_scores<T>(where, model(), {&source}, &sink, options_.progress);
    });
  }

  /// The n x p table, in its own units, that has these n x k scores and lies in the span of the axes.
  template <detail::matrix_input X>
  [[nodiscard]] matrix inverse_transform(const X& scores) const {
    auto x = detail::result_matrix<matrix>(backend_, scores.rows(), components().cols());
    inverse_transform(scores, x);
    return x;
  }

  template <detail::matrix_input X, detail::matrix_output Out>
  void inverse_transform(const X& scores, Out&& x) const {
    detail::on_every_rank(backend_, [&](const context& where) {
      detail::write_reconstruction(where, model(), input(scores).table(), detail::output<T, Backend>(x),
                                   options_.progress);
    });
  }

  /// k x p, an axis a row, orthonormal. Each one's entry of largest magnitude is positive. With a `metric` M,
  /// they are orthonormal in M, and entry j's magnitude counts sqrt(M(j, j)) times.
  [[nodiscard]] const matrix& components() const& { return detail::as_eigen(model().components); }
  /// The variance along each of the k axes, in descending order.
  [[nodiscard]] const vector& variances() const& { return detail::as_eigen(model().variances); }
  /// The variances' square roots, which are in range even where the variances are not.
  [[nodiscard]] const vector& deviations() const& { return detail::as_eigen(model().deviations); }
  /// Each axis's share of the whole table's variance.
  [[nodiscard]] const vector& variance_ratio() const& { return detail::as_eigen(model().variance_ratio); }
  /// The mean of each of the p columns.
  [[nodiscard]] const vector& mean() const& { return detail::as_eigen(model().mean); }
  /// What each centred column is divided by: its deviation if standardising, over the root of its weight.
  /// A `metric` has no part in it.
  [[nodiscard]] const vector& scale() const& { return detail::as_eigen(model().scale); }
  /// After `lanczos` or `randomized`, |C v - variance v| / variance for each axis v, where C is the
  /// covariance matrix. A true variance lies within that share of each. Otherwise empty.
  [[nodiscard]] const vector& residuals() const& { return detail::as_eigen(model().residuals); }
  /// Whether the rank is known. It may not be if only the leading axes were found: see `find_rank`.
  [[nodiscard]] bool has_rank() const { return model().rank.has_value(); }
  /// The rank of the whole centred table, however few axes are kept. Throws `invalid_input` unless
  /// `has_rank()`.
  [[nodiscard]] index_t rank() const {
    detail::require(has_rank(), "a ", name_of(method()), " pca sees only the leading axes, so it has no rank",
                    "; set find_rank, with the automatic method");
    return *model().rank;
  }
  /// The method that gave the result; never `automatic`.
  [[nodiscard]] pca_method method() const { return model().method; }
  /// What to know about the result. Usually empty.
  [[nodiscard]] const std::vector<warning>& warnings() const& { return model().warnings; }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] matrix components() const&& { return components(); }
  [[nodiscard]] vector variances() const&& { return variances(); }
  [[nodiscard]] vector deviations() const&& { return deviations(); }
  [[nodiscard]] vector variance_ratio() const&& { return variance_ratio(); }
  [[nodiscard]] vector mean() const&& { return mean(); }
  [[nodiscard]] vector scale() const&& { return scale(); }
  [[nodiscard]] vector residuals() const&& { return residuals(); }
  [[nodiscard]] std::vector<warning> warnings() const&& { return warnings(); }

  /// Whether there is a model. After `partial_fit`, that takes enough rows.
  [[nodiscard]] bool is_fitted() const noexcept {
    return partial_ ? partial_->is_solvable(options_) : model_ != nullptr;
  }
  /// The options that it was built with.
  [[nodiscard]] const pca_options& options() const& noexcept { return options_; }
  /// The back end that it was built with.
  [[nodiscard]] const Backend& backend() const& noexcept { return backend_; }
  [[nodiscard]] pca_options options() const&& { return options(); }
  [[nodiscard]] Backend backend() const&& { return backend(); }

 private:
  friend struct detail::facade_access;

  template <class, class>
  friend class pca;

  using model_type = detail::pca_model<T>;
  using partial_type = detail::partial_pca<T>;
  using context = detail::context<detail::executor_of<Backend>>;

  static auto input(const auto& x) { return detail::table_input<T, Backend>(x); }

  [[nodiscard]] const model_type& model() const {
    if (partial_) {
      return partial_->model(options_, [&](const detail::running_summary& summary) {
        return detail::solve_partial_fit<T>(detail::local_executor(backend_), summary, options_,
                                            detail::eigen_allocator{});
      });
    }
    if (!model_) throw not_fitted("this pca has no model yet: call fit first");
    return *model_;
  }

  pca& adopt(std::shared_ptr<const model_type> model) {
    model_ = std::move(model);
    partial_ = nullptr;
    return *this;
  }

  [[nodiscard]] std::shared_ptr<const model_type> fitted_to(const context& where,
                                                            const detail::table_ref& x) const {
    return std::make_shared<const model_type>(
        detail::fit_pca<T>(where, x, options_, detail::eigen_allocator{}));
  }

  [[nodiscard]] const detail::running_summary& rows_so_far() const {
    static const detail::running_summary none;
    detail::require(partial_ || !model_,
                    "a model from fit keeps no summary of its rows; use partial_fit from the start");
    return partial_ ? partial_->summary() : none;
  }

  [[nodiscard]] std::shared_ptr<const partial_type> extended_by(const context& where,
                                                                const detail::table_ref& x) const {
    detail::reduction_plan plan = partial_ ? partial_->plan() : detail::plan_for(options_);
    detail::running_summary summary = detail::extend_summary<T>(where, x, rows_so_far(), plan, options_);
    return std::make_shared<const partial_type>(std::move(summary), plan);
  }

  pca_options options_;
  Backend backend_{};
  std::shared_ptr<const model_type> model_;
  std::shared_ptr<const partial_type> partial_;  ///< In place of `model_`, after `partial_fit`.
};

}  // namespace paraxis

PARAXIS_END_HEADER
