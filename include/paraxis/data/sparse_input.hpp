#pragma once

#include <concepts>
#include <memory>
#include <type_traits>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/data/sparse_view.hpp"
#include "paraxis/data/table_ref.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
namespace Eigen {
template <class Derived>
class SparseMatrixBase;  // NOLINT(readability-identifier-naming)
}

// What may be passed as a sparse table. Only those who have one need to parse Eigen's sparse module.
namespace paraxis::detail {

template <class Derived>
void accepts_sparse(const Eigen::SparseMatrixBase<Derived>&);

template <class X>
concept eigen_sparse = requires(const X& x) {
  accepts_sparse(x);
};

template <class X>
concept sparse_input =
    eigen_sparse<X> || std::same_as<X, sparse_view<typename X::value_type, typename X::space>>;

template <eigen_sparse X>
struct scalar_trait<X> {
  using type = typename X::Scalar;
};

template <class T, class Space>
struct scalar_trait<sparse_view<T, Space>> {
  using type = T;
};

/// A user's sparse table, in place. Only an Eigen object that has no compressed arrays of its own is copied.
template <class T, class Backend>
class sparse_argument {
  static_assert(real_scalar<T>, "paraxis: a sparse table's scalar type must be float or double");

 public:
  // It may point into itself.
  sparse_argument(const sparse_argument&) = delete;
  sparse_argument& operator=(const sparse_argument&) = delete;

  template <class Stored, class Space>
  explicit sparse_argument(const sparse_view<Stored, Space>& x) {
    static_assert(std::same_as<Stored, T>,
                  "paraxis: this view's scalar type is not the one that the call works in");
    static_assert(std::same_as<Space, host_space> || executor_of<Backend>::on_device,
                  "paraxis: a CPU back end cannot reach device memory; use cuda_backend");
    if constexpr (std::same_as<Stored, T>) ref_ = ref_of(x);
  }

  template <eigen_sparse X>
  explicit sparse_argument(const X& x) {
    static_assert(std::same_as<typename X::Scalar, T>,
                  "paraxis: this matrix's scalar type is not the one that the call works in; "
                  "use .cast<T>(), or name its type, as in pca<float>");
    static_assert(sparse_index<typename X::StorageIndex>,
                  "paraxis: a sparse matrix's indices must have 32 or 64 bits");
    if constexpr (std::same_as<typename X::Scalar, T> && sparse_index<typename X::StorageIndex>) take(x);
  }

  [[nodiscard]] const sparse_ref<T>& ref() const { return ref_; }

  [[nodiscard]] table_ref table(const row_weights& weights = {}) const {
    if constexpr (real_scalar<T>) return {ref_, ref_of(weights)};
    return {};
  }

 private:
  template <class X>
  void take(const X& x) {
    if constexpr (requires { x.isCompressed(); }) {
      if (x.isCompressed() && x.outerIndexPtr() != nullptr) return point_to(x);
    }
    const auto copy = std::make_shared<typename X::PlainObject>(x);
    if constexpr (requires { copy->makeCompressed(); }) copy->makeCompressed();
    point_to(*copy);
    evaluated_ = copy;
  }

  template <class X>
  void point_to(const X& x) {
    const auto* offsets = x.outerIndexPtr();
    if constexpr (X::IsVectorAtCompileTime) {
      // A sparse vector is one line, and has no offsets.
      line_ends_[1] = x.nonZeros();
      if (offsets == nullptr) return point_to(x, line_ends_);
    }
    point_to(x, offsets);
  }

  template <class X>
  void point_to(const X& x, const auto* offsets) {
    ref_ = {x.valuePtr(),
            index_array(x.innerIndexPtr()),
            index_array(offsets),
            x.rows(),
            x.cols(),
            offsets[x.outerSize()],
            X::IsRowMajor ? row_major : column_major};
  }

  std::shared_ptr<const void> evaluated_;
  index_t line_ends_[2] = {};
  sparse_ref<T> ref_;
};

template <class T, class Backend, sparse_input X>
sparse_argument<T, Backend> table_input(const X& x) {
  return sparse_argument<T, Backend>(x);
}

}  // namespace paraxis::detail
