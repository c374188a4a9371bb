#pragma once

#include <cstdint>
#include <cstring>
#include <limits>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/core/sparse_ref.hpp"

// Sparse matrices that the library owns, and copies of their arrays.
namespace paraxis::detail {

/// An `index_array` that can be written.
struct index_output {
  void* data = nullptr;
  bool is_wide = false;

  PARAXIS_HOST_DEVICE void set(index_t i, index_t value) const {
    if (is_wide) {
      static_cast<std::int64_t*>(data)[i] = value;
    } else {
      static_cast<std::int32_t*>(data)[i] = static_cast<std::int32_t>(value);
    }
  }

  [[nodiscard]] index_array read_only() const {
    return is_wide ? index_array(static_cast<const std::int64_t*>(data))
                   : index_array(static_cast<const std::int32_t*>(data));
  }
};

template <class T>
struct sparse_output {
  T* values = nullptr;
  index_output indices;
  index_output offsets;
};

/// Indices travel as ints, which every executor can copy.
inline matrix_ref<const int> as_words(const index_array& indices, index_t count, bool on_device) {
  return packed_ref(static_cast<const int*>(indices.data), indices.is_wide ? 2 * count : count, 1, row_major,
                    on_device);
}

/// One element of an array in any memory.
template <any_executor K>
index_t read_index(const K& k, const index_array& indices, index_t i, bool on_device) {
  if (!on_device) return indices[i];
  int words[2] = {};
  const matrix_ref<const int> from = as_words(indices.from(i), 1, true);
  k.copy(from, packed_ref(words, from.rows, 1));
  index_t wide = 0;
  std::memcpy(&wide, words, sizeof(wide));
  return indices.is_wide ? wide : words[0];
}

/// Some lines of a checked matrix, in place.
template <class T, any_executor K>
sparse_ref<T> middle_lines(const K& k, sparse_ref<T> x, index_t first, index_t count) {
  if (count == x.lines()) return x;
  (x.order == row_major ? x.rows : x.cols) = count;
  x.offsets = x.offsets.from(first);
  x.skipped = read_index(k, x.offsets, 0, x.on_device);
  x.entries = read_index(k, x.offsets, count, x.on_device);
  return x;
}

template <class T, any_executor K>
void require_placed(const K& k, const sparse_ref<T>& x) {
  k.require_placed(as_words(x.offsets, x.lines() + 1, x.on_device));
  k.require_placed(as_words(x.indices, x.entries, x.on_device));
  k.require_placed(packed_ref(x.values, x.entries, 1, row_major, x.on_device));
}

/// The three arrays of a sparse matrix, in an executor's memory.
template <class T>
class sparse_buffer {
 public:
  sparse_buffer() = default;

  /// Uninitialised, with indices as narrow as they can be.
  template <any_executor K>
  sparse_buffer(const K& k, index_t rows, index_t cols, index_t entries, storage_order order)
      : ref_{nullptr, {}, {}, rows, cols, entries, order, K::on_device} {
    ref_.indices.is_wide = ref_.line_length() > std::numeric_limits<std::int32_t>::max();
    ref_.offsets.is_wide = true;
    allocate([&]<class V>(V /*type*/, index_t count) { return k.template allocate<V>(count, 1); });
  }

  /// A copy of x without its skipped entries, which its offsets still count. If it `lasts`, it may outlive
  /// the call that made it.
  template <any_executor K>
  sparse_buffer(const K& k, const sparse_ref<T>& x, bool lasts = false) : ref_(x) {
    ref_.entries = x.stored();
    ref_.skipped = 0;
    ref_.on_device = K::on_device;
    allocate([&]<class V>(V /*type*/, index_t count) {
      return lasts ? lasting_buffer<V>(k, count, 1) : k.template allocate<V>(count, 1);
    });
    k.copy(packed_ref(x.values + x.skipped, x.stored(), 1, row_major, x.on_device), values_.ref());
    k.copy(as_words(x.indices.from(x.skipped), x.stored(), x.on_device), indices_.ref());
    k.copy(as_words(x.offsets, x.lines() + 1, x.on_device), offsets_.ref());
  }

  [[nodiscard]] const sparse_ref<T>& ref() const { return ref_; }

  [[nodiscard]] sparse_output<T> output() const {
    return {values_.data(), {indices_.data(), ref_.indices.is_wide}, {offsets_.data(), ref_.offsets.is_wide}};
  }

 private:
  void allocate(const auto& array_of) {
    values_ = array_of(T{}, ref_.entries);
    indices_ = array_of(int{}, as_words(ref_.indices, ref_.entries, false).rows);
    offsets_ = array_of(int{}, as_words(ref_.offsets, ref_.lines() + 1, false).rows);
    ref_.values = values_.data();
    ref_.indices.data = indices_.data();
    ref_.offsets.data = offsets_.data();
  }

  buffer<T> values_;
  buffer<int> indices_;
  buffer<int> offsets_;
  sparse_ref<T> ref_;
};

}  // namespace paraxis::detail
