#pragma once

#include <cstddef>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/core/widening_ref.hpp"

// Copies of a table's rows in the back end's memory. They keep the type that they are stored in.
namespace paraxis::detail {

template <class T, any_executor K>
void require_placed(const K& k, const widening_ref<T>& x) {
  x.visit([&](const auto& stored) { k.require_placed(stored); });
}

template <class T>
class table_buffer {
 public:
  table_buffer() = default;

  template <any_executor K>
  table_buffer(const K& k, index_t rows, index_t cols, index_t entry_bytes)
      : bytes_(k.template allocate<std::byte>(rows, cols * entry_bytes)) {}

  [[nodiscard]] index_t capacity() const { return bytes_.rows(); }

  /// Returns the copy, which is packed.
  template <any_executor K>
  [[nodiscard]] widening_ref<T> fill_from(const K& k, const widening_ref<T>& x, storage_order order) const {
    return x.visit([&]<class Stored>(const matrix_ref<const Stored>& from) -> widening_ref<T> {
      const auto to =
          packed_ref(reinterpret_cast<Stored*>(bytes_.data()), x.rows, x.cols, order, K::on_device);
      k.copy(from, to);
      return to;
    });
  }

 private:
  buffer<std::byte> bytes_;
};

/// The caller's own table where it already lies there, and otherwise a copy in this order.
template <class T>
class resident_table {
 public:
  resident_table() = default;

  template <any_executor K>
  resident_table(const K& k, const widening_ref<T>& x, storage_order order) : ref_(x) {
    require_placed(k, x);
    if (x.on_device == K::on_device) return;
    copy_ = {k, x.rows, x.cols, x.entry_bytes()};
    ref_ = copy_.fill_from(k, x, order);
  }

  [[nodiscard]] const widening_ref<T>& ref() const { return ref_; }

 private:
  table_buffer<T> copy_;
  widening_ref<T> ref_;
};

}  // namespace paraxis::detail
