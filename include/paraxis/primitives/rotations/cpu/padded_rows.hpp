#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/backend/cpu/copy.hpp"
#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/panels.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/core/order.hpp"

namespace paraxis::detail::cpu {

constexpr index_t padded(index_t length) {
  return round_up(length, vector_kernels::padding);
}

/// A matrix whose rows are padded with zeros, as `vector_kernels` needs them.
class padded_rows {
 public:
  padded_rows(index_t rows, index_t cols) : values_(host_buffer<double>(rows, padded(cols))), cols_(cols) {
    std::fill_n(values_.data(), rows * length(), 0.0);
  }

  explicit padded_rows(const matrix_ref<const double>& from) : padded_rows(from.rows, from.cols) {
    copy_block(from, ref());
  }

  static padded_rows identity(index_t rows, index_t cols) {
    padded_rows matrix(rows, cols);
    for (index_t i = 0; i < rows; ++i) matrix[i][i] = 1;
    return matrix;
  }

  double* operator[](index_t row) const { return values_.data() + row * length(); }
  [[nodiscard]] index_t length() const { return padded(cols_); }
  [[nodiscard]] matrix_ref<double> ref() const { return values_.ref().block(0, 0, values_.rows(), cols_); }

  /// Writes the rows to `out` in descending order of `keys`, and returns the keys in that order.
  [[nodiscard]] std::vector<double> sort_into(const matrix_ref<double>& out, std::vector<double> keys) const {
    const std::vector<index_t> order = sort_descending(keys);
    for (index_t i = 0; i < std::ssize(order); ++i)
      copy_block(ref().middle_rows(order[i], 1).read_only(), out.middle_rows(i, 1));
    return keys;
  }

 private:
  buffer<double> values_;
  index_t cols_;
};

}  // namespace paraxis::detail::cpu
