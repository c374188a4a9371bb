#include "text_window.hpp"

#include <algorithm>
#include <utility>

#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

constexpr std::size_t least_read = 1U << 16U;

}  // namespace

text_window::text_window(byte_input& input, const std::string& encoding, byte_range range)
    : input_(input), position_(range.begin), unread_(range), encoding_(encoding) {
  if (is_utf8(encoding)) return;
  decoder_.emplace(encoding);
  position_ = unread_.begin = 0;
  while (position_ < range.begin && !ends_after(0))
    drop(std::min<std::size_t>(peek(least_read).size(), range.begin - position_));
}

std::string_view text_window::peek(std::size_t size) {
  for (std::size_t reach = size;; reach = std::min(2 * reach, longest_line + 1)) {
    fill(reach + 1);  // One more shows whether a CR is half of a CRLF.
    const std::string_view text = held();
    if (text.size() <= size) return text;
    const std::string_view within = text.substr(0, reach);
    const std::size_t ending = reach == size ? within.find_last_of("\r\n") : within.find_first_of("\r\n");
    if (ending != std::string_view::npos)
      return text.substr(0, ending + (text.substr(ending, 2) == "\r\n" ? 2 : 1));
    require_line_fits(within.size(), 0);
    if (text.size() <= reach) return text;
  }
}

void text_window::drop(std::size_t bytes) {
  if (decoder_) line_ += count_lines(held().substr(0, bytes)) - 1;
  dropped_ += bytes;
  position_ += static_cast<index_t>(bytes);
}

void text_window::fill(std::size_t size) {
  constexpr std::size_t longest_character = 16;
  while (held().size() < size && !has_ended_) {
    text_.erase(0, std::exchange(dropped_, 0));
    if (decoder_) {
      append_input(undecoded_, least_read);
      undecoded_.erase(0, decoder_->convert(undecoded_, &text_));
      if (has_ended_) decoder_->flush(text_);
      if (undecoded_.size() > (has_ended_ ? 0 : longest_character))
        refuse_encoding({text_, line_}, encoding_);
    } else {
      text_.reserve(size + least_read);
      append_input(text_, static_cast<index_t>(std::max(size - text_.size(), least_read)));
    }
    if (has_ended_ && text_.ends_with(dos_ending)) text_.pop_back();
  }
}

void text_window::append_input(std::string& bytes, index_t count) {
  const std::size_t before = bytes.size();
  bytes.resize(before + std::min(count, unread_.end - unread_.begin));
  const index_t read = input_.read(unread_.begin, std::span(bytes).subspan(before));
  bytes.resize(before + read);
  unread_.begin += read;
  has_ended_ = read < count;
}

}  // namespace paraxis::detail
