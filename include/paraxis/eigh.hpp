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
#include "paraxis/eigh/entry_points.hpp"

namespace paraxis {

/// The eigenvalues and eigenvectors A = V L V' of a symmetric or Hermitian n x n matrix, keeping k = n unless
/// asked for fewer. `T` is as for `svd`.
///
/// A failed `compute` leaves the earlier result as it was. The references that accessors return last until
/// the next one. Asking for a result before the first throws `not_fitted`, and asking for one that needs
/// vectors which the options left out throws `invalid_input`.
template <class T = double, class Backend = default_backend>
class eigh {
  static_assert(detail::decomposable<T, Backend>,
                "paraxis: eigh works in float or double, real or complex, and on a CPU in long double");
  static_assert(detail::any_backend<Backend>,
                "paraxis: eigh needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = eigh_options;
  using backend_type = Backend;
  using real = detail::real_of<T>;
  using matrix = Eigen::MatrixX<T>;
  using vector = Eigen::VectorX<real>;

  eigh() = default;

  /// Throws `invalid_input` for options that no data could make valid.
  explicit eigh(eigh_options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    detail::validate<T>(options_);
  }

  /// Decomposes `a`, and by default reads both of its triangles. Throws `asymmetric_matrix` unless they then
  /// agree within rounding, `invalid_input` for more `components` than n, and `not_converged` if an iteration
  /// reaches its cap.
  template <detail::matrix_input X>
  eigh& compute(const X& a) & {
    model_ = std::make_shared<const model_type>(
        detail::make_eigh_model<T>(detail::executor_for(backend_), detail::any_input<T, Backend>(a).ref(),
                                   options_, detail::eigen_allocator{}));
    return *this;
  }

  /// The same for a sparse matrix or an operator, by `lanczos`. Throws `invalid_input` if it is plainly not
  /// symmetric, and `not_converged` if it is too far from that for `tol`.
  template <detail::implicit_input<T> X>
  eigh& compute(const X& a) & {
    model_ = std::make_shared<const model_type>(detail::make_implicit_eigh_model<T>(
        detail::executor_for(backend_), detail::table_input<T, Backend>(a).table(), options_,
        detail::eigen_allocator{}));
    return *this;
  }

  template <detail::any_table<T> X>
  eigh compute(const X& a) && {
    return std::move(compute(a));
  }

  /// The k largest eigenvalues, in descending order.
  [[nodiscard]] const vector& eigenvalues() const& { return detail::as_eigen(model().values); }

  /// n x k and orthonormal, one a column. Each one's entry of largest magnitude is real and positive.
  [[nodiscard]] const matrix& eigenvectors() const& { return detail::as_eigen(vectors(), backend_); }

  /// Fills `out` with them.
  template <detail::matrix_output Out>
  void eigenvectors(Out&& out) const {
    detail::copy_result(vectors(), backend_, out);
  }

  /// x V: the coordinates of each row of `x` along the eigenvectors. `x` has n columns, and the result k.
  /// Throws `non_finite_value` for a NaN or an infinity, and `invalid_input` if a result overflows.
  template <detail::matrix_input X>
  [[nodiscard]] matrix transform(const X& x) const {
    auto coordinates = detail::eigen_matrix<matrix>(x.rows(), vectors().cols());
    transform(x, coordinates);
    return coordinates;
  }

  template <detail::matrix_input X, detail::matrix_output Out>
  void transform(const X& x, Out&& out) const {
    detail::project_rows(detail::local_executor(backend_), detail::any_input<T, Backend>(x).ref(),
                         vectors().cref(), detail::output<T, Backend>(out));
  }

  /// The method that ran. `automatic` stands for a route of its own, and can also choose another.
  [[nodiscard]] eigh_method method() const { return model().method; }
  /// How many sweeps `jacobi` took, else 0. The last is the one that found nothing to rotate.
  [[nodiscard]] int sweeps() const { return model().report.sweeps; }
  /// The share of the Frobenius norm that those sweeps left off the diagonal.
  [[nodiscard]] double off_norm() const { return model().report.off_norm; }
  /// After `lanczos`, |A v - value v| / |value| for each of the k. Otherwise empty.
  [[nodiscard]] const vector& residuals() const& { return detail::as_eigen(model().residuals); }
  /// What to know about the result. Usually empty.
  [[nodiscard]] const std::vector<warning>& warnings() const& { return model().warnings; }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] vector eigenvalues() const&& { return eigenvalues(); }
  [[nodiscard]] matrix eigenvectors() const&& { return eigenvectors(); }
  [[nodiscard]] vector residuals() const&& { return residuals(); }
  [[nodiscard]] std::vector<warning> warnings() const&& { return warnings(); }

  /// Whether there is a result.
  [[nodiscard]] bool is_computed() const noexcept { return model_ != nullptr; }
  /// The options that it was built with.
  [[nodiscard]] const eigh_options& options() const& noexcept { return options_; }
  /// The back end that it was built with.
  [[nodiscard]] const Backend& backend() const& noexcept { return backend_; }
  [[nodiscard]] eigh_options options() const&& { return options(); }
  [[nodiscard]] Backend backend() const&& { return backend(); }

 private:
  friend struct detail::facade_access;

  using model_type = detail::eigh_model<T>;

  [[nodiscard]] const model_type& model() const {
    if (!is_computed()) throw not_fitted("this eigh has no result yet: call compute first");
    return *model_;
  }

  [[nodiscard]] const detail::stored_matrix<T>& vectors() const {
    detail::require(options_.vectors, "this needs eigenvectors, and the options asked for none");
    return model().vectors;
  }

  eigh_options options_;
  Backend backend_{};
  std::shared_ptr<const model_type> model_;
};

}  // namespace paraxis

PARAXIS_END_HEADER
