#pragma once

#include <Eigen/Core>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/pca/model.hpp"
#include "paraxis/pca/options.hpp"
#include "paraxis/pca/partial.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/data/eigen.hpp"
#include "paraxis/core/facade_access.hpp"
#include "paraxis/data/row_source.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/core/warning.hpp"
#include "paraxis/data/map_parts.hpp"

namespace paraxis {

/// Principal component analysis of a table of n observations (rows) and p variables, keeping k axes.
///
/// A table is any dense Eigen expression, a view, or a `device_matrix`, and is never changed. A failed fit
/// leaves the earlier model as it was. The references that accessors return last until the next fit.
template <class T = double, class Backend = default_backend>
class pca {
  static_assert(detail::real_scalar<T>, "paraxis: pca works in float or double");
  static_assert(!detail::real_scalar<T> || detail::dense_kernels<detail::kernels_of<Backend>, T>,
                "paraxis: pca needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = pca_options;
  using backend_type = Backend;
  using matrix = Eigen::MatrixX<T>;
  using vector = Eigen::VectorX<T>;

  pca() = default;

  explicit pca(pca_options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    detail::validate(options_);
  }

  template <detail::matrix_input X>
  pca& fit(const X& x, const row_weights& weights = {}) & {
    return adopt(detail::on_every_rank(
        backend_, [&](const site& where) { return fitted_to(parts_of(where, input(x).ref(), weights)); }));
  }
  template <detail::matrix_input X>
  pca fit(const X& x, const row_weights& weights = {}) && {
    return std::move(fit(x, weights));
  }

  /// Reads the source once.
  pca& fit(const row_source<T>& source) & {
    return adopt(detail::on_every_rank(backend_, [&](const site& where) {
      return fitted_to({where, source, {}});
    }));
  }
  pca fit(const row_source<T>& source) && { return std::move(fit(source)); }

  /// Adds any number of rows to those of earlier calls. The model is then that of all of them, to rounding.
  template <detail::matrix_input X>
  pca& partial_fit(const X& x, const row_weights& weights = {}) & {
    partial_ = detail::on_every_rank(
        backend_, [&](const site& where) { return extended_by(parts_of(where, input(x).ref(), weights)); });
    return *this;
  }
  template <detail::matrix_input X>
  pca partial_fit(const X& x, const row_weights& weights = {}) && {
    return std::move(partial_fit(x, weights));
  }

  pca& partial_fit(const row_source<T>& source) & {
    partial_ = detail::on_every_rank(backend_, [&](const site& where) {
      return extended_by({where, source, {}});
    });
    return *this;
  }
  pca partial_fit(const row_source<T>& source) && { return std::move(partial_fit(source)); }

  /// Adds the rows that another model's `partial_fit` has seen. This one's options hold.
  template <class OtherBackend>
  pca& merge(const pca<T, OtherBackend>& other) & {
    const detail::running_summary& added = other.rows_so_far();
    partial_ = std::make_shared<const partial_type>(
        detail::merge_summaries<T>(detail::local_kernels(backend_), rows_so_far(), added),
        detail::plan_for(options_));
    return *this;
  }
  template <class OtherBackend>
  pca merge(const pca<T, OtherBackend>& other) && {
    return std::move(merge(other));
  }

  /// The n x k scores of the rows that it fits.
  template <detail::matrix_input X>
  [[nodiscard]] matrix fit_transform(const X& x, const row_weights& weights = {}) {
    matrix scores;
    adopt(detail::on_every_rank(backend_, [&](const site& where) {
      const input table(x);
      auto model = fitted_to(parts_of(where, table.ref(), weights));
      scores = detail::eigen_matrix<matrix>(x.rows(), model->components.rows());
      write_scores(where, *model, table.ref(), detail::eigen_ref(scores));
      return model;
    }));
    return scores;
  }

  /// The n x k scores: (x - mean) / scale * components', divided by the deviations if whitening.
  template <detail::matrix_input X>
  [[nodiscard]] matrix transform(const X& x) const {
    auto scores = detail::result_matrix<matrix>(backend_, x.rows(), components().rows());
    transform(x, scores);
    return scores;
  }

  /// Fills a host or device view, or an Eigen matrix of the right shape, with the scores.
  template <detail::matrix_input X, detail::matrix_output Out>
  void transform(const X& x, Out&& scores) const {
    detail::on_every_rank(backend_, [&](const site& where) {
      write_scores(where, model(), input(x).ref(), detail::output<T, Backend>(scores));
    });
  }

  /// Hands the scores to `sink`, a few rows at a time.
  void transform(const row_source<T>& source, const row_sink<T>& sink) const {
    detail::on_every_rank(backend_, [&](const site& where) {
      detail::map_parts(where, source, sink, components().rows(), options_.progress, "transform",
                        scorer(where, model()));
    });
  }

  /// The n x p table, in its own units, that has these scores and lies in the span of the axes.
  template <detail::matrix_input X>
  [[nodiscard]] matrix inverse_transform(const X& scores) const {
    auto x = detail::result_matrix<matrix>(backend_, scores.rows(), components().cols());
    inverse_transform(scores, x);
    return x;
  }

  template <detail::matrix_input X, detail::matrix_output Out>
  void inverse_transform(const X& scores, Out&& x) const {
    detail::on_every_rank(backend_, [&](const site& where) {
      detail::map_parts(
          where, input(scores).ref(), detail::output<T, Backend>(x), {}, options_.progress,
          "inverse transform", [&](const auto& rows, const auto& out, const detail::stage& stage) {
            detail::require(rows.cols == components().rows(), "the scores have ", rows.cols,
                            " columns, but the model has ", components().rows(), " axes");
            detail::project(where.k, rows, detail::eigen_ref(components()), model().to_table, out, stage);
          });
    });
  }

  /// k x p, an axis a row, orthonormal. Each one's entry of largest magnitude is positive.
  [[nodiscard]] const matrix& components() const& { return model().components; }
  /// Along each axis, in descending order.
  [[nodiscard]] const vector& variances() const& { return model().variances; }
  /// The variances' square roots, which are in range even where the variances are not.
  [[nodiscard]] const vector& deviations() const& { return model().deviations; }
  /// Each axis's share of the whole table's variance.
  [[nodiscard]] const vector& variance_ratio() const& { return model().variance_ratio; }
  [[nodiscard]] const vector& mean() const& { return model().mean; }
  /// What each centred column is divided by: its deviation if standardising, over the root of its weight.
  [[nodiscard]] const vector& scale() const& { return model().scale; }
  /// Of the whole centred table, however few axes are kept. A randomized fit has none, and throws.
  [[nodiscard]] index_t rank() const {
    detail::require(model().rank.has_value(),
                    "a randomized pca sees only the leading axes, so it has no rank");
    return *model().rank;
  }
  /// The method that gave the result; never `automatic`.
  [[nodiscard]] pca_method method() const { return model().method; }
  [[nodiscard]] const std::vector<warning>& warnings() const& { return model().warnings; }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] matrix components() const&& { return components(); }
  [[nodiscard]] vector variances() const&& { return variances(); }
  [[nodiscard]] vector deviations() const&& { return deviations(); }
  [[nodiscard]] vector variance_ratio() const&& { return variance_ratio(); }
  [[nodiscard]] vector mean() const&& { return mean(); }
  [[nodiscard]] vector scale() const&& { return scale(); }
  [[nodiscard]] std::vector<warning> warnings() const&& { return warnings(); }

