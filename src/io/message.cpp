#include "paraxis/io/message.hpp"

#include <algorithm>
#include <cstddef>

namespace paraxis::io {
namespace {

const char* option_name(hint_kind kind) {
  switch (kind) {
    case hint_kind::skip_rows:
      return "skip_rows";
    case hint_kind::separator:
      return "separator";
    case hint_kind::decimal:
      return "decimal";
    case hint_kind::header:
      return "header";
    case hint_kind::keep_totals:
      return "keep_totals";
    case hint_kind::encoding:
      return "encoding";
    case hint_kind::threads:
      return "threads";
    case hint_kind::row_names:
      return "row_names";
    case hint_kind::numeric:
      return "numeric";
    case hint_kind::transpose:
      return "transpose";
    case hint_kind::memory:
      return "piece_options::memory";
    case hint_kind::drop_rows:
      return "selection::rows";
    case hint_kind::drop_columns:
      return "selection::columns";
    case hint_kind::ignore_column:
      return "table_reader::ignore";
    case hint_kind::double_precision:
      return "double";
    case hint_kind::weights:
      return "row_weights";
    case hint_kind::format:
      return "format";
  }
  return "";
}

std::string in_library_words(const hint& advice) {
  using detail::concat;
  const std::string name = concat('`', option_name(advice.kind));
  if (const auto* on = std::get_if<bool>(&advice.value)) return name + (*on ? " = true`" : " = false`");
  if (const auto* mark = std::get_if<char>(&advice.value)) return concat(name, " = '", *mark, "'`");
  if (const auto* number = std::get_if<index_t>(&advice.value)) {
    return advice.kind == hint_kind::ignore_column ? concat(name, '(', *number, ")`")
                                                   : concat(name, " = ", *number, '`');
  }
  const auto* rows = std::get_if<std::vector<index_t>>(&advice.value);
  if (rows == nullptr) return name + '`';
  constexpr std::size_t most = 20;
  std::string list;
  for (std::size_t i = 0; i < std::min(rows->size(), most); ++i) list += concat((*rows)[i], ", ");
  return concat(name, "` (omit ", list, rows->size() > most ? "..., " : "", "counting from 0)");
}

}  // namespace

std::string message::text() const {
  std::string sentence;
  bool follows_hint = false;
  for (const auto& part : parts) {
    const auto* advice = std::get_if<hint>(&part);
    if (advice != nullptr && follows_hint) sentence += " and ";
    sentence += advice != nullptr ? in_library_words(*advice) : std::get<std::string>(part);
    follows_hint = advice != nullptr;
  }
  return sentence;
}

}  // namespace paraxis::io
