#pragma once

#include <span>
#include <string_view>

#include "npy.hpp"
#include "paraxis/io/table_reader.hpp"
#include "piece_reader.hpp"

namespace paraxis::detail {

class npy_reader final : public piece_reader {
 public:
  /// `top` holds the file's header.
  npy_reader(std::shared_ptr<byte_input> bytes, std::string_view top, int threads,
             const io::piece_options& options);

  [[nodiscard]] std::shared_ptr<const table_data> head() const override { return head_; }
  [[nodiscard]] std::optional<index_t> expected_rows() const override { return end_ - first_; }
  std::optional<table_data> next() override;

  /// Whether the file holds rows just as they lie in memory.
  template <class T>
  [[nodiscard]] bool stores_rows_of() const {
    return array_.order == row_major && !array_.swapped && array_.type == concat('f', sizeof(T));
  }

  /// Copies up to `rows` of the next rows as they are stored, and returns how many.
  index_t read_stored(char* room, index_t rows);

  [[nodiscard]] bool can_skip() const override { return can_rewind(); }
  void skip(index_t rows) override { next_ += std::min(rows, end_ - next_); }

 private:
  void restart() override { next_ = first_; }
  table_data load(index_t rows);
  void read_items(index_t first, index_t count, char* room) const;
  void require_end() const;

  npy_array array_;
  index_t data_start_;
  int threads_;
  index_t first_;
  index_t end_;
  index_t next_ = 0;
  index_t piece_rows_;
  std::shared_ptr<const table_data> head_;
};

}  // namespace paraxis::detail
