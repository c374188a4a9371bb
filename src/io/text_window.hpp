#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "byte_input.hpp"
#include "decode.hpp"

namespace paraxis::detail {

/// Counts the bytes of a text as they are in UTF-8.
struct byte_range {
  static constexpr index_t file_end = std::numeric_limits<index_t>::max();

  index_t begin = 0;
  index_t end = file_end;
};

/// Slides over a text in any encoding, and shows a few whole lines at a time as UTF-8.
class text_window {
 public:
  /// Only a range of UTF-8 may end before the file does.
  text_window(byte_input& input, const std::string& encoding, byte_range range = {});

  /// The lines that fit in `size` bytes, or else one. Empty at the end. They last until the next call.
  std::string_view peek(std::size_t size);

  /// Moves past bytes that `peek` has shown.
  void drop(std::size_t bytes);

  [[nodiscard]] index_t position() const { return position_; }
  /// Whether nothing follows these bytes of the last `peek`.
  [[nodiscard]] bool ends_after(std::size_t bytes) const { return has_ended_ && held().size() == bytes; }

 private:
  [[nodiscard]] std::string_view held() const { return {text_.data() + dropped_, text_.size() - dropped_}; }
  void fill(std::size_t size);
  void append_input(std::string& bytes, index_t count);

  byte_input& input_;
  index_t position_;
  byte_range unread_;
  bool has_ended_ = false;
  std::string text_;
  std::size_t dropped_ = 0;

  // For other encodings than UTF-8.
  std::string encoding_;
  std::optional<decoder> decoder_;
  std::string undecoded_;
  index_t line_ = 1;
};

}  // namespace paraxis::detail
