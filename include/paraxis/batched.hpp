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
#include "paraxis/svd/batched/entry_points.hpp"

// Many small decompositions at once, in the matrices' own precision. A bad matrix gets a
// status, and changes no other's result.
//
// Results stay in the back end's memory until they are asked for, and last until the next `compute`. An
// overload with `out` fills a host or device view, or an Eigen matrix, with every matrix's result side by
// side. Stored by columns, that is a packed batch.
namespace paraxis {

namespace detail {

/// A bad matrix throws nothing and changes no other's result: it gets a status, and results of NaN. Results
/// stay in the back end's memory until they are asked for, and last until the next `compute`. Asking before
/// the first one throws `not_fitted`, and asking for vectors that the options left out throws
/// `invalid_input`.
///
/// An overload with `out` fills it with every matrix's result, side by side. Stored by columns, that is a
/// packed batch.
template <class T, class Backend, class Options>
class batch_solver {
  static_assert(portable_scalar<T>, "paraxis: batches work in float or double, real or complex");
  static_assert(any_backend<Backend>,
                "paraxis: a batch needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = Options;
  using backend_type = Backend;
  using real = real_of<T>;

  /// How many matrices the batch had.
  [[nodiscard]] index_t count() const { return model().count(); }
  /// One for each matrix.
  [[nodiscard]] const std::vector<batch_status>& statuses() const& { return model().statuses; }
  [[nodiscard]] std::vector<batch_status> statuses() const&& { return statuses(); }

  /// How many matrices have a status other than `done`.
  [[nodiscard]] index_t failures() const {
    return count() - std::count(statuses().begin(), statuses().end(), batch_status::done);
  }

  /// Whether there is a result.
  [[nodiscard]] bool is_computed() const noexcept { return model_ != nullptr; }
  /// The options that it was built with.
  [[nodiscard]] const Options& options() const& noexcept { return options_; }
  /// The back end that it was built with.
  [[nodiscard]] const Backend& backend() const& noexcept { return backend_; }
  [[nodiscard]] Options options() const&& { return options(); }
  [[nodiscard]] Backend backend() const&& { return backend(); }

 protected:
  using matrix_map = Eigen::Map<const column_major_matrix<T>>;
  using value_matrix = column_major_matrix<real>;

  batch_solver() = default;

  batch_solver(Options options, Backend backend)
      : options_(std::move(options)), backend_(std::move(backend)) {
    check_each_option(options_);
  }

  template <class Element, class Space>
  void solve(const batch_view<Element, Space>& batch, bool is_hermitian, svd_vectors vectors,
             triangle read = triangle::both) {
    const sweep_limits limits{options_.max_sweeps, static_cast<float>(options_.tol.value_or(0))};
    const batch_ref<const T> matrices{checked_ref<T, Backend>(batch[0]), batch.spacing()};
    model_ = std::make_shared<const batch_model<T>>(
        make_batch_model<T>(executor_for(backend_), matrices, batch.count(),
                            {is_hermitian, vectors, read, limits, {options_.progress, "batch"}},
                            eigen_allocator{}, eigen_allocator{}));
  }

  [[nodiscard]] const batch_model<T>& model() const {
    if (!is_computed()) throw not_fitted("this batch has no result yet: call compute first");
    return *model_;
  }

  [[nodiscard]] const batch_model<T>& with_vectors() const {
    require(count() == 0 || !model().v.ref().empty(), "this needs vectors, and the options asked for none");
    return model();
  }

  [[nodiscard]] matrix_map matrix_at(const stored_batch<T>& side, index_t index) const {
    require_in_batch(index, count());
    const column_major_matrix<T>& all = as_eigen(side, backend_);
    const index_t width = all.cols() / count();
    return {all.data() + index * width * all.rows(), all.rows(), width};
  }

 private:
  friend struct facade_access;

  Options options_;
  Backend backend_{};
  std::shared_ptr<const batch_model<T>> model_;
};

}  // namespace detail

/// A = U S V' for each m x n matrix of a batch, with the shapes, order and signs of `svd`. It works in `T`,
/// which is `float` or `double`, real or complex.
template <class T = double, class Backend = default_backend>
class batched_svd : public detail::batch_solver<T, Backend, batched_svd_options> {
  using base = detail::batch_solver<T, Backend, batched_svd_options>;

