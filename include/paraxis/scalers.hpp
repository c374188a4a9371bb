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
#include "paraxis/stats/scalers/entry_points.hpp"

namespace paraxis {

namespace detail {

/// A table is n x p, and `T` is `float` or `double`. A failed fit leaves the earlier model as it was. The
/// references that accessors return last until the next fit. Before the first one, whatever needs a model
/// throws `not_fitted`.
template <template <class, class> class Scaler, class Options, class T, class Backend>
class scaler {
  using derived = Scaler<T, Backend>;
  static_assert(real_scalar<T>, "paraxis: a scaler works in float or double");
  static_assert(
      any_backend<Backend>,
      "paraxis: a scaler needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = Options;
  using backend_type = Backend;
  using matrix = Eigen::MatrixX<T>;
  using vector = Eigen::VectorX<T>;

  /// Learns each column's map from `x`, with n weights or none. Throws `invalid_input` if no row has a
  /// positive weight, or for `standard_scaler` unless the total weight exceeds `ddof`.
  template <matrix_input X>
  derived& fit(const X& x, const row_weights& weights = {}) & {
    model_ = on_every_rank(backend_,
                           [&](const place& where) { return fitted_to(where, input(x).table(weights)); });
    return static_cast<derived&>(*this);
  }
  template <matrix_input X>
  derived fit(const X& x, const row_weights& weights = {}) && {
    return std::move(fit(x, weights));
  }

  /// The same for a source, which it reads once.
  derived& fit(const row_source<T>& source) & {
    model_ = on_every_rank(backend_, [&](const place& where) { return fitted_to(where, {&source}); });
    return static_cast<derived&>(*this);
  }
  derived fit(const row_source<T>& source) && { return std::move(fit(source)); }

  /// Adds rows to those of the last `fit`, and of the calls since. The model is then that of all of them, to
  /// rounding. Throws as `fit` does, and if the earlier rows had other columns.
  template <matrix_input X>
  derived& partial_fit(const X& x, const row_weights& weights = {}) & {
    model_ = on_every_rank(backend_, [&](const place& where) {
      return fitted_to(where, input(x).table(weights), model_.get());
    });
    return static_cast<derived&>(*this);
  }
  template <matrix_input X>
  derived partial_fit(const X& x, const row_weights& weights = {}) && {
    return std::move(partial_fit(x, weights));
  }

  /// Fits, and returns the scaled table. That has every row, so even those of weight 0 must be finite.
  template <matrix_input X>
  [[nodiscard]] matrix fit_transform(const X& x, const row_weights& weights = {}) {
    matrix scaled;
    model_ = on_every_rank(backend_, [&](const place& where) {
      const auto values = input(x);
      auto model = fitted_to(where, values.table(weights));
      scaled = eigen_matrix<matrix>(x.rows(), x.cols());
      scale_rows<T>(where, values.table(), model->forward, eigen_ref(scaled), options_.progress, "transform");
      return model;
    });
    return scaled;
  }

  /// The scaled rows of `x`, which has p columns. Nothing is clipped. Throws `invalid_input` if a result
  /// overflows.
  template <matrix_input X>
  [[nodiscard]] matrix transform(const X& x) const {
    auto scaled = result_matrix<matrix>(backend_, x.rows(), x.cols());
    transform(x, scaled);
    return scaled;
  }

  /// Fills `scaled`, of x's shape, with them. It may be `x` itself.
  template <matrix_input X, matrix_output Out>
  void transform(const X& x, Out&& scaled) const {
    on_every_rank(backend_, [&](const place& where) {
      scale_rows<T>(where, input(x).table(), model().forward, output<T, Backend>(scaled), options_.progress,
                    "transform");
    });
  }

  /// Hands the scaled rows to `sink`, a few at a time.
  void transform(const row_source<T>& source, const row_sink<T>& sink) const {
    on_every_rank(backend_, [&](const place& where) {
      scale_rows<T>(where, {&source}, model().forward, &sink, options_.progress, "transform");
    });
  }

  /// Takes scaled rows, such as centroids, back to the table's units.
  template <matrix_input X>
  [[nodiscard]] matrix inverse_transform(const X& scaled) const {
    auto x = result_matrix<matrix>(backend_, scaled.rows(), scaled.cols());
    inverse_transform(scaled, x);
    return x;
  }

  template <matrix_input X, matrix_output Out>
  void inverse_transform(const X& scaled, Out&& x) const {
    on_every_rank(backend_, [&](const place& where) {
      scale_rows<T>(where, input(scaled).table(), model().inverse, output<T, Backend>(x), options_.progress,
                    "inverse transform");
    });
  }

  /// A scaler with these options and this model, which runs on another back end. Throws `not_fitted` if there
  /// is none.
  template <any_backend Other>
  [[nodiscard]] Scaler<T, Other> with_backend(Other backend) const {
    Scaler<T, Other> moved(options_, std::move(backend));
    facade_access::set_model(moved, model());
    return moved;
  }

  /// Names any constant columns.
  [[nodiscard]] const std::vector<warning>& warnings() const& { return model().warnings; }
  [[nodiscard]] std::vector<warning> warnings() const&& { return warnings(); }

  /// Whether there is a model.
  [[nodiscard]] bool is_fitted() const noexcept { return model_ != nullptr; }
  /// The options that it was built with.
  [[nodiscard]] const Options& options() const& noexcept { return options_; }
  /// The back end that it was built with.
  [[nodiscard]] const Backend& backend() const& noexcept { return backend_; }
  [[nodiscard]] Options options() const&& { return options(); }
  [[nodiscard]] Backend backend() const&& { return backend(); }

 protected:
  scaler() = default;

  scaler(Options options, Backend backend) : options_(std::move(options)), backend_(std::move(backend)) {
    validate_scaler<T>(options_);
  }

  [[nodiscard]] const scaler_model<T>& model() const {
    if (!is_fitted()) throw not_fitted("this scaler has no model yet: call fit first");
    return *model_;
  }

 private:
  friend struct facade_access;

  using place = context<executor_of<Backend>>;

  static auto input(const auto& x) { return table_input<T, Backend>(x); }

  [[nodiscard]] std::shared_ptr<const scaler_model<T>> fitted_to(
      const place& where, const table_ref& x, const scaler_model<T>* earlier = nullptr) const {
    return std::make_shared<const scaler_model<T>>(fit_scaler<T>(where, x, options_, earlier));
  }

  Options options_;
  Backend backend_{};
  std::shared_ptr<const scaler_model<T>> model_;
};

}  // namespace detail

/// Maps each column's minimum to `low` and its maximum to `high`, or to within rounding below it. No value
/// between them leaves that range. A constant column is only shifted, to `low`.
template <class T = double, class Backend = default_backend>
class minmax_scaler : public detail::scaler<minmax_scaler, minmax_scaler_options, T, Backend> {
 public:
  minmax_scaler() = default;

