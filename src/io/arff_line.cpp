#include "arff_line.hpp"

#include <algorithm>

#include "cell.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

bool is_blank(char c) {
  return static_cast<unsigned char>(c) <= ' ';
}

bool ends_word(char c) {
  return is_blank(c) || c == ',' || c == '{' || c == '}' || c == '%';
}

char unescape(char c) {
  if (c == 'n') return '\n';
  if (c == 'r') return '\r';
  return c == 't' ? '\t' : c;
}

}  // namespace

bool arff_line::read(line_cursor& cursor) {
  while (!cursor.rest.empty()) {
    number_ = cursor.line;
    whole_ = rest_ = trim(cursor.take());
    require_line_fits(whole_.size(), number_);
    skip_blanks();
    if (!ended()) return true;
  }
  return false;
}

std::string arff_line::describe() const {
  return concat("line ", number_, " (", excerpt(whole_), ')');
}

bool arff_line::take(char mark) {
  if (!at(mark)) return false;
  rest_.remove_prefix(1);
  skip_blanks();
  return true;
}

arff_word arff_line::take_word() {
  arff_word word{.text = {}, .quoted = at('\'') || at('"')};
  if (word.quoted) {
    take_quoted();
    word.text = unquoted_;
  } else {
    word.text = {rest_.begin(), std::find_if(rest_.begin(), rest_.end(), ends_word)};
    rest_.remove_prefix(word.text.size());
  }
  skip_blanks();
  return word;
}

std::string_view arff_line::phrase() const {
  if (at('\'') || at('"')) return {};
  const std::string_view words = rest_.substr(0, rest_.find_first_of(",{}%\t"));
  return words.substr(0, words.find_last_not_of(' ') + 1);
}

std::string_view arff_line::take_phrase() {
  const std::string_view words = phrase();
  rest_.remove_prefix(words.size());
  skip_blanks();
  return words;
}

bool arff_line::has_comment(std::string_view start) try {
  arff_line line;
  line.rest_ = start;
  line.skip_blanks();
  while (!line.ended()) {
    if (!line.take(',') && !line.take('{') && !line.take('}')) line.take_word();
  }
  return line.at('%');
} catch (const invalid_input&) {
  return false;  // It ends within quotes.
}

void arff_line::skip_blanks() {
  while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
}

void arff_line::take_quoted() {
  unquoted_.clear();
  std::size_t end = 1;
  for (; end < rest_.size() && rest_[end] != rest_.front(); ++end) {
    const bool escaped = rest_[end] == '\\' && end + 1 < rest_.size();
    unquoted_ += escaped ? unescape(rest_[++end]) : rest_[end];
  }
  if (end == rest_.size() || (end + 1 < rest_.size() && !ends_word(rest_[end + 1]))) {
    refuse("line ", number_, ": the quote that opens ", excerpt(rest_),
           " is not closed at the end of a value; a quote within one needs a backslash before it");
  }
  rest_.remove_prefix(end + 1);
}

}  // namespace paraxis::detail
