#pragma once

#include <concepts>
#include <memory>

#include "paraxis/core/widening_ref.hpp"
#include "paraxis/data/stored_scalar.hpp"
#include "paraxis/data/view.hpp"

namespace paraxis {

class widening_view;

namespace detail {
inline const widening_ref<float>& ref_of(const widening_view& view);
}

/// A table in host memory that reads as floats, and whose stored type is known only at run time, as a file's
/// is. It serves wherever a table of 16-bit or 8-bit numbers does.
class widening_view {
 public:
  /// From a view of floats or of a narrow type. It keeps alive whatever that view does.
  template <class Stored>
  requires std::same_as < detail::widened_type<detail::stored_scalar<std::remove_const_t<Stored>>>,
  float > explicit widening_view(const matrix_view<Stored, host_space>& stored)
      : ref_(detail::as_stored(detail::ref_of(stored))),
  owner_(stored.owner()) {}

  /// The number of rows.
  [[nodiscard]] index_t rows() const noexcept { return ref_.rows; }
  /// The number of columns.
  [[nodiscard]] index_t cols() const noexcept { return ref_.cols; }
  /// The size of a stored entry: 1, 2 or 4.
  [[nodiscard]] index_t entry_bytes() const noexcept { return ref_.entry_bytes(); }

  /// One entry, counting from 0. The indices are not checked.
  float operator()(index_t row, index_t col) const { return ref_(row, col); }

 private:
  friend const detail::widening_ref<float>& detail::ref_of(const widening_view& view);

  detail::widening_ref<float> ref_;
  std::shared_ptr<const void> owner_;
};

inline const detail::widening_ref<float>& detail::ref_of(const widening_view& view) {
  return view.ref_;
}

}  // namespace paraxis
