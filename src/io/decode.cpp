#include "decode.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "records.hpp"
#include "text.hpp"

namespace paraxis::detail {
namespace {

using converter = std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)>;

converter open_converter(const std::string& encoding) {
  if (encoding.empty()) refuse("--encoding needs a name");  // iconv would take the locale's.
  iconv_t handle = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(handle) == -1) {
    refuse("--encoding ", excerpt(encoding), " is unknown; `iconv --list` prints the names");
  }
  return {handle, iconv_close};
}

[[noreturn]] void refuse_after(std::string_view valid, const std::string& encoding) {
  refuse("line ", count_lines(valid), " is not ", encoding,
         " text; name the file's encoding with --encoding, such as latin1, cp1252 or utf-16");
}

/// NULs may pad a cell. One before a digit is valid UTF-8, but would make a number read as text.
void refuse_stray_nul(std::string_view text, const std::string& encoding) {
  for (std::size_t nul = text.find('\0'); nul != std::string_view::npos; nul = text.find('\0', nul + 1)) {
    if (nul + 1 < text.size() && is_digit(text[nul + 1])) refuse_after(text.substr(0, nul), encoding);
  }
}

}  // namespace

shared_bytes decode(shared_bytes bytes, const std::string& encoding) {
  const converter to_utf8 = open_converter(encoding);
  const bool only_check = same_word(encoding, "UTF-8");  // Saves a copy of the file.
  std::string text;
  std::string chunk(std::size_t{1} << 16U, '\0');
  char* input = const_cast<char*>(bytes.view.data());  // iconv does not write there.
  for (std::size_t left = bytes.view.size(); left > 0;) {
    char* output = chunk.data();
    std::size_t room = chunk.size();
    const bool stopped = iconv(to_utf8.get(), &input, &left, &output, &room) == static_cast<std::size_t>(-1);
    const bool invalid = stopped && errno != E2BIG;
    if (!only_check) text.append(chunk.data(), output);
    if (invalid) refuse_after(only_check ? bytes.view.substr(0, bytes.view.size() - left) : text, encoding);
  }
  if (!only_check) bytes = share(std::move(text));
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.view.starts_with(byte_order_mark)) bytes.view.remove_prefix(byte_order_mark.size());
  if (bytes.view.ends_with('\x1A')) bytes.view.remove_suffix(1);  // The end of a file under DOS.
  refuse_stray_nul(bytes.view, encoding);
  return bytes;
}

}  // namespace paraxis::detail
