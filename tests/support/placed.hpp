#pragma once

#include <array>
#include <concepts>
#include <memory>
#include <ostream>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/data/view.hpp"
#include "support/matrices.hpp"

namespace paraxis::test {

enum class spacing {
  packed,
  padded,      ///< Every line starts on a multiple of 8 elements, so that wide loads are possible.
  misaligned,  ///< An odd start, and 3 elements between lines.
};

struct layout {
  storage_order order = row_major;
  spacing lines = spacing::packed;
};

std::ostream& operator<<(std::ostream& out, const layout& how);

inline constexpr std::array<layout, 6> every_layout{{{row_major, spacing::packed},
                                                     {column_major, spacing::packed},
                                                     {row_major, spacing::padded},
                                                     {column_major, spacing::padded},
                                                     {row_major, spacing::misaligned},
                                                     {column_major, spacing::misaligned}}};

/// A layout in each storage order. Any three turns in a row give every layout.
inline std::array<layout, 2> layouts_in_turn(index_t turn) {
  return {every_layout[2 * (turn % 3)], every_layout[2 * (turn % 3) + 1]};
}

/// A matrix of `T` in host or device memory, with NaN in whatever lies between its lines.
template <class T>
class placed {
 public:
  placed(const matrix& values, layout how, bool on_device);

  /// An output: NaN wherever nothing is written.
  placed(shape size, layout how, bool on_device) : placed(filled(size, not_a_number), how, on_device) {}

  [[nodiscard]] index_t rows() const { return ref_.rows; }
  [[nodiscard]] index_t cols() const { return ref_.cols; }
  [[nodiscard]] T* data() const { return ref_.data; }
  [[nodiscard]] detail::matrix_ref<T> ref() const { return ref_; }
  [[nodiscard]] detail::matrix_ref<const T> cref() const { return ref_; }

  /// What it holds now. Throws if anything was written between its lines.
  [[nodiscard]] matrix read() const;

 protected:
  template <class Space>
  [[nodiscard]] matrix_view<T, Space> view_in() const {
    return {data(), rows(), cols(), order_, order_ == row_major ? ref_.row_stride : ref_.col_stride};
  }

 private:
  struct storage;

  std::shared_ptr<storage> storage_;
  storage_order order_;
  detail::matrix_ref<T> ref_;
};

extern template class placed<float>;
extern template class placed<double>;

/// The same with its memory space in its type, which the public functions accept.
template <class T, class Space>
class placed_in : public placed<T> {
 public:
  template <class Contents>
  placed_in(const Contents& contents, layout how)
      : placed<T>(contents, how, std::same_as<Space, device_space>) {}

  [[nodiscard]] matrix_view<T, Space> view() const { return this->template view_in<Space>(); }
};

}  // namespace paraxis::test
