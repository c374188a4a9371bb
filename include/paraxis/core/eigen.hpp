#pragma once

#include <Eigen/Core>
#include <concepts>
#include <functional>
#include <string_view>
#include <type_traits>

#include "paraxis/core/kernels.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/memory.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/core/view.hpp"

// The boundary between what users pass (Eigen expressions and views) and what kernels see.
namespace paraxis::detail {

template <class Derived>
void accepts_dense(const Eigen::DenseBase<Derived>&);

template <class X>
concept eigen_dense = requires(const X& x) {
  accepts_dense(x);
};

/// Eigen 3.4 sets this flag on some slices that cannot say where their memory is.
template <class X>
concept eigen_stored = eigen_dense<X> &&(X::Flags& Eigen::DirectAccessBit) != 0 && requires(X& x) {
  x.data();
};

template <class X>
concept any_view = std::same_as<X, matrix_view<typename X::element_type, typename X::space>>;

template <class X>
concept view_owner = any_view<decltype(std::declval<X&>().view())>;

template <class X>
concept matrix_input = eigen_dense<X> || any_view<X> || view_owner<X>;

template <class X>
concept matrix_output = any_view<std::remove_cvref_t<X>> || view_owner<std::remove_cvref_t<X>> ||
    eigen_stored<std::remove_cvref_t<X>>;

template <class X>
auto view_of(X& x) {
  if constexpr (any_view<std::remove_const_t<X>>) {
    return x;
  } else {
    return x.view();
  }
}

/// Empty for what is no matrix, since Clang works out a return type before it checks a constraint.
template <class X>
struct scalar_trait {};

template <class X>
requires(!eigen_dense<X> && matrix_input<std::remove_const_t<X>>) struct scalar_trait<X> {
  using type = std::remove_const_t<typename decltype(view_of(std::declval<X&>()))::element_type>;
};

template <eigen_dense X>
struct scalar_trait<X> {
  using type = typename X::Scalar;
};

template <class X>
using scalar_of = typename scalar_trait<X>::type;

template <class Matrix>
Matrix eigen_matrix(index_t rows, index_t cols) {
  const double bytes = bytes_of<typename Matrix::Scalar>(rows, cols);
  Matrix matrix;
  with_host_memory(bytes, [&] { matrix.resize(rows, cols); });
  prefer_huge_pages(matrix.data(), bytes);
  return matrix;
}

/// The vector whose entry i is `entry(items[i])`.
template <class T, class Items, class Entry = std::identity>
Eigen::VectorX<T> eigen_vector(const Items& items, Entry entry = {}) {
  Eigen::VectorX<T> vector(std::ssize(items));
  for (index_t i = 0; i < vector.size(); ++i) vector[i] = static_cast<T>(std::invoke(entry, items[i]));
  return vector;
}

template <class X>
auto eigen_ref(X& x) {
  using element = std::remove_pointer_t<decltype(x.data())>;
  return matrix_ref<element>{x.data(), x.rows(), x.cols(), x.rowStride(), x.colStride()};
}

template <class T, class Backend, class View>
auto checked_ref(const View& view) {
  static_assert(std::same_as<std::remove_const_t<typename View::element_type>, T>,
                "paraxis: this view's scalar type is not the one that the call works in");
  static_assert(std::same_as<typename View::space, host_space> || kernels_of<Backend>::on_device,
                "paraxis: a CPU back end cannot reach device memory; use cuda_backend");
  return ref_of(view);
}

/// A user's matrix, in place. Only an expression that has no memory of its own is evaluated.
template <class T, class Backend>
class any_input {
 public:
  template <matrix_input X>
  explicit any_input(const X& x) {
    if constexpr (eigen_dense<X>) {
      static_assert(std::same_as<typename X::Scalar, T>,
                    "paraxis: this matrix's scalar type is not the one that the call works in; "
                    "use .cast<T>(), or name its type, as in pca<float>");
      if constexpr (eigen_stored<X>) {
        ref_ = eigen_ref(x);
      } else {
        evaluated_ = host_buffer<T>(x.rows(), x.cols(), column_major);
        Eigen::Map<Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>>(evaluated_.data(),
                                                                                      x.rows(), x.cols()) = x;
        ref_ = evaluated_.cref();
      }
    } else {
      ref_ = checked_ref<T, Backend>(view_of(x));
    }
  }

  [[nodiscard]] matrix_ref<const T> ref() const { return ref_; }

 private:
  buffer<T> evaluated_;
  matrix_ref<const T> ref_;
};

template <class T, class Backend>
class input : public any_input<T, Backend> {
  static_assert(real_scalar<T>, "paraxis: the scalar type must be float or double; use .cast<double>()");

 public:
  using any_input<T, Backend>::any_input;
};

template <class T, class Backend, class Out>
matrix_ref<T> output(Out& out) {
  using element = std::remove_pointer_t<decltype(out.data())>;
  static_assert(!std::is_const_v<element>, "paraxis: an output cannot be const");
  if constexpr (eigen_dense<Out>) {
    static_assert(std::same_as<std::remove_const_t<element>, T>,
                  "paraxis: this output's scalar type is not the one that the call works in");
    return eigen_ref(out);
  } else {
    return checked_ref<T, Backend>(view_of(out));
  }
}

template <class T>
void require_shape(const matrix_ref<T>& matrix, index_t rows, index_t cols, std::string_view name) {
  if (matrix.rows == rows && matrix.cols == cols) return;
  throw invalid_input(
      concat(name, " must be ", rows, " x ", cols, ", not ", matrix.rows, " x ", matrix.cols));
}

template <class T>
void require_apart(const matrix_ref<const T>& in, const matrix_ref<T>& out) {
  if (may_overlap(in, out.read_only())) throw invalid_input("the output overlaps the input");
}

}  // namespace paraxis::detail
