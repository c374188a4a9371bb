#pragma once

#include <algorithm>
#include <memory>

#include "paraxis/data/row_source.hpp"
#include "support/matrices.hpp"

namespace paraxis::test {

/// A budget under which a table of so many columns goes by in parts of up to `rows` rows.
inline index_t budget_for(index_t rows, index_t cols) {
  return 8 * rows * (4 * cols + 8);
}

template <class Backend>
Backend budgeted(Backend backend, index_t bytes) {
  backend.memory_budget = bytes;
  return backend;
}

/// Gives at most seven rows a call, whatever room there is. `reads` counts the rows that it has given.
template <class T>
struct table_source : row_source<T> {
  explicit table_source(const matrix& x, const vector& weights = {}) {
    const auto next = std::make_shared<index_t>(0);
    this->cols = x.cols();
    this->has_weights = weights.size() > 0;
    this->rewind = [next] { *next = 0; };
    this->skip = [next](index_t rows) { *next += rows; };
    this->read = [x, weights, next, reads = reads](const row_buffer<T>& room) {
      const index_t count = std::clamp<index_t>(std::min(room.rows.rows(), x.rows() - *next), 0, 7);
      for (index_t row = 0; row < count; ++row, ++*next, ++*reads) {
        for (index_t col = 0; col < x.cols(); ++col) room.rows(row, col) = static_cast<T>(x(*next, col));
        if (weights.size() > 0) room.weights[row] = weights[*next];
      }
      return count;
    };
  }

  /// As a pipe is.
  [[nodiscard]] table_source once() const {
    table_source pipe = *this;
    pipe.rewind = {};
    pipe.skip = {};
    return pipe;
  }

  std::shared_ptr<index_t> reads = std::make_shared<index_t>(0);
};

/// A sink that appends to `all`.
template <class T>
row_sink<T> gather_into(matrix& all) {
  all.resize(0, 0);
  return [&all](matrix_view<const T, host_space> rows) {
    const index_t first = all.rows();
    all.conservativeResize(first + rows.rows(), rows.cols());
    for (index_t row = 0; row < rows.rows(); ++row) {
      for (index_t col = 0; col < rows.cols(); ++col) all(first + row, col) = rows(row, col);
    }
  };
}

/// A table's weights may be empty, and then so are its parts'.
inline vector weights_among(const vector& weights, index_t first, index_t count) {
  return weights.size() > 0 ? vector(weights.segment(first, count)) : vector();
}

}  // namespace paraxis::test
