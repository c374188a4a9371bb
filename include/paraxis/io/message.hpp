#pragma once

#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "paraxis/core/error.hpp"
#include "paraxis/core/index.hpp"

namespace paraxis::io {

/// What a caller can change. Those without a comment are fields of `read_options`.
enum class hint_kind {
  skip_rows,
  separator,
  decimal,
  header,
  keep_totals,
  encoding,
  threads,
  row_names,
  numeric,
  transpose,
  memory,            ///< `piece_options::memory`.
  drop_rows,         ///< Leave rows out of the selection.
  drop_columns,      ///< Leave a column out of the selection.
  ignore_column,     ///< `table_reader::ignore`.
  double_precision,  ///< Ask for the numbers as double.
  weights,           ///< Give a column to the fit as its weights.
  format,
};

/// An option that a message names.
struct hint {
  hint_kind kind;
  /// The value that would help, if one is known: in the option's own type, and a list for `drop_rows`.
  /// Rows and columns are the file's, from 0.
  std::variant<std::monostate, bool, char, index_t, std::vector<index_t>> value{};
  /// For `drop_rows`, each one's `table::row_number`.
  std::vector<index_t> row_numbers{};

  bool operator==(const hint&) const = default;
};

/// A sentence that keeps the options it names apart from its text, so that an application can put its own
/// flags or controls in their place.
struct message {
  /// In order. Hints with no text between them are meant to be used together.
  std::vector<std::variant<std::string, hint>> parts{};

  /// The whole sentence, with the library's names for the options.
  [[nodiscard]] std::string text() const;

  bool operator==(const message&) const = default;
};

/// A reader's refusal that may name options. `what()` is `reason().text()`.
class read_error : public invalid_input {
 public:
  /// Words `what()` from the reason.
  explicit read_error(message reason)
      : invalid_input(reason.text()), reason_(std::make_shared<const message>(std::move(reason))) {}

  /// The message in parts. It lasts as long as the exception.
  [[nodiscard]] const message& reason() const noexcept { return *reason_; }

 private:
  std::shared_ptr<const message> reason_;  // Shared, since copying an exception must not throw.
};

}  // namespace paraxis::io
