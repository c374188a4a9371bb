#pragma once

#include <string_view>

#include "paraxis/io/table_reader.hpp"
#include "piece_reader.hpp"
#include "vecs.hpp"

namespace paraxis::detail {

class vecs_reader final : public piece_reader {
 public:
  /// `top` is the start of the file.
  vecs_reader(std::shared_ptr<byte_input> bytes, io::vector_format format, std::string_view top,
              const io::piece_options& options);

  [[nodiscard]] std::shared_ptr<const table_data> head() const override { return head_; }
  [[nodiscard]] std::optional<index_t> expected_rows() const override;
  std::optional<table_data> next() override;

  [[nodiscard]] bool can_skip() const override { return input().size().has_value(); }
  void skip(index_t rows) override { next_ += std::min(rows, end_ - next_); }

 private:
  void restart() override { next_ = first_; }
  void require_whole_vectors(index_t size) const;
  [[nodiscard]] shared_bytes read_rows(index_t first, index_t count) const;

  vecs_layout layout_;
  index_t first_ = 0;
  index_t end_ = 0;  ///< Far beyond the last row, until a stream has ended.
  index_t next_ = 0;
  bool knows_end_ = true;
  index_t piece_rows_ = 0;
  std::shared_ptr<const table_data> head_;
};

}  // namespace paraxis::detail
