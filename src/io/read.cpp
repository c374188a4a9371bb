#include "paraxis/io/read.hpp"

#include <string_view>
#include <utility>

#include "arff.hpp"
#include "arff_header.hpp"
#include "bytes.hpp"
#include "decode.hpp"
#include "delimited.hpp"
#include "npy.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

void check_options(const io::read_options& options) {
  if (options.skip_rows < 0) refuse("--skip-rows cannot be negative");
  if (options.threads < 0) refuse("--threads cannot be negative");
  if (options.decimal && *options.decimal != '.' && *options.decimal != ',') refuse("--decimal is . or ,");
  constexpr std::string_view reserved = "\"\r\n0123456789.+-";
  if (options.separator && reserved.find(*options.separator) != std::string_view::npos) {
    refuse("--separator cannot be a quote, a line ending or part of a number");
  }
}

table_data read_contents(shared_bytes file, const io::read_options& options) {
  if (file.view.starts_with(npy_magic)) {
    if (options.skip_rows > 0) refuse("--skip-rows is for text; for a .npy file use --drop-rows");
    return read_npy(file);
  }
  if (file.view.starts_with("PK\3\4") || file.view.starts_with("\xD0\xCF\x11\xE0")) {
    refuse("this is a workbook or an archive; save the table as CSV or .npy");
  }
  if (file.view.starts_with("\x1F\x8B")) refuse("this file is compressed with gzip; unpack it first");
  if (file.view.starts_with("%%MatrixMarket") && options.skip_rows == 0) {
    refuse("Matrix Market files are not supported; save the matrix as CSV or .npy");
  }
  require_line_fits(line_cursor{file.view.substr(0, longest_line + 1)}.take().size(), 1);
  const shared_bytes text = decode(std::move(file), options.encoding, options.threads);
  line_cursor start{text.view};
  while (start.line <= options.skip_rows && !start.rest.empty()) start.take();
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
