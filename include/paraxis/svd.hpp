#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <Eigen/Core>
#include <algorithm>
#include <limits>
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
#include "paraxis/primitives/sparse/entry_points.hpp"
#include "paraxis/svd/entry_points.hpp"
#include "paraxis/svd/rank.hpp"

namespace paraxis {

/// The singular value decomposition A = U S V' of an m x n matrix, keeping k = min(m, n) values unless asked
/// for fewer. V' is the conjugate transpose. `T` is `float` or `double`, real or complex, or on a CPU `long
/// double`.
///
/// A failed `compute` leaves the earlier result as it was. The references that accessors return last until
/// the next one. Asking for a result before the first throws `not_fitted`, and asking for one that needs
/// vectors which the options left out throws `invalid_input`.
template <class T = double, class Backend = default_backend>
class svd {
  static_assert(detail::decomposable<T, Backend>,
                "paraxis: svd works in float or double, real or complex, and on a CPU in long double");
  static_assert(detail::any_backend<Backend>,
                "paraxis: svd needs a back end, such as openmp_backend, as its second template argument");

 public:
  using options_type = svd_options;
  using backend_type = Backend;
  using real = detail::real_of<T>;
  using matrix = Eigen::MatrixX<T>;
  using vector = Eigen::VectorX<real>;

  svd() = default;

  /// Throws `invalid_input` for options that no data could make valid.
  explicit svd(svd_options options, Backend backend = {})
      : options_(std::move(options)), backend_(std::move(backend)) {
    detail::validate<T>(options_);
  }

  /// Decomposes `a`, m x n. Throws `invalid_input` for more `components` than min(m, n), and `not_converged`
  /// if an iteration reaches its cap.
  template <detail::matrix_input X>
  svd& compute(const X& a) & {
    model_ = detail::on_every_rank(backend_, [&](const auto& where) {
      detail::require(!detail::spans_ranks<Backend> || options_.vectors != svd_vectors::full,
                      "a distributed svd has no full U; ask for thin vectors");
      return std::make_shared<const model_type>(
          detail::make_svd_model<T>(where, input(a).ref(), options_, detail::eigen_allocator{}));
    });
    return *this;
  }

  /// The same for a sparse matrix or an operator, by `lanczos`. If min(m, n) exceeds 4096, it needs
  /// `components`.
  template <detail::implicit_input<T> X>
  svd& compute(const X& a) & {
    model_ = detail::on_every_rank(backend_, [&](const auto& where) {
      return std::make_shared<const model_type>(detail::make_implicit_svd_model<T>(
          where, detail::table_input<T, Backend>(a).table(), options_, detail::eigen_allocator{}));
    });
    return *this;
  }

  template <detail::any_table<T> X>
  svd compute(const X& a) && {
    return std::move(compute(a));
  }

  /// The k values, in descending order.
  [[nodiscard]] const vector& singular_values() const& { return detail::as_eigen(model().values); }

  /// The left singular vectors: m x k, or m x m if full.
  [[nodiscard]] const matrix& u() const& { return detail::as_eigen(with_vectors().u, backend_); }
  template <detail::matrix_output Out>
  void u(Out&& out) const {
    detail::copy_result(with_vectors().u, backend_, out);
  }

  /// The right singular vectors: n x k, or n x n if full. Each column's entry of largest magnitude is real
  /// and positive.
  [[nodiscard]] const matrix& v() const& { return detail::as_eigen(with_vectors().v, backend_); }
  template <detail::matrix_output Out>
  void v(Out&& out) const {
    detail::copy_result(with_vectors().v, backend_, out);
  }

  /// Whether the rank is known. It may not be if only the leading values were found: see `find_rank`.
  [[nodiscard]] bool has_rank() const { return model().rank.has_value(); }

  /// The rank of the whole matrix, however few values are kept. Unless `has_rank()` it throws
  /// `invalid_input`, as the four bases do.
  [[nodiscard]] index_t rank() const {
    if (!has_rank()) refuse_without_all_values("rank or subspaces");
    return *model().rank;
  }

