#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/narrow_scalar.hpp"

namespace paraxis::detail {

/// What a `widening_ref` points to. `wide` is the type that it reads as.
enum class stored_type : std::uint8_t { wide, float16, bfloat16, int8, uint8 };

template <class S>
inline constexpr stored_type stored_type_of = std::same_as<S, float16>        ? stored_type::float16
                                              : std::same_as<S, bfloat16>     ? stored_type::bfloat16
                                              : std::same_as<S, std::int8_t>  ? stored_type::int8
                                              : std::same_as<S, std::uint8_t> ? stored_type::uint8
                                                                              : stored_type::wide;

/// A matrix that reads as `T`, and that may be stored in a `narrow_scalar` if `T` is float. The stored type
/// is a value, so that only inner loops are compiled once for each.
template <class T>
struct widening_ref {
  const void* data = nullptr;
  index_t rows = 0;
  index_t cols = 0;
  index_t row_stride = 0;  ///< In entries, like `col_stride`.
  index_t col_stride = 0;
  bool on_device = false;
  stored_type type = stored_type::wide;

  widening_ref() = default;

  template <class S>
  requires std::same_as<widened_type<std::remove_const_t<S>>, T>
  constexpr widening_ref(const matrix_ref<S>& stored)
      : data(stored.data),
        rows(stored.rows),
        cols(stored.cols),
        row_stride(stored.row_stride),
        col_stride(stored.col_stride),
        on_device(stored.on_device),
        type(stored_type_of<std::remove_const_t<S>>) {}

  [[nodiscard]] constexpr bool is_narrow() const {
    return std::same_as<T, float> && type != stored_type::wide;
  }

  /// For a matrix that is known not to be narrow.
  [[nodiscard]] constexpr matrix_ref<const T> wide() const { return as<T>(); }

  /// Returns `use(matrix_ref<const Stored>)`, on the host or on a GPU. A `Stored` converts to `T`.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Use>
  PARAXIS_HOST_DEVICE auto visit(const Use& use) const {
    if constexpr (std::same_as<T, float>) {
      if (is_narrow()) return visit_narrow(use);
    }
    return use(wide());
  }

  /// The same for a matrix that is known to be narrow.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Use>
  PARAXIS_HOST_DEVICE auto visit_narrow(const Use& use) const {
    if (type == stored_type::float16) return use(as<float16>());
    if (type == stored_type::bfloat16) return use(as<bfloat16>());
    if (type == stored_type::int8) return use(as<std::int8_t>());
    return use(as<std::uint8_t>());
  }

  /// This looks at the type each time. A long loop belongs inside a `visit`.
  PARAXIS_HOST_DEVICE T operator()(index_t row, index_t col) const {
    return visit([=](const auto& stored) { return static_cast<T>(stored(row, col)); });
  }

  [[nodiscard]] constexpr index_t entry_bytes() const {
    if (!is_narrow()) return sizeof(T);
    return type == stored_type::float16 || type == stored_type::bfloat16 ? 2 : 1;
  }

  [[nodiscard]] constexpr const void* address(index_t row, index_t col) const {
    return static_cast<const char*>(data) + (row * row_stride + col * col_stride) * entry_bytes();
  }

  [[nodiscard]] constexpr bool empty() const {
    return rows == 0 || cols == 0;
  }
  [[nodiscard]] constexpr bool is_row_major() const {
    return wide().is_row_major();
  }
  [[nodiscard]] constexpr storage_order order() const {
    return is_row_major() ? row_major : column_major;
  }

  [[nodiscard]] constexpr widening_ref transposed() const {
    return shaped_as(wide().transposed());
  }
  [[nodiscard]] constexpr widening_ref every_nth_row(index_t step) const {
    return shaped_as(wide().every_nth_row(step));
  }

  [[nodiscard]] constexpr widening_ref block(index_t row, index_t col, index_t height, index_t width) const {
    widening_ref part = *this;
    part.data = address(row, col);
    part.rows = height;
    part.cols = width;
    return part;
  }

  [[nodiscard]] constexpr widening_ref middle_rows(index_t first, index_t count) const {
    return block(first, 0, count, cols);
  }

  [[nodiscard]] constexpr widening_ref middle_cols(index_t first, index_t count) const {
    return block(0, first, rows, count);
  }

 private:
  [[nodiscard]] constexpr widening_ref shaped_as(widening_ref other) const {
    other.type = type;
    return other;
  }

  template <class Stored>
  [[nodiscard]] constexpr matrix_ref<const Stored> as() const {
    return {static_cast<const Stored*>(data), rows, cols, row_stride, col_stride, on_device};
  }
};

}  // namespace paraxis::detail
