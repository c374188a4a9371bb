#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "bytes.hpp"
#include "paraxis/io/read.hpp"
#include "table_data.hpp"

// The formats of the TEXMEX corpus. Each vector is its dimension, as a little-endian int32, and then its
// values.
namespace paraxis::detail {

/// With the `format` that the file's name gives, unless one is set. A compressed file's ending is passed
/// over.
io::read_options with_named_format(io::read_options options, const std::filesystem::path& path);

/// Whether a file starts with a few vectors of one dimension, in any of the formats.
bool resembles_vectors(std::string_view top);

/// The shape that a file's first vector sets for them all.
class vecs_layout {
 public:
  static constexpr index_t header_bytes = 4;

  vecs_layout(io::vector_format format, std::string_view top);

  [[nodiscard]] index_t cols() const { return cols_; }
  [[nodiscard]] index_t row_bytes() const { return header_bytes + cols_ * item_size(); }

  /// Whether a vector that starts so has that dimension.
  [[nodiscard]] bool matches(std::string_view header) const;
  [[noreturn]] void refuse_size(index_t file_bytes) const;

  /// Checks the vectors from `first_row` on, and uses them in place where it can.
  [[nodiscard]] table_data load(const shared_bytes& vectors, index_t first_row = 0) const;

 private:
  [[nodiscard]] index_t item_size() const { return format_ == io::vector_format::bvecs ? 1 : 4; }

  io::vector_format format_;
  index_t cols_ = 0;
};

}  // namespace paraxis::detail
