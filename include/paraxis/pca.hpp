#pragma once

#include <Eigen/Core>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/algorithms/pca_model.hpp"
#include "paraxis/algorithms/pca_options.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/core/eigen.hpp"
#include "paraxis/core/facade_access.hpp"
#include "paraxis/core/row_weights.hpp"
#include "paraxis/core/warning.hpp"

namespace paraxis {

/// Principal component analysis of a table of n observations (rows) and p variables, keeping k axes.
///
/// A table is any dense Eigen expression, a view, or a `device_matrix`, and is never changed. A failed fit
/// leaves the earlier model as it was. The references that accessors return last until the next fit.
template <class T = double, class Backend = default_backend>
class pca {
  static_assert(detail::real_scalar<T>, "paraxis: pca works in float or double");
  static_assert(detail::dense_kernels<detail::kernels_of<Backend>, T>,
                "paraxis: this back end cannot run pca");

 public:
  using matrix = Eigen::MatrixX<T>;
  using vector = Eigen::VectorX<T>;

  pca() = default;

  explicit pca(pca_options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    detail::validate(options_);
  }

  template <detail::matrix_input X>
  pca& fit(const X& x, const row_weights& weights = {}) {
    model_ = fitted_to(input(x).ref(), weights);
    return *this;
  }

  /// The n x k scores of the rows that it fits.
  template <detail::matrix_input X>
  [[nodiscard]] matrix fit_transform(const X& x, const row_weights& weights = {}) {
    const input table(x);
    auto model = fitted_to(table.ref(), weights);
    auto scores = detail::eigen_matrix<matrix>(x.rows(), model->components.rows());
    write_scores(*model, table.ref(), detail::eigen_ref(scores));
    model_ = std::move(model);
    return scores;
  }

  /// The n x k scores: (x - mean) / scale * components', divided by the deviations if whitening.
  template <detail::matrix_input X>
  [[nodiscard]] matrix transform(const X& x) const {
    auto scores = detail::eigen_matrix<matrix>(x.rows(), components().rows());
    transform(x, scores);
    return scores;
  }

  /// Fills a host or device view, or an Eigen matrix of the right shape, with the scores.
  template <detail::matrix_input X, detail::matrix_output Out>
  void transform(const X& x, Out&& scores) const {
    write_scores(model(), input(x).ref(), detail::output<T, Backend>(scores));
  }

  /// The n x p table, in its own units, that has these scores and lies in the span of the axes.
  template <detail::matrix_input X>
  [[nodiscard]] matrix inverse_transform(const X& scores) const {
    auto x = detail::eigen_matrix<matrix>(scores.rows(), components().cols());
    inverse_transform(scores, x);
    return x;
  }

  template <detail::matrix_input X, detail::matrix_output Out>
  void inverse_transform(const X& scores, Out&& x) const {
    detail::require(scores.cols() == components().rows(), "the scores have ", scores.cols(),
                    " columns, but the model has ", components().rows(), " axes");
    detail::project(kernels(), input(scores).ref(), detail::eigen_ref(components()), model().to_table,
                    detail::output<T, Backend>(x), {options_.progress, "inverse transform"});
  }

  /// k x p, an axis a row, orthonormal. Each one's entry of largest magnitude is positive.
  [[nodiscard]] const matrix& components() const { return model().components; }
  /// Along each axis, in descending order.
  [[nodiscard]] const vector& variances() const { return model().variances; }
  /// The variances' square roots, which are in range even where the variances are not.
  [[nodiscard]] const vector& deviations() const { return model().deviations; }
  /// Each axis's share of the whole table's variance.
  [[nodiscard]] const vector& variance_ratio() const { return model().variance_ratio; }
  [[nodiscard]] const vector& mean() const { return model().mean; }
  /// What each centred column is divided by: its deviation if standardising, over the root of its weight.
  [[nodiscard]] const vector& scale() const { return model().scale; }
  /// Of the whole centred table, however few axes are kept. A randomized fit has none.
  [[nodiscard]] std::optional<index_t> rank() const { return model().rank; }
  /// The method that gave the result; never `automatic`.
  [[nodiscard]] pca_method method() const { return model().method; }
  [[nodiscard]] const std::vector<warning>& warnings() const { return model().warnings; }

  [[nodiscard]] bool is_fitted() const noexcept { return model_ != nullptr; }
  [[nodiscard]] const pca_options& options() const noexcept { return options_; }
  [[nodiscard]] const Backend& backend() const noexcept { return backend_; }

 private:
  friend struct detail::facade_access;

  using input = detail::input<T, Backend>;
  using model_type = detail::pca_model<T>;

  [[nodiscard]] auto kernels() const { return detail::backend_traits<Backend>::kernels(backend_); }

  [[nodiscard]] const model_type& model() const {
    if (!is_fitted()) throw not_fitted("this pca has no model yet: call fit first");
    return *model_;
  }

  [[nodiscard]] std::shared_ptr<const model_type> fitted_to(const detail::matrix_ref<const T>& x,
                                                            const row_weights& weights) const {
    const auto k = kernels();
    const detail::weighting weighting = detail::weigh_table(k, x, detail::ref_of(weights));
    return std::make_shared<const model_type>(
        detail::make_pca_model<T>(k, detail::solve_pca(k, x, weighting, options_), options_));
  }

  void write_scores(const model_type& model, const detail::matrix_ref<const T>& x,
                    const detail::matrix_ref<T>& scores) const {
    detail::require(
        x.cols == model.components.cols(), "the table has ", x.cols, " columns, but the model was fitted to ",
        model.components.cols(),
        x.cols == 1 && x.rows == model.components.cols() ? "; pass one observation as a row" : "");
    detail::project(kernels(), x, detail::eigen_ref(model.components).transposed(), model.to_scores, scores,
                    {options_.progress, "transform"});
  }

  pca_options options_;
  Backend backend_{};
  std::shared_ptr<const model_type> model_;
};

}  // namespace paraxis