  /// After `partial_fit`, whether there have been enough rows for a model.
  [[nodiscard]] bool is_fitted() const noexcept {
    return partial_ ? partial_->is_solvable(options_) : model_ != nullptr;
  }
  [[nodiscard]] const pca_options& options() const& noexcept { return options_; }
  [[nodiscard]] const Backend& backend() const& noexcept { return backend_; }
  [[nodiscard]] pca_options options() const&& { return options(); }
  [[nodiscard]] Backend backend() const&& { return backend(); }

 private:
  friend struct detail::facade_access;

  template <class, class>
  friend class pca;

  using input = detail::input<T, Backend>;
  using model_type = detail::pca_model<T>;
  using partial_type = detail::partial_pca<T>;
  using site = detail::site<detail::kernels_of<Backend>>;
  using parts = detail::table_parts<T, detail::kernels_of<Backend>>;

  [[nodiscard]] const model_type& model() const {
    if (partial_) return partial_->model(backend_, options_);
    if (!model_) throw not_fitted("this pca has no model yet: call fit first");
    return *model_;
  }

  pca& adopt(std::shared_ptr<const model_type> model) {
    model_ = std::move(model);
    partial_ = nullptr;
    return *this;
  }

  [[nodiscard]] parts parts_of(const site& where, const detail::matrix_ref<const T>& x,
                               const row_weights& weights) const {
    const bool needs_all =
        options_.method == pca_method::randomized || detail::takes_wide_route(x.rows, x.cols, options_);
    return detail::parts_of(where, x, detail::ref_of(weights), needs_all);
  }

  [[nodiscard]] std::shared_ptr<const model_type> fitted_to(parts table) const {
    table.ranks().require_same([&] { return detail::deciding_values(options_); });
    return std::make_shared<const model_type>(
        detail::make_pca_model<T>(table.where().k, detail::solve_pca(table, options_), options_));
  }

  [[nodiscard]] const detail::running_summary& rows_so_far() const {
    static const detail::running_summary none;
    detail::require(partial_ || !model_,
                    "a model from fit keeps no summary of its rows; use partial_fit from the start");
    return partial_ ? partial_->summary() : none;
  }

  [[nodiscard]] std::shared_ptr<const partial_type> extended_by(parts table) const {
    table.ranks().require_same([&] { return detail::deciding_values(options_); });
    detail::reduction_plan plan = partial_ ? partial_->plan() : detail::plan_for(options_);
    detail::running_summary summary = detail::summarize_parts(table, rows_so_far(), plan, options_.progress);
    if (summary.moments.rows > 0) detail::require_columns(summary.cols(), options_);
    return std::make_shared<const partial_type>(std::move(summary), plan);
  }

  static auto scorer(const site& where, const model_type& model) {
    return [&](const detail::matrix_ref<const T>& x, const detail::matrix_ref<T>& scores,
               const detail::stage& stage) {
      detail::require(
          x.cols == model.components.cols(), "the table has ", x.cols,
          " columns, but the model was fitted to ", model.components.cols(),
          x.cols == 1 && x.rows == model.components.cols() ? "; pass one observation as a row" : "");
      detail::project(where.k, x, detail::eigen_ref(model.components).transposed(), model.to_scores, scores,
                      stage);
    };
  }

  void write_scores(const site& where, const model_type& model, const detail::matrix_ref<const T>& x,
                    const detail::matrix_ref<T>& scores) const {
    detail::map_parts(where, x, scores, {}, options_.progress, "transform", scorer(where, model));
  }

  pca_options options_;
  Backend backend_{};
  std::shared_ptr<const model_type> model_;
  std::shared_ptr<const partial_type> partial_;  ///< In place of `model_`, after `partial_fit`.
};

}  // namespace paraxis
