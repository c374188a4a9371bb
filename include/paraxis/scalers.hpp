#pragma once

#include <Eigen/Core>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/stats/scaler_model.hpp"
#include "paraxis/stats/scaler_options.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/data/eigen.hpp"
#include "paraxis/core/facade_access.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/core/warning.hpp"
#include "paraxis/primitives/reductions/centering.hpp"
#include "paraxis/data/map_parts.hpp"
#include "paraxis/primitives/reductions/merge_moments.hpp"

namespace paraxis {

namespace detail {

/// What both scalers offer. These public members are promised, though this class's name is not.
///
/// A table is any dense Eigen expression, a view, or a `device_matrix`. A failed fit leaves the earlier model
/// as it was. The references that accessors return last until the next fit.
template <class Derived, class Options, class T, class Backend>
class scaler {
  static_assert(real_scalar<T>, "paraxis: a scaler works in float or double");
  static_assert(
      !real_scalar<T> || mapping_kernels<kernels_of<Backend>, T>,
      "paraxis: a scaler needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = Options;
  using backend_type = Backend;
  using matrix = Eigen::MatrixX<T>;
  using vector = Eigen::VectorX<T>;

  template <matrix_input X>
  Derived& fit(const X& x, const row_weights& weights = {}) & {
    model_ = on_every_rank(backend_, [&](const place& where) {
      return fitted_to(parts_of(where, table(x).ref(), ref_of(weights)));
    });
    return static_cast<Derived&>(*this);
  }
  template <matrix_input X>
  Derived fit(const X& x, const row_weights& weights = {}) && {
    return std::move(fit(x, weights));
  }

  Derived& fit(const row_source<T>& source) & {
    model_ = on_every_rank(backend_, [&](const place& where) { return fitted_to({where, source, {}}); });
    return static_cast<Derived&>(*this);
  }
  Derived fit(const row_source<T>& source) && { return std::move(fit(source)); }

  /// Scales every row, so even those of weight 0 must be finite.
  template <matrix_input X>
  [[nodiscard]] matrix fit_transform(const X& x, const row_weights& weights = {}) {
    matrix scaled;
    model_ = on_every_rank(backend_, [&](const place& where) {
      const table values(x);
      auto model = fitted_to(parts_of(where, values.ref(), ref_of(weights)));
      scaled = eigen_matrix<matrix>(x.rows(), x.cols());
      map_parts(where, values.ref(), eigen_ref(scaled), {}, options_.progress, "transform",
                writer(where, model->forward));
      return model;
    });
    return scaled;
  }

  template <matrix_input X>
  [[nodiscard]] matrix transform(const X& x) const {
    auto scaled = result_matrix<matrix>(backend_, x.rows(), x.cols());
    transform(x, scaled);
    return scaled;
  }

  /// Fills a host or device view, or an Eigen matrix, of x's shape. It may be `x` itself.
  template <matrix_input X, matrix_output Out>
  void transform(const X& x, Out&& scaled) const {
    on_every_rank(backend_, [&](const place& where) {
      map_parts(where, table(x).ref(), output<T, Backend>(scaled), {}, options_.progress, "transform",
                writer(where, model().forward));
    });
  }

  /// Hands the scaled rows to `sink`, a few at a time.
  void transform(const row_source<T>& source, const row_sink<T>& sink) const {
    on_every_rank(backend_, [&](const place& where) {
      map_parts(where, source, sink, source.cols, options_.progress, "transform",
                writer(where, model().forward));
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
      map_parts(where, table(scaled).ref(), output<T, Backend>(x), {}, options_.progress, "inverse transform",
                writer(where, model().inverse));
    });
  }

  [[nodiscard]] const std::vector<warning>& warnings() const& { return model().warnings; }
  [[nodiscard]] std::vector<warning> warnings() const&& { return warnings(); }

  [[nodiscard]] bool is_fitted() const noexcept { return model_ != nullptr; }
  [[nodiscard]] const Options& options() const& noexcept { return options_; }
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

  using table = input<T, Backend>;
  using place = site<kernels_of<Backend>>;
  using parts = table_parts<T, kernels_of<Backend>>;

  [[nodiscard]] std::shared_ptr<const scaler_model<T>> fitted_to(parts rows) const {
    rows.ranks().require_same([&] { return deciding_values(options_); });
    return std::make_shared<const scaler_model<T>>(
        make_scaler_model<T>(summarize_columns(rows, options_.progress), options_));
  }

  static auto writer(const place& where, const std::vector<column_map>& maps) {
    return [&](const matrix_ref<const T>& from, const matrix_ref<T>& to, const stage& pass) {
      write(where.k, maps, from, to, pass);
    };
  }

  static void write(const kernels_of<Backend>& k, const std::vector<column_map>& maps,
                    const matrix_ref<const T>& from, const matrix_ref<T>& to, const stage& pass) {
    require(from.cols == std::ssize(maps), "the table has ", from.cols,
            " columns, but the scaler was fitted to ", maps.size(),
            from.cols == 1 && from.rows == std::ssize(maps) ? "; pass one observation as a row" : "");
    require_shape(to, from.rows, from.cols, "the output");
    const bool in_place =
        from.data == to.data && from.row_stride == to.row_stride && from.col_stride == to.col_stride;
    if (!in_place) require_apart(from, to);

    // Neither a refusal nor a cancellation may leave the caller's only copy half changed.
    if (in_place) require_finite_result(k, from, maps);
    const buffer<column_map> resident_maps = upload(k, maps);
    write_finite(k, mapped_table<T>{from, resident_maps.data()}, to, in_place ? stage() : pass);
  }

  Options options_;
  Backend backend_{};
  std::shared_ptr<const scaler_model<T>> model_;
};

}  // namespace detail

/// Maps each column's minimum to `low` and its maximum to `high`, or to within rounding below it. No value
/// between them leaves that range. A constant column is only shifted, to `low`.
template <class T = double, class Backend = default_backend>
class minmax_scaler : public detail::scaler<minmax_scaler<T, Backend>, minmax_scaler_options, T, Backend> {
 public:
  minmax_scaler() = default;

  explicit minmax_scaler(minmax_scaler_options options, Backend backend = {})
      : minmax_scaler::scaler(std::move(options), std::move(backend)) {}

  /// Of each column, over the rows of positive weight.
  [[nodiscard]] const Eigen::VectorX<T>& minimum() const& { return this->model().minimum; }
  [[nodiscard]] const Eigen::VectorX<T>& maximum() const& { return this->model().maximum; }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] Eigen::VectorX<T> minimum() const&& { return minimum(); }
  [[nodiscard]] Eigen::VectorX<T> maximum() const&& { return maximum(); }
};

/// Gives each column a mean of 0 and a variance of 1. A constant column is only shifted, to 0.
template <class T = double, class Backend = default_backend>
class standard_scaler
    : public detail::scaler<standard_scaler<T, Backend>, standard_scaler_options, T, Backend> {
 public:
  standard_scaler() = default;

  explicit standard_scaler(standard_scaler_options options, Backend backend = {})
      : standard_scaler::scaler(std::move(options), std::move(backend)) {}

  /// Rounded to `T`. The transforms use more digits.
  [[nodiscard]] const Eigen::VectorX<T>& mean() const& { return this->model().mean; }
  /// What each centred column is divided by: its deviation, or 1 if it is constant.
  [[nodiscard]] const Eigen::VectorX<T>& scale() const& { return this->model().scale; }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] Eigen::VectorX<T> mean() const&& { return mean(); }
  [[nodiscard]] Eigen::VectorX<T> scale() const&& { return scale(); }
};

}  // namespace paraxis
