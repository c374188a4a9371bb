#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "paraxis/io/table.hpp"

namespace paraxis::detail {

/// What is left of the piece that a source is handing out.
template <class T>
class leftover {
 public:
  [[nodiscard]] index_t rows() const { return piece_ ? piece_->view.rows() - used_ : 0; }

  void hold(std::optional<io::shared_matrix<T>> piece) {
    piece_ = std::move(piece);
    used_ = 0;
  }

  /// These return how many rows they took.
  index_t skip(index_t wanted) {
    const index_t count = std::min(wanted, rows());
    used_ += count;
    return count;
  }

  index_t copy(matrix_view<T, host_space> room, index_t first) {
    const index_t count = std::min(room.rows() - first, rows());
    for (index_t row = 0; piece_ && row < count; ++row) {
      for (index_t col = 0; col < room.cols(); ++col)
        room.data()[(first + row) * room.cols() + col] = piece_->view(used_ + row, col);
    }
    return skip(count);
  }

 private:
  std::optional<io::shared_matrix<T>> piece_;
  index_t used_ = 0;
};

}  // namespace paraxis::detail
