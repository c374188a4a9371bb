#pragma once

#include <Eigen/Core>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "paraxis/svd/distributed.hpp"
#include "paraxis/svd/truncated.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/data/eigen.hpp"
#include "paraxis/core/facade_access.hpp"

namespace paraxis {

/// The singular value decomposition A = U S V' of an m x n matrix, keeping k = min(m, n) values unless asked
/// for fewer. V' is the conjugate transpose.
///
/// A matrix is any dense Eigen expression, a view, or a `device_matrix`, and is never changed. A failed
/// `compute` leaves the earlier result as it was. The references that accessors return last until the next
/// one. Where a result has an overload with `out`, that fills a host or device view, or an Eigen matrix of
/// the right shape.
template <class T = double, class Backend = default_backend>
class svd {
  static_assert(detail::decomposable<T, Backend>,
                "paraxis: svd works in float or double, real or complex, and on a CPU in long double");
  static_assert(!detail::decomposable<T, Backend> ||
                    detail::decomposition_kernels<detail::kernels_of<Backend>, detail::working_of<T>>,
                "paraxis: svd needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = svd_options;
  using backend_type = Backend;
  using real = detail::real_of<T>;
  using matrix = Eigen::MatrixX<T>;
  using vector = Eigen::VectorX<real>;

  svd() = default;

  explicit svd(svd_options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    detail::validate<T>(options_);
  }

  template <detail::matrix_input X>
  svd& compute(const X& a) & {
    model_ = detail::on_every_rank(backend_, [&](const auto& where) {
      if constexpr (detail::spans_ranks<Backend>) {
        return std::make_shared<const model_type>(detail::make_svd_model(where, input(a).ref(), options_));
      } else {
        return std::make_shared<const model_type>(detail::make_svd_model(where.k, input(a).ref(), options_));
      }
    });
    return *this;
  }
  template <detail::matrix_input X>
  svd compute(const X& a) && {
    return std::move(compute(a));
  }

  /// In descending order.
  [[nodiscard]] const vector& singular_values() const& { return model().values; }

  /// m x k, or m x m if full.
  [[nodiscard]] const matrix& u() const& { return with_vectors().u.on_host(backend_); }
  template <detail::matrix_output Out>
  void u(Out&& out) const {
    with_vectors().u.copy_to(backend_, out);
  }

  /// n x k, or n x n if full. Each column's entry of largest magnitude is real and positive.
  [[nodiscard]] const matrix& v() const& { return with_vectors().v.on_host(backend_); }
  template <detail::matrix_output Out>
  void v(Out&& out) const {
    with_vectors().v.copy_to(backend_, out);
  }

  /// Of the whole matrix, however few values are kept.
  [[nodiscard]] index_t rank() const {
    detail::require(model().rank.has_value(),
                    "a randomized svd sees only the leading values, so it has no rank",
                    ", condition number or subspaces");
    return *model().rank;
  }

  /// The largest singular value over the smallest: infinite if that is 0, and 1 for an empty matrix.
  [[nodiscard]] real condition_number() const {
    static_cast<void>(rank());
    const auto& values = model().scaled_values;
    if (values.empty()) return 1;
    return values.back() > 0 ? static_cast<real>(values.front() / values.back())
                             : std::numeric_limits<real>::infinity();
  }

  /// The x of least norm among those that minimise |A x - b|, for each column of b.
  template <detail::matrix_input B>
  [[nodiscard]] matrix solve(const B& b) const {
    auto x = detail::result_matrix<matrix>(backend_, model().cols, b.cols());
    solve(b, x);
    return x;
  }

  template <detail::matrix_input B, detail::matrix_output Out>
  void solve(const B& b, Out&& out) const {
    detail::on_every_rank(backend_, [&](const auto& where) {
      detail::require_right_hand_side(b.rows(), b.cols(), model().rows);
      deliver(where.k, out, model().cols, b.cols(), [&](const auto& k) {
        const auto own = [&] { return detail::load_scaled(k, input(b).ref()); };
        return detail::sum_over_ranks(
            where, detail::inverse_part(k, with_vectors(), options_)
                       .times(k, detail::rank_rows(where.ranks, b.rows()).placing_faults(own)));
      });
    });
  }

  /// n x m.
  [[nodiscard]] matrix pseudo_inverse() const {
    auto inverse = detail::eigen_matrix<matrix>(model().cols, model().rows);
    pseudo_inverse(inverse);
    return inverse;
  }

  template <detail::matrix_output Out>
  void pseudo_inverse(Out&& out) const {
    deliver(kernels(), out, model().cols, model().rows,
            [&](const auto& k) { return detail::inverse_part(k, with_vectors(), options_).product(k); });
  }

  /// The m x n matrix nearest to A among those of at most this rank.
  [[nodiscard]] matrix approximation(index_t rank) const {
    auto nearest = detail::eigen_matrix<matrix>(model().rows, model().cols);
    approximation(rank, nearest);
    return nearest;
  }

  template <detail::matrix_output Out>
  void approximation(index_t rank, Out&& out) const {
    detail::require(rank >= 0 && rank <= singular_values().size(),
                    "an approximation's rank must be from 0 to ", singular_values().size(), ", not ", rank);
    deliver(kernels(), out, model().rows, model().cols,
            [&](const auto& k) { return detail::leading_part(k, with_vectors(), rank).product(k); });
  }

  /// Orthonormal bases, a vector a column: m x rank, n x rank, n x (n - rank) and m x (m - rank).
  [[nodiscard]] matrix column_space() const { return basis(with_vectors().u, false); }
  [[nodiscard]] matrix row_space() const { return basis(with_vectors().v, false); }
  [[nodiscard]] matrix null_space() const { return basis(with_vectors().v, true); }
  [[nodiscard]] matrix left_null_space() const {
    static_assert(!detail::spans_ranks<Backend>, "paraxis: a distributed svd has no left null space");
    return basis(with_vectors().u, true);
  }

  /// `automatic` stands for a route of its own, and can also choose `bidiagonal`.
  [[nodiscard]] svd_method method() const { return model().method; }
  /// For `jacobi` and `two_sided`, else 0. The last sweep is the one that found nothing to rotate.
  [[nodiscard]] int sweeps() const { return model().report.sweeps; }
  /// The share of the Frobenius norm that those sweeps left off the diagonal: of the matrix itself for
  /// `two_sided`, and of its columns' cosines for `jacobi`.
  [[nodiscard]] double off_norm() const { return model().report.off_norm; }
  [[nodiscard]] const std::vector<warning>& warnings() const& { return model().warnings; }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] vector singular_values() const&& { return singular_values(); }
  [[nodiscard]] matrix u() const&& { return u(); }
  [[nodiscard]] matrix v() const&& { return v(); }
  [[nodiscard]] std::vector<warning> warnings() const&& { return warnings(); }

