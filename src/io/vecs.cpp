#include "vecs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstdint>
#include <string>

#include "npy.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

using io::vector_format;

constexpr index_t header_bytes = vecs_layout::header_bytes;

index_t dimension_in(std::string_view header) {
  std::uint32_t value = 0;
  for (index_t i = header_bytes; i-- > 0;) value = value << 8U | static_cast<unsigned char>(header[i]);
  return static_cast<std::int32_t>(value);
}

std::string lower_ending(const std::filesystem::path& path) {
  std::string ending = path.extension().string();
  for (char& letter : ending) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return ending;
}

const char* npy_type_of(vector_format format) {
  if (format == vector_format::fvecs) return "f4";
  return format == vector_format::bvecs ? "u1" : "i4";
}

}  // namespace

io::read_options with_named_format(io::read_options options, const std::filesystem::path& path) {
  constexpr std::array compressed{".gz", ".zst", ".xz", ".bz2"};
  const bool is_compressed = std::ranges::count(compressed, lower_ending(path)) > 0;
  const std::string ending = lower_ending(is_compressed ? path.stem() : path);
  for (const vector_format format : {vector_format::fvecs, vector_format::bvecs, vector_format::ivecs}) {
    if (!options.format && ending == concat('.', name_of(format))) options.format = format;
  }
  return options;
}

bool resembles_vectors(std::string_view top) {
  constexpr index_t below_byte_order_marks = 0xFEFE;
  if (std::ssize(top) < header_bytes) return false;
  if (dimension_in(top) < 1 || dimension_in(top) > below_byte_order_marks) return false;
  const auto repeats_for = [&](index_t item_size) {
    const index_t step = header_bytes + dimension_in(top) * item_size;
    index_t at = step;
    while (at + header_bytes <= std::ssize(top) && at < 8 * step) {
      if (dimension_in(top.substr(at)) != dimension_in(top)) return false;
      at += step;
    }
    return at > step || at == std::ssize(top);
  };
  return repeats_for(1) || repeats_for(4);
}

vecs_layout::vecs_layout(vector_format format, std::string_view top) : format_(format) {
  if (top.empty()) refuse("the .", name_of(format), " file is empty");
  if (std::ssize(top) < header_bytes)
    refuse("the .", name_of(format), " file is cut short, within its first vector's dimension");
  cols_ = dimension_in(top);
  if (cols_ < 1 || cols_ > static_cast<index_t>(most_columns)) {
    refuse("the first vector claims a dimension of ", cols_,
           ", which is not from 1 to 1,000,000: this is no .", name_of(format), " file, or it is damaged");
  }
}

bool vecs_layout::matches(std::string_view header) const {
  return dimension_in(header) == cols_;
}

void vecs_layout::refuse_size(index_t file_bytes) const {
  refuse("the .", name_of(format_), " file is cut short: vector ", file_bytes / row_bytes() + 1, " has ",
         file_bytes % row_bytes(), " of the ", row_bytes(), " bytes that a dimension of ", cols_, " needs");
}

table_data vecs_layout::load(const shared_bytes& vectors, index_t first_row) const {
  const index_t size = std::ssize(vectors.view);
  for (index_t at = 0; at + header_bytes <= size; at += row_bytes()) {
    if (matches(vectors.view.substr(at))) continue;
    refuse("the dimension changes from ", cols_, " to ", dimension_in(vectors.view.substr(at)), " at vector ",
           first_row + at / row_bytes() + 1, ": the vectors differ in length, or this is no .",
           name_of(format_), " file, or it is damaged");
  }
  if (size % row_bytes() != 0) refuse_size(first_row * row_bytes() + size);

  // It is an array whose first columns hold the dimension.
  const index_t skipped = header_bytes / item_size();
  const npy_array array{npy_type_of(format_),
                        item_size(),
                        std::endian::native == std::endian::big,
                        row_major,
                        size / row_bytes(),
                        skipped + cols_,
                        vectors.view};
  table_data data = load_npy(array, vectors.owner);
  const auto keep_values = [&](auto& values) {
    if constexpr (requires { values.view.data(); })  // An array is never sparse.
      values.view = host_view(values.view.data() + skipped, array.rows, cols_, row_major, array.cols);
  };
  std::visit(keep_values, data.values);
  data.origin = {first_row};
  return data;
}

}  // namespace paraxis::detail
