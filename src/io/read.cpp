#include "paraxis/io/read.hpp"

#include <fstream>
#include <utility>

#include "arff.hpp"
#include "arff_header.hpp"
#include "byte_input.hpp"
#include "bytes.hpp"
#include "decode.hpp"
#include "delimited.hpp"
#include "formats.hpp"
#include "mapping_guard.hpp"
#include "matrix_market.hpp"
#include "npy.hpp"
#include "npz.hpp"
#include "size_limits.hpp"
#include "totals.hpp"
#include "transpose.hpp"
#include "unpacker.hpp"
#include "vecs.hpp"

namespace paraxis::detail {
namespace {

table_data read_text(shared_bytes file, const io::read_options& options) {
  require_line_fits(line_cursor{file.view.substr(0, longest_line + 1)}.take().size(), 1);
  const shared_bytes text = decode(std::move(file), options.encoding);
  line_cursor start{text.view};
  while (start.line <= options.skip_rows && !start.rest.empty()) start.take();
  if (is_matrix_market(start)) {
    if (options.row_names) refuse("a Matrix Market file has no column for ", hint_kind::row_names);
    return read_matrix_market(text, start, options.threads);
  }
  const bool has_attributes = is_arff(start);
  require_text({start.rest, text.owner, text.is_mapped}, start.line, options, has_attributes);
  return has_attributes ? read_arff(start, options) : read_delimited(text, start, options);
}

table_data read_contents(shared_bytes file, const io::read_options& options) {
  if (is_compressed(file.view)) file = unpack(file.view);
  if (!options.format && is_npz(file.view)) {
    refuse_text_options(options, "npz");
    return read_npz(file.view, options.threads);
  }
  if (is_array(file.view, options))
    return options.format ? vecs_layout(*options.format, file.view).load(file) : read_npy(file);
  const io::read_options marked = with_marked_encoding(options, file.view);
  return read_text(std::move(file), marked);
}

/// Text is passed over where it lies, and need never be in memory whole. An array outlasts this call, so it
/// is copied unless that is declined or would take too much.
table_data read_file(const std::filesystem::path& path, const io::read_options& options) {
  const auto file = std::make_shared<byte_input>(path);
  if (file->size() == 0) {  // So says a file that is made as it is read, as in /proc.
    std::ifstream stream = open_file(path);
    return read_contents(load_bytes(stream), options);
  }
  std::string top(file->size() ? npy_magic.size() : 0, '\0');
  const bool is_binary = options.format || (!top.empty() && file->read(0, top) > 0 && top == npy_magic);
  const bool maps =
      !is_binary || options.map_arrays || static_cast<double>(file->size().value_or(0)) > usable_memory() / 2;
  const shared_bytes mapped =
      maps ? map_bytes(*file, is_binary ? paging::at_once : paging::on_demand) : shared_bytes();
  if (!mapped.is_mapped) return read_contents(load_bytes(*file, options.threads, !options.format), options);

  const mapping_guard guard(mapped.view);
  const auto require_intact = [&] {
    guard.has_lost_pages() ? file->refuse_change() : file->require_unchanged();
  };
  table_data data = [&] {
    try {
      return read_contents(mapped, options);
    } catch (const error&) {
      require_intact();  // A change is the better explanation.
      throw;
    }
  }();
  require_intact();
  const auto lies_in_file = [&](const auto& values) {
    if constexpr (requires { values.owner; }) return values.owner == mapped.owner;
    return false;
  };
  if (std::visit(lies_in_file, data.values)) data.mapped_file = file;
  return data;
}

io::table table_of(table_data data, const io::read_options& options) {
  if (options.transpose) data = transposed(std::move(data));
  if (!options.keep_totals && !data.is_declared && !data.columns.empty()) {
    total_finder totals(options.threads);
    totals.add(data, true);
    data.total_rows = totals.found();
  }
  return io::table(std::make_shared<const table_data>(std::move(data)));
}

}  // namespace
}  // namespace paraxis::detail

namespace paraxis::io {

table read_table(const std::filesystem::path& path, const read_options& options) {
  detail::check_options(options);
  return detail::table_of(detail::read_file(path, detail::with_named_format(options, path)), options);
}

table read_table(std::istream& input, const read_options& options) {
  detail::check_options(options);
  return detail::table_of(detail::read_contents(detail::load_bytes(input, !options.format), options),
                          options);
}

}  // namespace paraxis::io
