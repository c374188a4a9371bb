#pragma once

#include <concepts>
#include <memory>

#include "paraxis/core/facade_access.hpp"
#include "paraxis/core/sparse_ref.hpp"
#include "paraxis/data/view.hpp"

namespace paraxis {

namespace detail {

template <class Index>
concept sparse_index = std::integral<Index> &&(sizeof(Index) == 4 || sizeof(Index) == 8);

}  // namespace detail

/// A sparse matrix of `T` in someone else's memory, in compressed rows (CSR, `row_major`) or columns (CSC).
/// The call that reads it checks its indices. They may be in any order, and repeated ones add up.
template <class T, class Space>
class sparse_view {
 public:
  using value_type = T;
  using space = Space;

  /// `values` and `indices` have `entries` elements. `offsets` has one more than there are rows (columns, for
  /// CSC), and says where each one's entries start. Throws `invalid_input` for a negative size or a null
  /// pointer to any elements.
  template <detail::sparse_index Index, detail::sparse_index Offset>
  sparse_view(const T* values, const Index* indices, const Offset* offsets, index_t rows, index_t cols,
              index_t entries, storage_order order)
      : ref_{values, detail::index_array(indices),     detail::index_array(offsets), rows, cols, entries,
             order,  std::same_as<Space, device_space>} {
    detail::require(rows >= 0 && cols >= 0 && entries >= 0, "a sparse view cannot be ", rows, " x ", cols,
                    " with ", entries, " entries");
    detail::require(offsets != nullptr && (entries == 0 || (values != nullptr && indices != nullptr)),
                    "one of a sparse view's pointers is null");
  }

  /// The same view, which keeps `owner` alive.
  [[nodiscard]] sparse_view sharing(const std::shared_ptr<const void>& owner) const {
    sparse_view shared = *this;
    shared.owner_ = owner;
    return shared;
  }

  /// The number of rows.
  [[nodiscard]] index_t rows() const noexcept { return ref_.rows; }
  /// The number of columns.
  [[nodiscard]] index_t cols() const noexcept { return ref_.cols; }
  /// The number of stored entries.
  [[nodiscard]] index_t entries() const noexcept { return ref_.entries; }
  /// `row_major` for CSR, and `column_major` for CSC.
  [[nodiscard]] storage_order order() const noexcept { return ref_.order; }

  /// The transpose, in the same memory.
  [[nodiscard]] sparse_view transpose() const {
    sparse_view turned = *this;
    turned.ref_ = ref_.transposed();
    return turned;
  }

 private:
  friend struct detail::facade_access;

  explicit sparse_view(const detail::sparse_ref<T>& ref) : ref_(ref) {}

  friend const detail::sparse_ref<T>& ref_of(const sparse_view& view) { return view.ref_; }

  detail::sparse_ref<T> ref_;
  std::shared_ptr<const void> owner_;
};

/// A view of compressed rows in host memory, which it does not keep alive. The arrays are SciPy's `data`,
/// `indices` and `indptr`. The arguments, and what throws, are those of `sparse_view`'s constructor.
template <class T, class Index, class Offset>
sparse_view<T, host_space> host_csr(const T* values, const Index* indices, const Offset* offsets,
                                    index_t rows, index_t cols, index_t entries) {
  return {values, indices, offsets, rows, cols, entries, row_major};
}

/// As `host_csr`, for compressed columns.
template <class T, class Index, class Offset>
sparse_view<T, host_space> host_csc(const T* values, const Index* indices, const Offset* offsets,
                                    index_t rows, index_t cols, index_t entries) {
  return {values, indices, offsets, rows, cols, entries, column_major};
}

/// As `host_csr`, for GPU memory. Passing the result to a CPU back end does not compile.
template <class T, class Index, class Offset>
sparse_view<T, device_space> device_csr(const T* values, const Index* indices, const Offset* offsets,
                                        index_t rows, index_t cols, index_t entries) {
  return {values, indices, offsets, rows, cols, entries, row_major};
}

/// As `device_csr`, for compressed columns.
template <class T, class Index, class Offset>
sparse_view<T, device_space> device_csc(const T* values, const Index* indices, const Offset* offsets,
                                        index_t rows, index_t cols, index_t entries) {
  return {values, indices, offsets, rows, cols, entries, column_major};
}

}  // namespace paraxis