  /// The largest singular value over the smallest: infinite if that is 0, and 1 for an empty matrix. Throws
  /// `invalid_input` if only the leading values were found.
  [[nodiscard]] real condition_number() const {
    const auto& values = model().scaled_values;
    if (!has_rank() || std::ssize(values) < std::min(model().rows + model().rows_elsewhere, model().cols))
      refuse_without_all_values("condition number");
    if (values.empty()) return 1;
    return values.back() > 0 ? static_cast<real>(values.front() / values.back())
                             : std::numeric_limits<real>::infinity();
  }

  /// The x of least norm among those that minimise |A x - b|, for each column of b. With b of m x r, x is n x
  /// r. Throws `invalid_input` if it overflows.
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
      const auto to = output_of_shape(out, model().cols, b.cols());
      detail::solve_by_svd(where, with_vectors(), options_, input(b).ref(), to);
    });
  }

  /// x V: the coordinates of each row of `x` along the right singular vectors. `x` has n columns, and the
  /// result has V's. Throws `non_finite_value` for a NaN or an infinity, and `invalid_input` if a result
  /// overflows.
  template <detail::dense_or_sparse X>
  [[nodiscard]] matrix transform(const X& x) const {
    auto coordinates = detail::eigen_matrix<matrix>(x.rows(), with_vectors().v.cols());
    transform(x, coordinates);
    return coordinates;
  }

  template <detail::matrix_input X, detail::matrix_output Out>
  void transform(const X& x, Out&& out) const {
    detail::project_rows(detail::local_executor(backend_), detail::any_input<T, Backend>(x).ref(),
                         with_vectors().v.cref(), detail::output<T, Backend>(out));
  }

  template <detail::sparse_input X, detail::matrix_output Out>
  void transform(const X& x, Out&& out) const {
    const detail::context<detail::executor_of<Backend>> alone{
        detail::local_executor(backend_), {}, detail::budget_of(backend_)};
    detail::project_sparse_rows<T>(alone, detail::table_input<T, Backend>(x).table(), with_vectors().v.cref(),
                                   detail::output<T, Backend>(out));
  }

  /// n x m. Like `solve`, it inverts the kept values that count towards the rank.
  [[nodiscard]] matrix pseudo_inverse() const {
    auto inverse = detail::eigen_matrix<matrix>(model().cols, model().rows);
    pseudo_inverse(inverse);
    return inverse;
  }

  template <detail::matrix_output Out>
  void pseudo_inverse(Out&& out) const {
    const auto to = output_of_shape(out, model().cols, model().rows);
    detail::write_pseudo_inverse(executor(), with_vectors(), options_, to);
  }

  /// The m x n matrix nearest to A among those of at most this rank. Throws `invalid_input` unless that is
  /// from 0 to k.
  [[nodiscard]] matrix approximation(index_t rank) const {
    auto nearest = detail::eigen_matrix<matrix>(model().rows, model().cols);
    approximation(rank, nearest);
    return nearest;
  }

  template <detail::matrix_output Out>
  void approximation(index_t rank, Out&& out) const {
    detail::require(rank >= 0 && rank <= singular_values().size(),
                    "an approximation's rank must be from 0 to ", singular_values().size(), ", not ", rank);
    const auto to = output_of_shape(out, model().rows, model().cols);
    detail::write_approximation(executor(), with_vectors(), rank, to);
  }

  /// An orthonormal basis, a vector a column: m x rank. Like the next three, it throws `invalid_input` if
  /// fewer components than the rank were kept.
  [[nodiscard]] matrix column_space() const { return basis(with_vectors().u, false); }
  /// An orthonormal basis: n x rank.
  [[nodiscard]] matrix row_space() const { return basis(with_vectors().v, false); }
  /// An orthonormal basis: n x (n - rank).
  [[nodiscard]] matrix null_space() const { return basis(with_vectors().v, true); }
  /// An orthonormal basis: m x (m - rank). A distributed back end has none.
  [[nodiscard]] matrix left_null_space() const {
    static_assert(!detail::spans_ranks<Backend>, "paraxis: a distributed svd has no left null space");
    return basis(with_vectors().u, true);
  }

  /// The method that ran. `automatic` stands for a route of its own, and can also choose another.
  [[nodiscard]] svd_method method() const { return model().method; }
  /// How many sweeps `jacobi` or `two_sided` took, else 0. The last is the one that found nothing to rotate.
  [[nodiscard]] int sweeps() const { return model().report.sweeps; }
  /// The share of the Frobenius norm that those sweeps left off the diagonal: of the matrix itself for
  /// `two_sided`, and of its columns' cosines for `jacobi`.
  [[nodiscard]] double off_norm() const { return model().report.off_norm; }
  /// After `lanczos` or `randomized`, |A'A v - s^2 v| / s^2 for each of the k values. Otherwise empty.
  [[nodiscard]] const vector& residuals() const& { return detail::as_eigen(model().residuals); }
  /// What to know about the result. Usually empty.
  [[nodiscard]] const std::vector<warning>& warnings() const& { return model().warnings; }

  // A temporary gives copies, which outlive it.
  [[nodiscard]] vector singular_values() const&& { return singular_values(); }
  [[nodiscard]] matrix u() const&& { return u(); }
  [[nodiscard]] matrix v() const&& { return v(); }
  [[nodiscard]] vector residuals() const&& { return residuals(); }
  [[nodiscard]] std::vector<warning> warnings() const&& { return warnings(); }

  /// Whether there is a result.
  [[nodiscard]] bool is_computed() const noexcept { return model_ != nullptr; }
  /// The options that it was built with.
  [[nodiscard]] const svd_options& options() const& noexcept { return options_; }
  /// The back end that it was built with.
  [[nodiscard]] const Backend& backend() const& noexcept { return backend_; }
  [[nodiscard]] svd_options options() const&& { return options(); }
  [[nodiscard]] Backend backend() const&& { return backend(); }

 private:
  friend struct detail::facade_access;

  using input = detail::any_input<T, Backend>;
  using model_type = detail::svd_model<T>;

  [[nodiscard]] auto executor() const { return detail::local_executor(backend_); }

  [[nodiscard]] const model_type& model() const {
    if (!is_computed()) throw not_fitted("this svd has no result yet: call compute first");
    return *model_;
  }

  [[noreturn]] void refuse_without_all_values(const char* what) const {
    throw invalid_input(detail::concat("a ", name_of(method()),
                                       " svd sees only the leading values, so it has no ", what,
                                       "; set find_rank, with the automatic method"));
  }

  [[nodiscard]] const model_type& with_vectors() const {
    detail::require(model().has_vectors, "this needs singular vectors, and the options asked for none");
    return model();
  }

  [[nodiscard]] matrix basis(const detail::stored_matrix<T>& vectors, bool is_complement) const {
    detail::require(vectors.cols() >= rank(), "a basis needs all ", rank(),
                    " singular vectors of the rank, and only ", vectors.cols(), " components were kept");
    auto result =
        detail::eigen_matrix<matrix>(vectors.rows(), is_complement ? vectors.rows() - rank() : rank());
    detail::write_basis(executor(), vectors.ref(), is_complement ? rank() : 0, detail::eigen_ref(result));
    return result;
  }

  template <class Out>
  static detail::matrix_ref<T> output_of_shape(Out& out, index_t rows, index_t cols) {
    const detail::matrix_ref<T> to = detail::output<T, Backend>(out);
    detail::require_shape(to, rows, cols, "the output");
    return to;
  }

  svd_options options_;
  Backend backend_{};
  std::shared_ptr<const model_type> model_;
};

}  // namespace paraxis

PARAXIS_END_HEADER
