#include "formats.hpp"

#include "npy.hpp"
#include "text.hpp"

namespace paraxis::detail {

void check_separator(char separator, const io::message& name) {
  constexpr std::string_view reserved = "\"\r\n0123456789.+-";
  if (reserved.find(separator) != std::string_view::npos)
    refuse(name, " cannot be a quote, a line ending or part of a number");
  // One byte of a longer character would leave the others in the cells.
  if (static_cast<unsigned char>(separator) >= 0x80) refuse(name, " must be an ASCII character");
}

void check_options(const io::read_options& options) {
  if (options.skip_rows < 0) refuse(hint_kind::skip_rows, " cannot be negative");
  if (options.threads < 0) refuse(hint_kind::threads, " cannot be negative");
  if (options.decimal && *options.decimal != '.' && *options.decimal != ',')
    refuse(hint_kind::decimal, " is . or ,");
  if (options.separator) check_separator(*options.separator, compose(hint_kind::separator));
}

bool is_array(std::string_view top, const io::read_options& options) {
  if (top.starts_with(npy_magic)) {
    if (options.skip_rows > 0)
      refuse(hint_kind::skip_rows, " is for text; for a .npy file use ", hint_kind::drop_rows);
    return true;
  }
  if (top.starts_with("PK\3\4") || top.starts_with("\xD0\xCF\x11\xE0")) {
    refuse("this is a workbook or an archive; save the table as CSV or .npy");
  }
  if (top.starts_with("\x1F\x8B")) refuse("this file is compressed with gzip; unpack it first");
  if (top.starts_with("%%MatrixMarket") && options.skip_rows == 0) {
    refuse("Matrix Market files are not supported; save the matrix as CSV or .npy");
  }
  return false;
}

}  // namespace paraxis::detail
