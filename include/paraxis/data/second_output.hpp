#pragma once

#include <string_view>
#include <variant>

#include "paraxis/core/buffer.hpp"
#include "paraxis/data/shape_checks.hpp"
#include "paraxis/data/table_ref.hpp"

namespace paraxis::detail {

/// One more result for each row, beside the one that `map_parts` delivers. It is filled part by part.
template <class U>
class second_output {
 public:
  /// `rows` matters only for a matrix.
  second_output(const row_output<U>& out, index_t rows, index_t width, std::string_view name)
      : out_(out), width_(width) {
    if (const auto* whole = std::get_if<matrix_ref<U>>(&out)) {
      require_shape(*whole, rows, width, name);
    } else {
      require(static_cast<bool>(*std::get<const row_sink<U>*>(out)), "the sink has no function to call");
    }
  }

  /// `fill(results)` writes those of the next `rows` rows.
  template <class Fill>
  void fill_next(index_t rows, Fill fill) {
    if (const auto* whole = std::get_if<matrix_ref<U>>(&out_)) {
      fill(whole->middle_rows(filled_, rows));
    } else {
      if (room_.rows() < rows) room_ = host_buffer<U>(rows, width_);
      fill(room_.ref().middle_rows(0, rows));
      (*std::get<const row_sink<U>*>(out_))(host_view<const U>(room_.data(), rows, width_, row_major));
    }
    filled_ += rows;
  }

 private:
  row_output<U> out_;
  index_t width_;
  index_t filled_ = 0;
  buffer<U> room_;
};

}  // namespace paraxis::detail
