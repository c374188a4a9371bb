#include "npy_reader.hpp"

#include <utility>

#include "paraxis/core/buffer.hpp"
#include "pieces.hpp"

namespace paraxis::detail {

npy_reader::npy_reader(std::shared_ptr<byte_input> bytes, std::string_view top, int threads,
                       const io::piece_options& options)
    : piece_reader(std::move(bytes)),
      array_(parse_npy_header(top)),
      data_start_(array_.data.data() - top.data()),
      threads_(input().size() ? std::min(thread_count(threads), 8) : 1),
      first_(start_of_part(array_.rows, options.part, options.parts)),
      end_(start_of_part(array_.rows, options.part + 1, options.parts)) {
  array_.data = {};
  if (array_.rows == 1 || array_.cols == 1) array_.order = row_major;
  const std::optional<index_t> size = input().size();
  if (size && array_.bytes() != static_cast<double>(*size - data_start_))
    refuse_npy_size(array_, *size - data_start_);

  piece_rows_ =
      rows_in_a_piece(array_.cols, array_.bytes() / static_cast<double>(array_.rows), options.memory);
  const bool must_hold_stream = !size && array_.order == column_major;
  if (must_hold_stream && array_.bytes() > static_cast<double>(options.memory) / 2) {
    refuse(
        "a large array in Fortran order cannot be read in pieces from a pipe or a compressed file; name a "
        "plain file, or save it in C order");
  }

  head_ = std::make_shared<const table_data>(load(1));
  if (!must_hold_stream) input().stop_remembering();
  next_ = first_;
}

std::optional<table_data> npy_reader::next() {
  if (next_ < end_) return load(std::min(piece_rows_, end_ - next_));
  require_end();
  return std::nullopt;
}

table_data npy_reader::load(index_t rows) {
  const auto room = std::make_shared<buffer<char>>(host_buffer<char>(rows, array_.cols * array_.item_size));
  npy_array part = array_;
  part.rows = rows;
  part.data = {room->data(), static_cast<std::size_t>(part.bytes())};
  const piece_origin origin{next_};
  read_stored(room->data(), rows);
  table_data piece = load_npy(part, room);
  piece.origin = origin;
  keep_notes(piece);
  return piece;
}

index_t npy_reader::read_stored(char* room, index_t rows) {
  constexpr index_t bytes_per_task = 1 << 21;
  rows = std::min(rows, end_ - next_);
  if (rows == 0) require_end();
  const index_t items = rows * array_.cols;
  const index_t step = bytes_per_task / array_.item_size;
  const int threads = static_cast<int>(std::min<index_t>(threads_, items / step + 1));
  if (array_.order == row_major) {
    share_tasks(ceil_div(items, step), threads, [&](index_t task) {
      const index_t first = task * step;
      read_items(next_ * array_.cols + first, std::min(step, items - first), room + task * bytes_per_task);
    });
  } else {
    share_tasks(array_.cols, threads, [&](index_t col) {
      read_items(col * array_.rows + next_, rows, room + col * rows * array_.item_size);
    });
  }
  next_ += rows;
  return rows;
}

void npy_reader::read_items(index_t first, index_t count, char* room) const {
  const index_t offset = first * array_.item_size;
  const index_t bytes = count * array_.item_size;
  const index_t read = input().read(data_start_ + offset, {room, static_cast<std::size_t>(bytes)});
  if (read < bytes) refuse_npy_size(array_, offset + read);
}

void npy_reader::require_end() const {
  input().require_unchanged();
  if (end_ < array_.rows) return;
  char extra = 0;
  if (input().read(data_start_ + static_cast<index_t>(array_.bytes()), {&extra, 1}) > 0)
    refuse("more bytes follow the .npy file's array: the file is more than one array, or damaged");
}

}  // namespace paraxis::detail
