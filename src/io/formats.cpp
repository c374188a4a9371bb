#include "formats.hpp"

#include "npy.hpp"
#include "text.hpp"
#include "unpacker.hpp"
#include "vecs.hpp"

namespace paraxis::detail {
namespace {

std::string_view foreign_format(std::string_view top) {
  using namespace std::string_view_literals;
  const auto has_at = [&](std::size_t at, std::string_view mark) {
    return at <= top.size() && top.substr(at).starts_with(mark);
  };
  const auto mentions = [&](std::string_view word) {
    return top.substr(0, 1U << 16U).find(word) != std::string_view::npos;
  };
  if (has_at(0, "PK\3\4")) {
    if (mentions("xl/") || mentions("[Content_Types].xml") || mentions("opendocument.spreadsheet"))
      return "a workbook";
    return mentions(".npy") ? "a NumPy .npz archive" : "a zip archive or a workbook";
  }
  if (has_at(0, "\xD0\xCF\x11\xE0")) return "an Excel workbook";
  if (has_at(0, "PAR1\x15")) return "a Parquet file";
  if (has_at(0, "ARROW1\0"sv)) return "an Arrow or Feather file";
  if (has_at(0, "\x89HDF\r\n") || has_at(512, "\x89HDF\r\n")) return "an HDF5 file";
  if (has_at(4, "\0\0\0\0{"sv)) return "a safetensors file, as a saved model is";
  if (has_at(0, "SQLite format 3\0"sv)) return "an SQLite database";
  if (has_at(0, "<stata_dta>")) return "a Stata file";
  if (has_at(0, "\x80") && has_at(2, "\x95")) return "a Python pickle";
  if (is_compressed(top)) return "a file that is compressed twice";
  if (has_at(0, "\x89PNG") || has_at(0, "\xFF\xD8\xFF") || (has_at(0, "BM") && has_at(6, "\0\0\0\0"sv)))
    return "an image";
  return has_at(257, "ustar\0"sv) || has_at(257, "ustar  \0"sv) ? "a tar archive" : "";
}

}  // namespace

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

void refuse_text_options(const io::read_options& options, std::string_view ending) {
  if (options.skip_rows > 0)
    refuse(hint_kind::skip_rows, " is for text; for a .", ending, " file use ", hint_kind::drop_rows);
  if (options.row_names)
    refuse(hint_kind::row_names, " is for text; for a .", ending, " file use ", hint_kind::drop_columns);
}

bool is_array(std::string_view top, const io::read_options& options) {
  if (options.format || top.starts_with(npy_magic)) {
    refuse_text_options(options, options.format ? name_of(*options.format) : "npy");
    return true;
  }
  if (const std::string_view name = foreign_format(top); !name.empty())
    refuse("this is ", name, "; save the table as CSV or .npy");
  if (options.encoding == "UTF-8" && resembles_vectors(top)) {
    refuse("this looks like a .fvecs, .bvecs or .ivecs file, and its name does not say which; pass ",
           hint_kind::format);
  }
  return false;
}

}  // namespace paraxis::detail