  [[nodiscard]] bool is_computed() const noexcept { return model_ != nullptr; }
  [[nodiscard]] const svd_options& options() const& noexcept { return options_; }
  [[nodiscard]] const Backend& backend() const& noexcept { return backend_; }
  [[nodiscard]] svd_options options() const&& { return options(); }
  [[nodiscard]] Backend backend() const&& { return backend(); }

 private:
  friend struct detail::facade_access;

  using input = detail::any_input<T, Backend>;
  using model_type = detail::svd_model<T>;

  [[nodiscard]] auto kernels() const { return detail::local_kernels(backend_); }

  [[nodiscard]] const model_type& model() const {
    if (!is_computed()) throw not_fitted("this svd has no result yet: call compute first");
    return *model_;
  }

  [[nodiscard]] const model_type& with_vectors() const {
    detail::require(model().has_vectors, "this needs singular vectors, and the options asked for none");
    return model();
  }

  [[nodiscard]] matrix basis(const detail::stored_matrix<T>& vectors, bool is_complement) const {
    return detail::subspace_basis(kernels(), vectors.ref(), rank(), is_complement);
  }

  template <class K, class Out, class Work>
  static void deliver(const K& k, Out& out, index_t rows, index_t cols, Work work) {
    const detail::matrix_ref<T> to = detail::output<T, Backend>(out);
    detail::require_shape(to, rows, cols, "the output");
    const auto result = work(k);
    detail::store_unscaled(k, result.values.ref(), result.exponent, to);
  }

  svd_options options_;
  Backend backend_{};
  std::shared_ptr<const model_type> model_;
};

}  // namespace paraxis
