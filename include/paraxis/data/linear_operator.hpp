#pragma once

#include <Eigen/Core>
#include <concepts>
#include <functional>

#include "paraxis/core/operator_ref.hpp"
#include "paraxis/data/eigen.hpp"

namespace paraxis {

/// A matrix A that is known only by its products with blocks of vectors, one vector a column. Its functions
/// are called one at a time, on the calling thread, and what they throw ends the call.
template <class T = double>
struct linear_operator {
  using matrix = Eigen::MatrixX<T>;

  index_t rows = 0;                                        ///< Of A.
  index_t cols = 0;                                        ///< Of A.
  std::function<matrix(const matrix& x)> apply{};          ///< Returns A x.
  std::function<matrix(const matrix& y)> apply_adjoint{};  ///< Returns A' y. `eigh` needs none.
};

/// The same on a GPU. The blocks are packed and column-major, and `x` is ready at the call. Work must be
/// queued on the back end's stream, or be complete on return.
template <class T = double>
struct device_operator {
  using product = std::function<void(matrix_view<const T, device_space> x, matrix_view<T, device_space> out)>;

  index_t rows = 0;         ///< Of A.
  index_t cols = 0;         ///< Of A.
  product apply{};          ///< Sets out = A x.
  product apply_adjoint{};  ///< Sets out = A' x. `eigh` needs none.
};

namespace detail {

template <class X, class T>
concept operator_input = std::same_as<X, linear_operator<T>> || std::same_as<X, device_operator<T>>;

/// What Lanczos alone can read.
template <class X, class T>
concept implicit_input = real_scalar<T> &&(sparse_input<X> || operator_input<X, T>);

template <class X, class T>
concept any_table = matrix_input<X> || sparse_input<X> || operator_input<X, T>;

template <class T>
class operator_argument {
 public:
  explicit operator_argument(const linear_operator<T>& a)
      : ref_{a.rows, a.cols, false, adapt(a.apply), adapt(a.apply_adjoint)} {}
  explicit operator_argument(const device_operator<T>& a)
      : ref_{a.rows, a.cols, true, adapt(a.apply), adapt(a.apply_adjoint)} {}

  [[nodiscard]] table_ref table(const row_weights& weights = {}) const { return {&ref_, ref_of(weights)}; }

 private:
  using matrix = Eigen::MatrixX<T>;
  using product = typename operator_ref<T>::product;

  static product adapt(const std::function<matrix(const matrix&)>& given) {
    if (!given) return {};
    return [&given](const matrix_ref<const T>& x, const matrix_ref<T>& out) {
      const matrix image = given(eigen_copy<matrix>(x));
      require(image.rows() == out.rows && image.cols() == out.cols, "the operator was given a block of ",
              x.rows, " x ", x.cols, " and returned ", image.rows(), " x ", image.cols(), ", not ", out.rows,
              " x ", out.cols);
      Eigen::Map<matrix>(out.data, out.rows, out.cols) = image;
    };
  }

  static product adapt(const typename device_operator<T>::product& given) {
    if (!given) return {};
    return [&given](const matrix_ref<const T>& x, const matrix_ref<T>& out) {
      given(device_view(x.data, x.rows, x.cols, column_major),
            device_view(out.data, out.rows, out.cols, column_major));
    };
  }

  operator_ref<T> ref_;
};

template <class T, class Backend, operator_input<T> X>
operator_argument<T> table_input(const X& a) {
  static_assert(std::same_as<X, linear_operator<T>> || executor_of<Backend>::on_device,
                "paraxis: a CPU back end cannot reach device memory; use cuda_backend");
  return operator_argument<T>(a);
}

}  // namespace detail
}  // namespace paraxis
