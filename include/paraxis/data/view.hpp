#pragma once

#include <algorithm>
#include <concepts>
#include <memory>
#include <span>
#include <type_traits>

#include "paraxis/core/error.hpp"
#include "paraxis/core/index.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/optional_count.hpp"
#include "paraxis/core/storage_order.hpp"

namespace paraxis {

/// Marks a view of host memory.
struct host_space {};
/// Marks a view of GPU memory.
struct device_space {};

/// A matrix in someone else's memory. `T` is const for a view that only reads. A view that a table or a
/// `device_matrix` gave shares in that memory, so it cannot dangle.
template <class T, class Space>
class matrix_view {
 public:
  using element_type = T;
  using space = Space;

  /// `stride` counts the elements from one row's start to the next's (column's, if column-major). By default
  /// there are no gaps. Throws `invalid_input` for a negative size, a stride that is too short, or a null
  /// pointer to any entries.
  matrix_view(T* data, index_t rows, index_t cols, storage_order order, optional_count stride = {})
      : data_(data), rows_(rows), cols_(cols), order_(order), stride_(stride.value_or(line_length())) {
    if (rows < 0 || cols < 0) throw invalid_input(detail::concat("a view cannot be ", rows, " x ", cols));
    if (stride_ < line_length()) {
      throw invalid_input(detail::concat("a stride of ", stride_, " is shorter than the view's ",
                                         order == row_major ? "rows" : "columns", " of ", line_length()));
    }
    if (data == nullptr && rows > 0 && cols > 0) throw invalid_input("a view's data pointer is null");
  }

  /// A view that only reads, from one that can write.
  template <class Mutable>
  requires std::same_as<const Mutable, T> matrix_view(const matrix_view<Mutable, Space>& other)
      : matrix_view(other.data(), other.rows(), other.cols(), other.order(), other.stride()) {
    owner_ = other.owner();
  }

  /// The same view, which keeps `owner` alive.
  [[nodiscard]] matrix_view sharing(const std::shared_ptr<const void>& owner) const {
    matrix_view shared = *this;
    shared.owner_ = owner;
    return shared;
  }

  /// What keeps the memory alive. Null for a plain view.
  [[nodiscard]] std::shared_ptr<const void> owner() const noexcept { return owner_; }

  /// The first entry's address.
  [[nodiscard]] T* data() const noexcept { return data_; }
  /// The number of rows.
  [[nodiscard]] index_t rows() const noexcept { return rows_; }
  /// The number of columns.
  [[nodiscard]] index_t cols() const noexcept { return cols_; }
  /// Whether it is stored by rows or by columns.
  [[nodiscard]] storage_order order() const noexcept { return order_; }
  /// The elements from one row's start to the next's (column's, if column-major).
  [[nodiscard]] index_t stride() const noexcept { return stride_; }

  /// One entry of a host view, counting from 0. The indices are not checked.
  T& operator()(index_t row, index_t col) const requires std::same_as<Space, host_space> {
    return order_ == row_major ? data_[row * stride_ + col] : data_[col * stride_ + row];
  }

 private:
  [[nodiscard]] index_t line_length() const noexcept { return order_ == row_major ? cols_ : rows_; }

  T* data_;
  index_t rows_;
  index_t cols_;
  storage_order order_;
  index_t stride_;
  std::shared_ptr<const void> owner_;
};

/// A view of rows x cols entries in host memory, which it does not keep alive. The arguments, and what
/// throws, are those of `matrix_view`'s constructor.
template <class T>
matrix_view<T, host_space> host_view(T* data, index_t rows, index_t cols, storage_order order,
                                     optional_count stride = {}) {
  return {data, rows, cols, order, stride};
}

/// The same, with a check that the span holds the matrix. Throws `invalid_input` if it is too short, or if
/// there is no `stride` and its size is not rows x cols.
template <class T, std::size_t Extent>
matrix_view<T, host_space> host_view(std::span<T, Extent> values, index_t rows, index_t cols,
                                     storage_order order, optional_count stride = {}) {
  const auto lines = static_cast<double>(order == row_major ? rows : cols);
  const auto length = static_cast<double>(order == row_major ? cols : rows);
  const auto size = static_cast<double>(values.size());
  const bool fits = stride
                        ? lines * length == 0 || (lines - 1) * static_cast<double>(*stride) + length <= size
                        : lines * length == size;
  detail::require(fits || std::min(rows, cols) < 0, "a span of ", values.size(), " values is not a ", rows,
                  " x ", cols, " matrix", stride ? " with that stride" : "");
  return {values.data(), rows, cols, order, stride};
}

/// As `host_view`, for GPU memory. Passing the result to a CPU back end does not compile.
template <class T>
matrix_view<T, device_space> device_view(T* data, index_t rows, index_t cols, storage_order order,
                                         optional_count stride = {}) {
  return {data, rows, cols, order, stride};
}

namespace detail {

template <class T, class Space>
matrix_ref<T> ref_of(const matrix_view<T, Space>& view) {
  const bool by_rows = view.order() == row_major;
  return {.data = view.data(),
          .rows = view.rows(),
          .cols = view.cols(),
          .row_stride = by_rows ? view.stride() : 1,
          .col_stride = by_rows ? 1 : view.stride(),
          .on_device = std::same_as<Space, device_space>};
}

}  // namespace detail
}  // namespace paraxis
