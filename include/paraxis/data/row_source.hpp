#pragma once

#include <functional>
#include <optional>
#include <span>

#include "paraxis/core/index.hpp"
#include "paraxis/data/view.hpp"

namespace paraxis {

/// Room for a source's next rows. It is the library's, and is reused.
template <class T>
struct row_buffer {
  matrix_view<T, host_space> rows;  ///< Row-major, with no gaps.
  std::span<double> weights{};      ///< One for each row, if the source has weights.
};

/// A table that arrives a few rows at a time, and need never be in memory whole.
///
/// Its functions are called one at a time, but mostly from another thread, while earlier rows are computed
/// on. What they throw ends the call that is reading them.
template <class T = double>
struct row_source {
  index_t cols = 0;  ///< At least 1.
  /// Fills the top of the buffer with any number of rows, and returns that number. 0 ends the table.
  std::function<index_t(const row_buffer<T>&)> read{};
  /// Goes to the first row, before every pass. A source without this can be read only once.
  std::function<void()> rewind{};
  /// Passes over this many rows, if that is quicker than reading them.
  std::function<void(index_t)> skip{};
  bool has_weights = false;  ///< Whether `read` also fills the buffer's `weights`.
  /// For progress, and for planning memory. It need not be exact.
  std::optional<index_t> expected_rows{};
};

/// Takes the results for a source's next rows, on the calling thread. The view lasts until it returns.
template <class T>
using row_sink = std::function<void(matrix_view<const T, host_space>)>;

}  // namespace paraxis
