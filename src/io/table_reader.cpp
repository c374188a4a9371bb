#include "paraxis/io/table_reader.hpp"

#include <algorithm>
#include <utility>

#include "formats.hpp"
#include "leftover.hpp"
#include "npy_reader.hpp"
#include "npz.hpp"
#include "text_reader.hpp"
#include "vecs_reader.hpp"

namespace paraxis::io {
namespace {

using detail::npy_reader;
using detail::refuse;

template <class Source>
std::shared_ptr<detail::piece_reader> open_reader(Source& source, const read_options& options,
                                                  const piece_options& pieces) {
  constexpr std::size_t least_memory = 1U << 16U;
  detail::check_options(options);
  if (pieces.memory < least_memory)
    refuse("reading in pieces takes at least 64 KiB of memory, not ", pieces.memory, " bytes");
  if (pieces.part < 0 || pieces.part >= pieces.parts)
    refuse("there is no part ", pieces.part, " of ", pieces.parts, " (counting from 0)");
  if (options.transpose)
    refuse(detail::hint_kind::transpose, " needs the whole table, and cannot read it in pieces");
  auto input = std::make_shared<detail::byte_input>(source);
  if (pieces.parts > 1 && !input->size()) refuse("a pipe or stream cannot be read in parts; name a file");

  const auto read_top = [&] {
    std::string bytes(least_memory, '\0');
    bytes.resize(input->read(0, bytes));
    return bytes;
  };
  std::string top = read_top();
  if (detail::is_compressed(top)) {
    input = std::make_shared<detail::byte_input>(input, top);
    top = read_top();
  }
  if (!options.format && detail::is_npz(top)) throw whole_file_needed("an .npz archive");
  if (detail::is_array(top, options)) {
    if (options.format) return std::make_shared<detail::vecs_reader>(input, *options.format, top, pieces);
    return std::make_shared<npy_reader>(input, top, options.threads, pieces);
  }
  return std::make_shared<detail::text_reader>(
      std::make_shared<const detail::text_file>(
          detail::open_text(input, detail::with_marked_encoding(options, top), pieces)),
      pieces.part, pieces.parts);
}

bool are_all_in_order(const std::vector<index_t>& columns, index_t count) {
  return std::ssize(columns) == count &&
         std::ranges::adjacent_find(columns, std::greater_equal()) == columns.end();
}

}  // namespace

table_reader::table_reader(const std::filesystem::path& path, const read_options& options,
                           const piece_options& pieces)
    : reader_(open_reader(path, detail::with_named_format(options, path), pieces)) {}

table_reader::table_reader(std::istream& input, const read_options& options, const piece_options& pieces)
    : reader_(open_reader(input, options, pieces)) {}

table table_reader::head() const {
  return table(reader_->head());
}

std::optional<table> table_reader::next() {
  std::optional<detail::table_data> piece = reader_->next();
  if (!piece) return std::nullopt;
  return table(std::make_shared<const detail::table_data>(std::move(*piece)));
}

bool table_reader::is_array() const {
  return dynamic_cast<const npy_reader*>(reader_.get()) != nullptr;
}

bool table_reader::can_rewind() const {
  return reader_->can_rewind();
}

void table_reader::rewind() {
  reader_->rewind();
}

std::optional<index_t> table_reader::expected_rows() const {
  return reader_->expected_rows();
}

std::vector<std::string> table_reader::notes() const {
  return detail::texts_of(reader_->notes());
}

std::vector<message> table_reader::note_messages() const {
  return reader_->notes();
}

bool table_reader::has_skipped_rows() const {
  return reader_->has_skipped_rows();
}

bool table_reader::needs_survey() const {
  return reader_->needs_survey();
}

void table_reader::ignore(index_t column) {
  if (head().kind(column) != column_kind::numeric) reader_->ignore(column);
}

template <class T>
row_source<T> table_reader::source(const std::optional<std::vector<index_t>>& columns) {
  const table top = head();
  row_source<T> source{.cols = top.numbers<T>({std::vector<index_t>(), columns}).view.cols(),
                       .expected_rows = expected_rows()};
  for (index_t column = 0; columns && column < top.cols(); ++column) ignore(column);

  const auto array = std::dynamic_pointer_cast<npy_reader>(reader_);
  const auto left = std::make_shared<detail::leftover<T>>();
  if (array && array->stores_rows_of<T>() && (!columns || are_all_in_order(*columns, top.cols()))) {
    source.read = [array](const row_buffer<T>& room) {
      return array->read_stored(reinterpret_cast<char*>(room.rows.data()), room.rows.rows());
    };
  } else {
    source.read = [reader = *this, left, columns](const row_buffer<T>& room) mutable {
      index_t filled = 0;
      while ((filled += left->copy(room.rows, filled)) < room.rows.rows()) {
        left->hold({});
        const std::optional<table> piece = reader.next();
        if (!piece) break;
        left->hold(piece->numbers<T>({.columns = columns}));
      }
      return filled;
    };
  }
  if (!can_rewind()) return source;
  source.rewind = [reader = reader_, left] {
    left->hold({});
    reader->rewind();
  };
  if (reader_->can_skip())
    source.skip = [reader = reader_, left](index_t rows) { reader->skip(rows - left->skip(rows)); };
  return source;
}

template row_source<float> table_reader::source(const std::optional<std::vector<index_t>>&);
template row_source<double> table_reader::source(const std::optional<std::vector<index_t>>&);

}  // namespace paraxis::io
