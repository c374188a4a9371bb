#include "decode.hpp"

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "arff_line.hpp"
#include "pieces.hpp"
#include "records.hpp"
#include "text.hpp"

namespace paraxis::detail {
namespace {

iconv_t open_converter(const std::string& encoding) {
  if (encoding.empty()) refuse(hint_kind::encoding, " needs a name");  // iconv would take the locale's.
  iconv_t handle = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(handle) == -1) {
    refuse(hint_kind::encoding, ' ', excerpt(encoding), " is unknown; `iconv -l` prints the names");
  }
  return handle;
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

/// glibc's iconv lets numbers past Unicode's last, U+10FFFF, pass for characters.
std::string_view within_unicode(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (static_cast<unsigned char>(text[at]) >= 0xF4 && text.substr(at, 2) >= "\xF4\x90")
      return text.substr(0, at);
  }
  return text;
}

/// NULs may pad a cell. One before a digit is valid UTF-8, but would make a number read as text.
std::size_t valid_length(std::string_view text) {
  if (!is_ascii(text)) text = within_unicode(text.substr(0, decoder("UTF-8").convert(text, nullptr)));
  for (std::size_t nul = text.find('\0'); nul != std::string_view::npos; nul = text.find('\0', nul + 1)) {
    if (nul + 1 < text.size() && is_digit(text[nul + 1])) return nul;
  }
  return text.size();
}

std::size_t valid_length_outside_comments(std::string_view text) {
  if (valid_length(text) == text.size()) return text.size();
  for (line_cursor cursor{text}; !cursor.rest.empty();) {
    const std::string_view line = cursor.take();
    const std::size_t valid = valid_length(line);
    if (valid < line.size() && !arff_line::has_comment(line.substr(0, valid)))
      return line.data() - text.data();
  }
  return text.size();
}

}  // namespace

decoder::decoder(const std::string& encoding) : to_utf8_(open_converter(encoding), iconv_close) {}

std::size_t decoder::convert(std::string_view bytes, std::string* text) {
  std::string chunk(std::min<std::size_t>(4 * bytes.size() + 16, 1U << 16U), '\0');
  char* input = const_cast<char*>(bytes.data());  // iconv does not write there.
  std::size_t left = bytes.size();
  for (bool invalid = false; left > 0 && !invalid;) {
    char* output = chunk.data();
    std::size_t room = chunk.size();
    const bool stopped = iconv(to_utf8_.get(), &input, &left, &output, &room) == static_cast<std::size_t>(-1);
    invalid = stopped && errno != E2BIG;
    if (text != nullptr) text->append(chunk.data(), output);
  }
  return bytes.size() - left;
}

void decoder::flush(std::string& text) {
  std::string held(16, '\0');
  char* output = held.data();
  std::size_t room = held.size();
  iconv(to_utf8_.get(), nullptr, nullptr, &output, &room);
  text.append(held.data(), output);
}

io::read_options with_marked_encoding(io::read_options options, std::string_view top) {
  using namespace std::string_view_literals;
  if (top.starts_with(byte_order_mark)) options.encoding = "UTF-8";
  if (top.starts_with("\xFF\xFE") || top.starts_with("\xFE\xFF")) options.encoding = "UTF-16";
  if (top.starts_with("\xFF\xFE\0\0"sv) || top.starts_with("\0\0\xFE\xFF"sv)) options.encoding = "UTF-32";
  return options;
}

void refuse_encoding(line_cursor valid, const std::string& encoding) {
  refuse("line ", valid.line - 1 + count_lines(valid.rest), " is not ", encoding,
         " text; name the file's encoding with ", hint_kind::encoding, ", such as latin1, cp1252 or utf-16");
}

void require_text(const shared_bytes& text, index_t line, const io::read_options& options, bool is_arff) {
  const text_pieces pieces(text, text.view, options.threads);
  std::vector<std::size_t> valid(pieces.count());
  pieces.for_each([&](index_t piece) {
    valid[piece] = (is_arff ? valid_length_outside_comments : valid_length)(pieces[piece]);
  });
  for (index_t piece = 0; piece < pieces.count(); ++piece) {
    if (valid[piece] < pieces[piece].size())
      refuse_encoding({{text.view.data(), pieces[piece].data() + valid[piece]}, line}, options.encoding);
  }
}

shared_bytes decode(shared_bytes bytes, const std::string& encoding) {
  if (!is_utf8(encoding)) {
    std::string text;
    decoder converter(encoding);
    if (converter.convert(bytes.view, &text) < bytes.view.size()) refuse_encoding({text}, encoding);
    converter.flush(text);
    bytes = share(std::move(text));
  }
  if (bytes.view.starts_with(byte_order_mark)) bytes.view.remove_prefix(byte_order_mark.size());
  if (bytes.view.ends_with(dos_ending)) bytes.view.remove_suffix(1);
  return bytes;
}

}  // namespace paraxis::detail
