#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "paraxis/core/error.hpp"
#include "paraxis/core/memory.hpp"
#include "paraxis/io/message.hpp"

namespace paraxis::detail {

/// Many short strings in one allocation.
class string_list {
 public:
  [[nodiscard]] std::size_t size() const { return ends_.size(); }

  std::string_view operator[](std::size_t index) const {
    const std::size_t start = index == 0 ? 0 : ends_[index - 1];
    return {characters_.data() + start, ends_[index] - start};
  }

  void push_back(std::string_view text) {
    characters_.append(text);
    ends_.push_back(characters_.size());
  }

  void append(const string_list& later) {
    for (const std::size_t end : later.ends_) ends_.push_back(characters_.size() + end);
    characters_ += later.characters_;
  }

  /// Makes room to grow by this factor, or somewhat more.
  void reserve_times(std::size_t factor) {
    characters_.reserve(characters_.size() * (factor + factor / 2));
    ends_.reserve(ends_.size() * (factor + factor / 8));
    prefer_huge_pages(characters_.data(), static_cast<double>(characters_.capacity()));
    prefer_huge_pages(ends_.data(), bytes_of<std::size_t>(static_cast<index_t>(ends_.capacity()), 1));
  }

  void clear() {
    characters_.clear();
    ends_.clear();
  }

 private:
  std::string characters_;
  std::vector<std::size_t> ends_;
};

// Unlike <cctype>, these ignore the locale.
constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_capital(char c) {
  return c >= 'A' && c <= 'Z';
}

constexpr char to_lower(char c) {
  return is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c;
}

inline std::string in_lower_case(std::string_view text) {
  std::string lowered(text);
  std::ranges::transform(lowered, lowered.begin(), to_lower);
  return lowered;
}

inline bool all_digits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

inline bool same_word(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return to_lower(x) == to_lower(y); });
}

template <class Words>
bool is_one_of(std::string_view text, const Words& words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return same_word(text, word); });
}

/// A user's text in quotes for a message, cut short between two characters if it is long.
inline std::string excerpt(std::string_view text) {
  const auto continues = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && continues(text[length])) --length;
  std::string shown(text.substr(0, length));
  std::replace(shown.begin(), shown.end(), '\0', ' ');  // It would end the message.
  return concat('"', shown, length < text.size() ? "...\"" : "\"");
}

/// "1 cell", "2 cells".
template <class Count>
std::string count_of(Count count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

using io::hint;
using io::hint_kind;
using note_list = std::vector<io::message>;

inline void add_part(io::message& whole, const hint& advice) {
  whole.parts.emplace_back(advice);
}

inline void add_part(io::message& whole, hint_kind option) {
  whole.parts.emplace_back(hint{option});
}

inline void add_part(io::message& whole, const io::message& more) {
  whole.parts.insert(whole.parts.end(), more.parts.begin(), more.parts.end());
}

template <class Printable>
void add_part(io::message& whole, const Printable& text) {
  whole.parts.emplace_back(concat(text));
}

/// Like `concat`, but a part may also be a `hint`, a `hint_kind` or another message. Options must be named
/// this way, and never in the text, so that an application can word them.
template <class... Parts>
io::message compose(const Parts&... parts) {
  io::message whole;
  (add_part(whole, parts), ...);
  return whole;
}

inline std::vector<std::string> texts_of(const note_list& notes) {
  std::vector<std::string> texts(notes.size());
  std::ranges::transform(notes, texts.begin(), &io::message::text);
  return texts;
}

template <class Part>
concept names_options =
    std::same_as<Part, hint> || std::same_as<Part, hint_kind> || std::same_as<Part, io::message>;

/// Takes what `compose` takes.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  if constexpr ((names_options<Parts> || ...)) {
    throw io::read_error(compose(parts...));
  } else {
    throw invalid_input(concat(parts...));
  }
}

}  // namespace paraxis::detail
