#pragma once

#include <iconv.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "bytes.hpp"
#include "paraxis/io/read.hpp"
#include "records.hpp"

namespace paraxis::detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
inline constexpr char dos_ending = '\x1A';

inline bool is_utf8(std::string_view encoding) {
  return same_word(encoding, "UTF-8");
}

/// Turns successive bytes into UTF-8.
class decoder {
 public:
  explicit decoder(const std::string& encoding);

  /// Appends what it can to `text`, if that is given. Returns how many bytes made whole, valid characters.
  std::size_t convert(std::string_view bytes, std::string* text);
  /// At the end. Some encodings hold a letter back in case an accent follows.
  void flush(std::string& text);

 private:
  std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> to_utf8_;
};

/// Blames the line on which the valid text ends.
[[noreturn]] void refuse_encoding(line_cursor valid, const std::string& encoding);

/// Refuses what is not UTF-8, except in ARFF's comments. The text starts on `line` of its file.
void require_text(const shared_bytes& text, index_t line, const io::read_options& options, bool is_arff);

/// The options, with the encoding of any byte order mark that the file starts with.
io::read_options with_marked_encoding(io::read_options options, std::string_view top);

/// The bytes as UTF-8, without a byte-order mark. They have yet to pass `require_text`.
shared_bytes decode(shared_bytes bytes, const std::string& encoding);

}  // namespace paraxis::detail
