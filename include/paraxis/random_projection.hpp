#pragma once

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
/// by Dasgupta and Gupta's form (2003) of Johnson and Lindenstrauss's bound.
inline index_t johnson_lindenstrauss_size(index_t points, double distortion) {
  detail::require(points >= 2, "distances need at least 2 points, not ", points);
  detail::require(detail::is_finite(distortion) && distortion >= 1e-6 && distortion < 1,
                  "the distortion must be at least 1e-6 and below 1, not ", distortion);
  const double gain = distortion * distortion * (0.5 - distortion / 3);
  return static_cast<index_t>(std::ceil(4 * std::log(static_cast<double>(points)) / gain));
}

/// Takes rows of d values to k, by a matrix of Gaussian draws of variance 1 / k. Distances are kept on
/// average.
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

  template <detail::matrix_input X>
  [[nodiscard]] matrix transform(const X& x) const {
    auto projected = detail::eigen_matrix<matrix>(x.rows(), options_.components);
    transform(x, projected);
    return projected;
  }

  /// Fills an n x k host or device view, or an Eigen matrix of that shape.
  template <detail::matrix_input X, detail::matrix_output Out>
  void transform(const X& x, Out&& projected) const {
    detail::apply_projection(executor(), detail::input<T, Backend>(x).table(), draws(),
                             detail::output<T, Backend>(projected), options_.progress);
  }

  template <detail::matrix_input X>
  [[nodiscard]] matrix fit_transform(const X& x) {
    return fit(x).transform(x);
  }

  /// k x d.
  [[nodiscard]] matrix components() const { return detail::delivered<T>(executor(), draws().transposed()); }

  [[nodiscard]] bool is_fitted() const noexcept { return model_ != nullptr; }
  [[nodiscard]] const random_projection_options& options() const& noexcept { return options_; }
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
