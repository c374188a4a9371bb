#pragma once

#include <Eigen/Core>
#include <concepts>
#include <functional>
#include <string_view>
#include <type_traits>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/memory.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/data/view.hpp"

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

// After a failed assertion, these skip the code that would add errors of its own.

template <class T, class Backend, class Element, class Space>
auto checked_ref(const matrix_view<Element, Space>& view) {
  constexpr bool matches = std::same_as<std::remove_const_t<Element>, T>;
  static_assert(matches, "paraxis: this view's scalar type is not the one that the call works in");
  static_assert(std::same_as<Space, host_space> || kernels_of<Backend>::on_device,
                "paraxis: a CPU back end cannot reach device memory; use cuda_backend");
  if constexpr (matches) {
    return ref_of(view);
  } else {
    return matrix_ref<T>{};
  }
}

/// A user's matrix, in place. Only an expression that has no memory of its own is evaluated.
template <class T, class Backend>
class any_input {
 public:
  template <matrix_input X>
  explicit any_input(const X& x) {
    if constexpr (!eigen_dense<X>) {
      ref_ = checked_ref<T, Backend>(view_of(x));
    } else if constexpr (!std::same_as<typename X::Scalar, T>) {
      static_assert(std::same_as<typename X::Scalar, T>,
                    "paraxis: this matrix's scalar type is not the one that the call works in; "
                    "use .cast<T>(), or name its type, as in pca<float>");
    } else if constexpr (eigen_stored<X>) {
      ref_ = eigen_ref(x);
    } else {
      evaluated_ = host_buffer<T>(x.rows(), x.cols(), column_major);
      Eigen::Map<Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>>(evaluated_.data(),
                                                                                    x.rows(), x.cols()) = x;
      ref_ = evaluated_.cref();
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

template <class T, class Backend>
concept decomposable = portable_scalar<T> ||(std::same_as<T, long double> && !kernels_of<Backend>::on_device);

template <class X, class Backend>
struct decomposed_trait {
  using type = scalar_of<X>;
  static_assert(decomposable<type, Backend>,
                "paraxis: the scalar type must be float or double, real or complex, or on a CPU long double");
};

/// `scalar_of`, for the calls that take what the decompositions do.
template <class X, class Backend>
using decomposed_scalar = typename decomposed_trait<X, Backend>::type;

template <class T, class Backend, class Out>
matrix_ref<T> output(Out& out) {
  using element = std::remove_pointer_t<decltype(out.data())>;
  if constexpr (std::is_const_v<element>) {
    static_assert(!std::is_const_v<element>, "paraxis: an output cannot be const");
    return {};
  } else if constexpr (!std::same_as<element, T>) {
    static_assert(std::same_as<element, T>,
                  "paraxis: this output's scalar type is not the one that the call gives; labels are int");
    return {};
  } else if constexpr (eigen_dense<Out>) {
    return eigen_ref(out);
  } else {
    return checked_ref<T, Backend>(view_of(out));
  }
}

/// A vector's output may be a row or a column.
template <class T>
matrix_ref<T> as_column(const matrix_ref<T>& out, index_t size) {
  return out.rows == 1 && out.cols == size ? out.transposed() : out;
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
