#include "paraxis/io/read.hpp"

#include <utility>

#include "arff.hpp"
#include "arff_header.hpp"
#include "bytes.hpp"
#include "decode.hpp"
#include "delimited.hpp"
#include "formats.hpp"
#include "npy.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

table_data read_contents(shared_bytes file, const io::read_options& options) {
  if (is_array(file.view, options)) return read_npy(file);
  require_line_fits(line_cursor{file.view.substr(0, longest_line + 1)}.take().size(), 1);
  const shared_bytes text = decode(std::move(file), options.encoding);
  line_cursor start{text.view};
  while (start.line <= options.skip_rows && !start.rest.empty()) start.take();
  require_text({start.rest, text.owner, text.is_mapped}, start.line, options.encoding, options.threads);
  return is_arff(start) ? read_arff(start, options) : read_delimited(text, start, options);
}

/// An array is used where it lies. Text is passed over, and need never be in memory whole.
shared_bytes load_table(const std::filesystem::path& path) {
  const shared_bytes file = load_bytes(path);
  return file.is_mapped && file.view.starts_with(npy_magic) ? load_bytes(path, paging::at_once) : file;
}

shared_bytes load_table(std::istream& input) {
  return load_bytes(input);
}

template <class Source>
io::table read_from(Source& source, const io::read_options& options) {
  check_options(options);
  return io::table(std::make_shared<const table_data>(read_contents(load_table(source), options)));
}

}  // namespace
}  // namespace paraxis::detail

namespace paraxis::io {

table read_table(const std::filesystem::path& path, const read_options& options) {
  return detail::read_from(path, options);
}

table read_table(std::istream& input, const read_options& options) {
  return detail::read_from(input, options);
}

}  // namespace paraxis::io
