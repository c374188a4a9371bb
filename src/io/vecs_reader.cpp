#include "vecs_reader.hpp"

#include <limits>
#include <string>
#include <utility>

#include "paraxis/core/buffer.hpp"

namespace paraxis::detail {

vecs_reader::vecs_reader(std::shared_ptr<byte_input> bytes, io::vector_format format, std::string_view top,
                         const io::piece_options& options)
    : piece_reader(std::move(bytes)),
      layout_(format, top),
      piece_rows_(rows_in_a_piece(layout_.cols(), static_cast<double>(layout_.row_bytes()), options.memory)),
      head_(std::make_shared<const table_data>(layout_.load(read_rows(0, 1)))) {
  if (const std::optional<index_t> size = input().size()) {
    require_whole_vectors(*size);
    const index_t rows = ceil_div(*size, layout_.row_bytes());
    first_ = start_of_part(rows, options.part, options.parts);
    end_ = start_of_part(rows, options.part + 1, options.parts);
  } else if (options.part == 0) {
    end_ = std::numeric_limits<index_t>::max();
    knows_end_ = false;
  }
  input().stop_remembering();
  next_ = first_;
}

/// Spares a long pass over a file that is only cut short. If a dimension is out of its place, a pass will
/// find the first that is.
void vecs_reader::require_whole_vectors(index_t size) const {
  if (size % layout_.row_bytes() == 0) return;
  const index_t last = (size - vecs_layout::header_bytes) / layout_.row_bytes();
  const auto is_in_place = [&](index_t row) { return layout_.matches(read_rows(row, 1).view); };
  if (is_in_place(std::min<index_t>(last, 1)) && is_in_place(last)) layout_.refuse_size(size);
}

std::optional<index_t> vecs_reader::expected_rows() const {
  return knows_end_ ? std::optional(end_ - first_) : std::nullopt;
}

std::optional<table_data> vecs_reader::next() {
  const shared_bytes vectors = read_rows(next_, std::min(piece_rows_, end_ - next_));
  if (vectors.view.empty()) {
    input().require_unchanged();
    end_ = next_;
    knows_end_ = true;
    return std::nullopt;
  }
  table_data piece = layout_.load(vectors, next_);
  next_ += std::ssize(vectors.view) / layout_.row_bytes();
  return piece;
}

/// Fewer bytes, if the file ends first.
shared_bytes vecs_reader::read_rows(index_t first, index_t count) const {
  if (count == 0) return {};
  const auto room = std::make_shared<buffer<char>>(host_buffer<char>(count, layout_.row_bytes()));
  const auto wanted = static_cast<std::size_t>(count * layout_.row_bytes());
  const index_t read = input().read(first * layout_.row_bytes(), {room->data(), wanted});
  return {{room->data(), static_cast<std::size_t>(read)}, room};
}

}  // namespace paraxis::detail
