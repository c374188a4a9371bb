#pragma once

#include <string_view>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/data/shape_checks.hpp"

namespace paraxis::detail {

/// Lets kernels write a caller's vector: in place if it is resident and contiguous, else through a staging
/// copy.
template <class V>
class vector_output {
 public:
  template <any_executor K>
  vector_output(const K& k, const matrix_ref<V>& out, index_t size, std::string_view name)
      : out_(as_column(out, size)) {
    require_shape(out_, size, 1, name);
    k.require_placed(out_.read_only());
    if (out.on_device != K::on_device || out_.row_stride != 1) copy_ = k.template allocate<V>(size, 1);
  }

  [[nodiscard]] V* data() const { return copy_.data() != nullptr ? copy_.data() : out_.data; }

  template <any_executor K>
  void deliver(const K& k) const {
    if (copy_.data() != nullptr) k.copy(copy_.cref(), out_);
    k.finish();
  }

 private:
  matrix_ref<V> out_;
  buffer<V> copy_;
};

/// The same for a matrix, which is written in place with any strides.
template <class V>
class staged_output {
 public:
  template <any_executor K>
  staged_output(const K& k, const matrix_ref<V>& out) : out_(out) {
    k.require_placed(out.read_only());
    if (out.on_device != K::on_device)
      copy_ = k.template allocate<V>(out.rows, out.cols, out.is_row_major() ? row_major : column_major);
  }

  [[nodiscard]] matrix_ref<V> ref() const { return copy_.data() != nullptr ? copy_.ref() : out_; }

  template <any_executor K>
  void deliver(const K& k) const {
    if (copy_.data() != nullptr) k.copy(copy_.cref(), out_);
  }

 private:
  matrix_ref<V> out_;
  buffer<V> copy_;
};

}  // namespace paraxis::detail