  /// Throws `invalid_input` for options that no data could make valid.
  explicit minmax_scaler(minmax_scaler_options options, Backend backend = {})
      : minmax_scaler::scaler(std::move(options), std::move(backend)) {}

  /// Each column's least value, over the rows of positive weight.
  [[nodiscard]] const Eigen::VectorX<T>& minimum() const& { return detail::as_eigen(this->model().minimum); }
  /// Each column's largest.
  [[nodiscard]] const Eigen::VectorX<T>& maximum() const& { return detail::as_eigen(this->model().maximum); }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] Eigen::VectorX<T> minimum() const&& { return minimum(); }
  [[nodiscard]] Eigen::VectorX<T> maximum() const&& { return maximum(); }
};

/// Gives each column a mean of 0 and a variance of 1. A constant column is only shifted, to 0.
template <class T = double, class Backend = default_backend>
class standard_scaler : public detail::scaler<standard_scaler, standard_scaler_options, T, Backend> {
 public:
  standard_scaler() = default;

  /// Throws `invalid_input` for options that no data could make valid.
  explicit standard_scaler(standard_scaler_options options, Backend backend = {})
      : standard_scaler::scaler(std::move(options), std::move(backend)) {}

  /// Each column's mean, rounded to `T`. The transforms use more digits.
  [[nodiscard]] const Eigen::VectorX<T>& mean() const& { return detail::as_eigen(this->model().mean); }
  /// What each centred column is divided by: its deviation, or 1 if it is constant.
  [[nodiscard]] const Eigen::VectorX<T>& scale() const& { return detail::as_eigen(this->model().scale); }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] Eigen::VectorX<T> mean() const&& { return mean(); }
  [[nodiscard]] Eigen::VectorX<T> scale() const&& { return scale(); }
};

}  // namespace paraxis

PARAXIS_END_HEADER
