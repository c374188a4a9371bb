#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <Eigen/Core>
#include <cmath>
#include <cstdint>
#include <memory>
#include <utility>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/cmace/eigen_images.hpp"
#include "paraxis/core/facade_access.hpp"

namespace paraxis {

/// How many components keep every squared distance among so many points within a factor of 1 +- `distortion`,
/// by Dasgupta and Gupta's form (2003) of Johnson and Lindenstrauss's bound. Throws `invalid_input` for fewer
/// than 2 points, or a distortion outside [1e-6, 1).
inline index_t johnson_lindenstrauss_size(index_t points, double distortion) {
  detail::require(points >= 2, "distances need at least 2 points, not ", points);
  detail::require(detail::is_finite(distortion) && distortion >= 1e-6 && distortion < 1,
                  "the distortion must be at least 1e-6 and below 1, not ", distortion);
  const double gain = distortion * distortion * (0.5 - distortion / 3);
  return static_cast<index_t>(std::ceil(4 * std::log(static_cast<double>(points)) / gain));
}

/// Takes rows of d values to k, by a matrix of Gaussian draws of variance 1 / k. Distances are kept on
/// average. `T` is `float` or `double`. Before the first fit, whatever needs the matrix throws `not_fitted`.
template <class T = double, class Backend = default_backend>
class random_projection {
  static_assert(detail::real_scalar<T>, "paraxis: random_projection works in float or double");
  static_assert(
      detail::any_backend<Backend>,
      "paraxis: random_projection needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = random_projection_options;
  using backend_type = Backend;
  using matrix = Eigen::MatrixX<T>;

  random_projection() = default;

  /// Throws `invalid_input` for options that no data could make valid.
  explicit random_projection(random_projection_options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    detail::check_each_option(options_);
  }

  /// Draws the matrix. Only the table's number of columns matters.
  template <detail::matrix_input X>
  random_projection& fit(const X& x) & {
    detail::require(x.cols() >= 1, "the table has no columns");
    model_ = std::make_shared<const detail::buffer<double>>(
        detail::draw_projection(executor(), x.cols(), options_));
    return *this;
  }
  template <detail::matrix_input X>
  random_projection fit(const X& x) && {
    return std::move(fit(x));
  }

  /// The n x k projection of `x`, n x d.
  template <detail::matrix_input X>
  [[nodiscard]] matrix transform(const X& x) const {
    auto projected = detail::eigen_matrix<matrix>(x.rows(), options_.components);
    transform(x, projected);
    return projected;
  }

  /// Fills `projected` with it.
  template <detail::matrix_input X, detail::matrix_output Out>
  void transform(const X& x, Out&& projected) const {
    detail::apply_projection(executor(), detail::input<T, Backend>(x).table(), draws(),
                             detail::output<T, Backend>(projected), options_.progress);
  }

  /// Draws the matrix, and returns the n x k projection of `x`.
  template <detail::matrix_input X>
  [[nodiscard]] matrix fit_transform(const X& x) {
    return fit(x).transform(x);
  }

  /// The k x d matrix of draws.
  [[nodiscard]] matrix components() const { return detail::delivered<T>(executor(), draws().transposed()); }

  /// Whether there is a model.
  [[nodiscard]] bool is_fitted() const noexcept { return model_ != nullptr; }
  /// The options that it was built with.
  [[nodiscard]] const random_projection_options& options() const& noexcept { return options_; }
  /// The back end that it was built with.
  [[nodiscard]] const Backend& backend() const& noexcept { return backend_; }
  [[nodiscard]] random_projection_options options() const&& { return options(); }
  [[nodiscard]] Backend backend() const&& { return backend(); }

 private:
  friend struct detail::facade_access;

  [[nodiscard]] auto executor() const { return detail::executor_for(backend_); }

  [[nodiscard]] detail::matrix_ref<const double> draws() const { return model().cref(); }

  [[nodiscard]] const detail::buffer<double>& model() const {
    if (!is_fitted()) throw not_fitted("this random_projection has no matrix yet: call fit first");
    return *model_;
  }

  random_projection_options options_;
  Backend backend_{};
  std::shared_ptr<const detail::buffer<double>> model_;
};

}  // namespace paraxis

PARAXIS_END_HEADER
