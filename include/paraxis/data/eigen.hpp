#pragma once

#include <Eigen/Core>
#include <concepts>
#include <functional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/backend/common/executor.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/memory.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/data/matrix_input.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/data/shape_checks.hpp"
#include "paraxis/data/sparse_input.hpp"
#include "paraxis/data/stored_scalar.hpp"
#include "paraxis/data/table_ref.hpp"
#include "paraxis/data/view.hpp"

// The boundary between what users pass (Eigen expressions and views) and what kernels see.
namespace paraxis::detail {

/// Eigen 3.4 sets this flag on some slices that cannot say where their memory is.
template <class X>
concept eigen_stored = eigen_dense<X> &&(X::Flags& Eigen::DirectAccessBit) != 0 && requires(X& x) {
  x.data();
};

template <class X>
concept dense_or_sparse = matrix_input<X> || sparse_input<X>;

template <class X>
concept matrix_output = any_view<std::remove_cvref_t<X>> || view_owner<std::remove_cvref_t<X>> ||
    eigen_stored<std::remove_cvref_t<X>>;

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

/// A copy of a matrix on the host.
template <class Matrix, class T>
Matrix eigen_copy(const matrix_ref<T>& from) {
  auto copy = eigen_matrix<Matrix>(from.rows, from.cols);
  for_each_stored(from, [&](index_t row, index_t col) {
    copy(row, col) = static_cast<typename Matrix::Scalar>(from(row, col));
  });
  return copy;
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
  static_assert(std::same_as<Space, host_space> || executor_of<Backend>::on_device,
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
    if constexpr (std::same_as<X, widening_view>) {
      static_assert(!std::same_as<X, widening_view>,
                    "paraxis: this call does not read a widening_view; ask the table for its numbers<T>()");
    } else if constexpr (!eigen_dense<X>) {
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

  /// Empty for a type that no table has, which its own assertion has refused.
  [[nodiscard]] table_ref table(const row_weights& weights = {}) const {
    if constexpr (std::constructible_from<table_storage, matrix_ref<const stored_scalar<T>>>)
      return {as_stored(ref_), ref_of(weights)};
    return {};
  }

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

template <class X>
concept narrow_input = narrow_scalar<stored_scalar<scalar_of<X>>> || std::same_as<X, widening_view>;

/// The type that a table is computed in.
template <class X>
using widened_scalar = std::conditional_t<narrow_input<X>, float, scalar_of<X>>;

/// `any_input` for a `widening_view`.
class widening_input {
 public:
  explicit widening_input(const widening_view& x) : ref_(ref_of(x)) {}

  [[nodiscard]] table_ref table(const row_weights& weights = {}) const {
    return stored_table(ref_, ref_of(weights));
  }

 private:
  widening_ref<float> ref_;
};

/// A table for a call that works in `T`, and that also reads a narrow one in place if that is float.
template <class T, class Backend, matrix_input X>
auto table_input(const X& x) {
  if constexpr (narrow_input<X>) {
    static_assert(
        std::same_as<T, float> || !real_scalar<T>,
        "paraxis: a table of 8-bit or 16-bit numbers is read as floats; name that type, as in kmeans<float>");
    return std::conditional_t<std::same_as<X, widening_view>, widening_input,
                              any_input<scalar_of<X>, Backend>>(x);
  } else {
    return input<T, Backend>(x);
  }
}

template <class T, class Backend>
concept decomposable = portable_scalar<T> ||
    (std::same_as<T, long double> && !executor_of<Backend>::on_device);

template <class X, class Backend>
struct decomposed_trait {
  using type = scalar_of<X>;
  static_assert(decomposable<type, Backend>,
                "paraxis: the scalar type must be float or double, real or complex, or on a CPU long double");
};

/// `scalar_of`, checked to be a type that the decompositions take.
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

template <class Out>
concept label_output = matrix_output<Out> || std::same_as < Out,
        std::vector<int>
& > || std::convertible_to<Out, std::span<int>>;

/// The output column for `rows` labels. A `std::vector` is resized to fit.
template <class Backend, class Out>
matrix_ref<int> labels_in(Out& out, index_t rows) {
  if constexpr (matrix_output<Out>) {
    return as_column(output<int, Backend>(out), rows);
  } else {
    if constexpr (std::same_as<Out, std::vector<int>>) out.resize(static_cast<std::size_t>(rows));
    return packed_ref(std::data(out), std::ssize(out), 1);
  }
}

/// Collective: allocates a call's result. If one rank runs out of memory, all throw.
template <class Matrix, class Backend>
Matrix result_matrix(const Backend& backend, index_t rows, index_t cols) {
  return together(backend, [&] { return eigen_matrix<Matrix>(rows, cols); });
}

}  // namespace paraxis::detail
