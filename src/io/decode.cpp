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
  iconv_t handle = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(handle) == -1) {
    refuse("--encoding ", excerpt(encoding), " is unknown; `iconv --list` prints the names");
  }
  return {handle, iconv_close};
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
    if (invalid) {
      const std::string_view valid = only_check ? bytes.view.substr(0, bytes.view.size() - left) : text;
      refuse("line ", count_lines(valid), " is not ", encoding,
             " text; name the file's encoding with --encoding, such as latin1, cp1252 or utf-16");
    }
  }
  if (!only_check) bytes = share(std::move(text));
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.view.starts_with(byte_order_mark)) bytes.view.remove_prefix(byte_order_mark.size());
  return bytes;
}

}  // namespace paraxis::detail
