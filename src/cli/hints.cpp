#include "hints.hpp"

#include <algorithm>
#include <cstddef>
#include <variant>

#include "command.hpp"

namespace cli {
namespace {

using paraxis::io::hint;
using paraxis::io::hint_kind;

bool has_numerals_for_names = false;

const char* flag_for(const hint& advice) {
  switch (advice.kind) {
    case hint_kind::skip_rows:
      return "--skip-rows";
    case hint_kind::separator:
      return "--separator";
    case hint_kind::decimal:
      return "--decimal";
    case hint_kind::header:
      return advice == hint{hint_kind::header, false} ? "--no-header" : "--header";
    case hint_kind::keep_totals:
      return "--keep-totals";
    case hint_kind::encoding:
      return "--encoding";
    case hint_kind::threads:
      return "--threads";
    case hint_kind::row_names:
      return "--row-names";
    case hint_kind::numeric:
      return "--columns";
    case hint_kind::transpose:
      return "--transpose";
    case hint_kind::memory:
      return "--memory";
    case hint_kind::drop_rows:
      return "--drop-rows";
    case hint_kind::drop_columns:
    case hint_kind::ignore_column:
      return "--drop";
    case hint_kind::double_precision:
      return "--dtype f64";
    case hint_kind::weights:
      return "--weights";
    case hint_kind::format:
      return "--format";
  }
  return "";
}

/// The flag and its value. The program counts rows and columns from 1.
std::string as_typed(const hint& advice) {
  std::string typed = flag_for(advice);
  if (const auto* mark = std::get_if<char>(&advice.value)) {
    typed += *mark == ' ' ? " space" : *mark == ';' ? " ';'" : sentence(' ', *mark);
  } else if (const auto* number = std::get_if<index_t>(&advice.value)) {
    typed += sentence(' ', advice.kind == hint_kind::ignore_column ? *number + 1 : *number);
  }
  constexpr std::size_t most = 200;
  const std::vector<index_t>& rows = advice.row_numbers;
  for (std::size_t i = 0; i < std::min(rows.size(), most); ++i)
    typed += sentence(i == 0 ? ' ' : ',', has_numerals_for_names ? "number:" : "", rows[i]);
  if (rows.size() > most) typed += ",...";
  return typed;
}

}  // namespace

void learn_row_names(const paraxis::io::table& table) {
  has_numerals_for_names = false;
  for (index_t row = 0; row < std::min<index_t>(table.rows(), 1000); ++row) {
    const std::string name = table.row_name(row);
    if (to_number<index_t>(name) && name != std::to_string(table.row_number(row)))
      has_numerals_for_names = true;
  }
}

std::string with_flags(const paraxis::io::message& message) {
  std::string text;
  bool follows_hint = false;
  for (const auto& part : message.parts) {
    const auto* advice = std::get_if<hint>(&part);
    if (advice != nullptr && follows_hint) text += ' ';
    text += advice != nullptr ? as_typed(*advice) : std::get<std::string>(part);
    follows_hint = advice != nullptr;
  }
  return text;
}

std::vector<std::string> with_flags(const std::vector<paraxis::io::message>& messages) {
  std::vector<std::string> texts(messages.size());
  std::ranges::transform(messages, texts.begin(), [](const auto& each) { return with_flags(each); });
  return texts;
}

std::string with_flags(const std::exception& error) {
  const auto* refusal = dynamic_cast<const paraxis::io::read_error*>(&error);
  if (refusal != nullptr) return with_flags(refusal->reason());
  constexpr std::string_view options = "max_iterations or tol";
  std::string text = error.what();
  if (text.ends_with(options))
    text.replace(text.size() - options.size(), options.size(), "--max-iter or --tol");
  return text;
}

}  // namespace cli
