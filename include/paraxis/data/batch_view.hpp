#pragma once

#include <concepts>

#include "paraxis/core/batch_status.hpp"
#include "paraxis/core/matrix_stack.hpp"
#include "paraxis/data/matrix_input.hpp"
#include "paraxis/data/view.hpp"

namespace paraxis {

/// Matrices of one shape, evenly spaced in someone else's memory.
template <class T, class Space>
class batch_view {
 public:
  /// `spacing` counts the elements from one matrix's start to the next's. By default they follow each other.
  /// Throws `invalid_input` for a negative count or spacing.
  batch_view(const matrix_view<T, Space>& first, index_t count, optional_count spacing = {})
      : first_(first),
        count_(count),
        spacing_(
            spacing.value_or(first.stride() * (first.order() == row_major ? first.rows() : first.cols()))) {
    detail::require(count >= 0, "a batch cannot have ", count, " matrices");
    detail::require(spacing_ >= 0, "a batch cannot have a spacing of ", spacing_);
  }

  /// The number of matrices.
  [[nodiscard]] index_t count() const noexcept { return count_; }
  /// Each matrix's rows.
  [[nodiscard]] index_t rows() const noexcept { return first_.rows(); }
  /// Each matrix's columns.
  [[nodiscard]] index_t cols() const noexcept { return first_.cols(); }
  /// The elements from one matrix's start to the next's.
  [[nodiscard]] index_t spacing() const noexcept { return spacing_; }

  /// One matrix, counting from 0. The index is not checked.
  matrix_view<T, Space> operator[](index_t index) const {
    return matrix_view<T, Space>(first_.data() + index * spacing_, rows(), cols(), first_.order(),
                                 first_.stride())
        .sharing(first_.owner());
  }

 private:
  matrix_view<T, Space> first_;
  index_t count_;
  index_t spacing_;
};

/// `count` packed matrices of rows x cols, one after the other in host memory. Throws `invalid_input` for a
/// negative size, or a null pointer to any entries.
template <class T>
batch_view<T, host_space> host_batch(T* data, index_t count, index_t rows, index_t cols,
                                     storage_order order) {
  return {host_view(data, count == 0 && data == nullptr ? 0 : rows, cols, order), count};
}

/// As `host_batch`, for GPU memory.
template <class T>
batch_view<T, device_space> device_batch(T* data, index_t count, index_t rows, index_t cols,
                                         storage_order order) {
  return {device_view(data, count == 0 && data == nullptr ? 0 : rows, cols, order), count};
}

/// The columns of a table as `count` blocks of equal width, in place. `x` is a view, or an Eigen object that
/// has memory of its own, which must outlast the result. Throws `invalid_input` unless `count` divides the
/// number of columns.
template <detail::matrix_input X>
auto column_blocks(const X& x, index_t count) {
  if constexpr (detail::eigen_dense<X>) {
    static_assert(
        requires { x.data(); }, "paraxis: column_blocks cannot view an expression; store it in a matrix");
    detail::require(x.innerStride() == 1, "column_blocks needs a table whose rows or columns are contiguous");
    const storage_order order = X::IsRowMajor ? row_major : column_major;
    return column_blocks(host_view(x.data(), x.rows(), x.cols(), order, x.outerStride()), count);
  } else {
    const auto table = detail::view_of(x);
    detail::require(count >= 1 && table.cols() % count == 0, table.cols(), " columns cannot be cut into ",
                    count, " blocks of equal width");
    const index_t width = table.cols() / count;
    const decltype(table) first(table.data(), table.rows(), width, table.order(), table.stride());
    return batch_view(first.sharing(table.owner()), count,
                      table.order() == row_major ? width : width * table.stride());
  }
}

namespace detail {

inline void require_in_batch(index_t index, index_t count) {
  require(index >= 0 && index < count, "there is no matrix ", index, " in a batch of ", count);
}

}  // namespace detail
}  // namespace paraxis