 public:
  batched_svd() = default;
  /// Throws `invalid_input` for options that no data could make valid.
  explicit batched_svd(batched_svd_options options, Backend backend = {})
      : base(std::move(options), std::move(backend)) {}

  /// Decomposes each matrix. Throws `invalid_input` if they are empty, or exceed 1024 on the shorter side or
  /// 16384 on the longer.
  template <class Element, class Space>
  batched_svd& compute(const batch_view<Element, Space>& batch) & {
    this->solve(batch, false, this->options().vectors);
    return *this;
  }
  template <class Element, class Space>
  batched_svd compute(const batch_view<Element, Space>& batch) && {
    return std::move(compute(batch));
  }

  /// min(m, n) x count: a column for each matrix, in descending order.
  [[nodiscard]] const typename base::value_matrix& singular_values() const& {
    return detail::as_eigen(this->model().values, this->backend());
  }
  [[nodiscard]] typename base::value_matrix singular_values() const&& { return singular_values(); }
  template <detail::matrix_output Out>
  void singular_values(Out&& out) const {
    detail::copy_result(this->model().values, this->backend(), out);
  }

  /// One matrix's U: m x min(m, n), or m x m if full. Throws `invalid_input` if there is no such matrix.
  [[nodiscard]] typename base::matrix_map u(index_t index) const& {
    return this->matrix_at(this->with_vectors().u, index);
  }
  [[nodiscard]] Eigen::MatrixX<T> u(index_t index) const&& { return u(index); }
  /// Every U, side by side.
  template <detail::matrix_output Out>
  void u(Out&& out) const {
    detail::copy_result(this->with_vectors().u, this->backend(), out);
  }

  /// One matrix's V: n x min(m, n), or n x n if full. Throws `invalid_input` if there is no such matrix.
  [[nodiscard]] typename base::matrix_map v(index_t index) const& {
    return this->matrix_at(this->with_vectors().v, index);
  }
  [[nodiscard]] Eigen::MatrixX<T> v(index_t index) const&& { return v(index); }
  /// Every V, side by side.
  template <detail::matrix_output Out>
  void v(Out&& out) const {
    detail::copy_result(this->with_vectors().v, this->backend(), out);
  }
};

/// A = V L V' for each symmetric or Hermitian n x n matrix of a batch, with the order and signs of `eigh`. It
/// works in `T`, which is `float` or `double`, real or complex.
template <class T = double, class Backend = default_backend>
class batched_eigh : public detail::batch_solver<T, Backend, batched_eigh_options> {
  using base = detail::batch_solver<T, Backend, batched_eigh_options>;

 public:
  batched_eigh() = default;
  /// Throws `invalid_input` for options that no data could make valid.
  explicit batched_eigh(batched_eigh_options options, Backend backend = {})
      : base(std::move(options), std::move(backend)) {}

  /// Decomposes each matrix. Throws `invalid_input` unless they are square, and n is from 1 to 1024.
  template <class Element, class Space>
  batched_eigh& compute(const batch_view<Element, Space>& batch) & {
    this->solve(batch, true, this->options().vectors ? svd_vectors::thin : svd_vectors::none,
                this->options().triangle);
    return *this;
  }
  template <class Element, class Space>
  batched_eigh compute(const batch_view<Element, Space>& batch) && {
    return std::move(compute(batch));
  }

  /// n x count: a column for each matrix, in descending order.
  [[nodiscard]] const typename base::value_matrix& eigenvalues() const& {
    return detail::as_eigen(this->model().values, this->backend());
  }
  [[nodiscard]] typename base::value_matrix eigenvalues() const&& { return eigenvalues(); }
  template <detail::matrix_output Out>
  void eigenvalues(Out&& out) const {
    detail::copy_result(this->model().values, this->backend(), out);
  }

  /// One matrix's V: n x n. Throws `invalid_input` if there is no such matrix.
  [[nodiscard]] typename base::matrix_map eigenvectors(index_t index) const& {
    return this->matrix_at(this->with_vectors().v, index);
  }
  [[nodiscard]] Eigen::MatrixX<T> eigenvectors(index_t index) const&& { return eigenvectors(index); }
  /// Every V, side by side: n x (n count).
  template <detail::matrix_output Out>
  void eigenvectors(Out&& out) const {
    detail::copy_result(this->with_vectors().v, this->backend(), out);
  }
};

}  // namespace paraxis

PARAXIS_END_HEADER
