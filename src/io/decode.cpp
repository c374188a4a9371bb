#include "decode.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "pieces.hpp"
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

/// Appends what it can to `text`, if that is given. Returns how many bytes were valid.
std::size_t convert(std::string_view bytes, const std::string& encoding, std::string* text) {
  const converter to_utf8 = open_converter(encoding);
  std::string chunk(std::size_t{1} << 16U, '\0');
  char* input = const_cast<char*>(bytes.data());  // iconv does not write there.
  std::size_t left = bytes.size();
  for (bool invalid = false; left > 0 && !invalid;) {
    char* output = chunk.data();
    std::size_t room = chunk.size();
    const bool stopped = iconv(to_utf8.get(), &input, &left, &output, &room) == static_cast<std::size_t>(-1);
    invalid = stopped && errno != E2BIG;
    if (text != nullptr) text->append(chunk.data(), output);
  }
  return bytes.size() - left;
}

/// Tables of numbers are mostly ASCII, which this passes twenty times as fast as iconv does.
bool is_ascii(std::string_view text) {
  std::uint64_t bits = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof(word); text.remove_prefix(sizeof(word))) {
    std::memcpy(&word, text.data(), sizeof(word));
    bits |= word;
  }
  for (const unsigned char byte : text) bits |= byte;
  return (bits & 0x8080808080808080U) == 0;
}

/// NULs may pad a cell. One before a digit is valid UTF-8, but would make a number read as text.
std::size_t valid_length(std::string_view text) {
  if (!is_ascii(text)) text = text.substr(0, convert(text, "UTF-8", nullptr));
  for (std::size_t nul = text.find('\0'); nul != std::string_view::npos; nul = text.find('\0', nul + 1)) {
    if (nul + 1 < text.size() && is_digit(text[nul + 1])) return nul;
  }
  return text.size();
}

}  // namespace

shared_bytes decode(shared_bytes bytes, const std::string& encoding, int threads) {
  if (!same_word(encoding, "UTF-8")) {
    std::string text;
    if (convert(bytes.view, encoding, &text) < bytes.view.size()) refuse_after(text, encoding);
    bytes = share(std::move(text));
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.view.starts_with(byte_order_mark)) bytes.view.remove_prefix(byte_order_mark.size());
  if (bytes.view.ends_with('\x1A')) bytes.view.remove_suffix(1);  // The end of a file under DOS.

  const text_pieces pieces(bytes, bytes.view, threads);
  std::vector<std::size_t> valid(pieces.count());
  pieces.for_each([&](index_t piece) { valid[piece] = valid_length(pieces[piece]); });
  for (index_t piece = 0; piece < pieces.count(); ++piece) {
    if (valid[piece] < pieces[piece].size())
      refuse_after({bytes.view.data(), pieces[piece].data() + valid[piece]}, encoding);
  }
  return bytes;
}

}  // namespace paraxis::detail
