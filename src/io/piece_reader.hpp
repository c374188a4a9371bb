#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "byte_input.hpp"
#include "paraxis/core/memory.hpp"
#include "table_data.hpp"

namespace paraxis::detail {

/// What `io::table_reader` needs of a format.
class piece_reader {
 public:
  explicit piece_reader(std::shared_ptr<byte_input> input) : input_(std::move(input)) {}
  virtual ~piece_reader() = default;

  [[nodiscard]] virtual std::shared_ptr<const table_data> head() const = 0;
  [[nodiscard]] virtual std::optional<index_t> expected_rows() const = 0;
  [[nodiscard]] virtual note_list notes() const { return notes_; }

  /// At least one row, or nothing at the end.
  virtual std::optional<table_data> next() = 0;
  [[nodiscard]] virtual bool has_skipped_rows() const { return false; }
  [[nodiscard]] virtual bool needs_survey() const { return false; }
  virtual void ignore(index_t /*column*/) {}

  /// Whether rows can be passed over without parsing them.
  [[nodiscard]] virtual bool can_skip() const { return false; }
  virtual void skip(index_t /*rows*/) {}

  [[nodiscard]] bool can_rewind() const { return input_->can_rewind(); }

  void rewind() {
    if (!can_rewind()) refuse("a pipe or stream can be read only once");
    input_->require_unchanged();
    restart();
  }

 protected:
  [[nodiscard]] byte_input& input() const { return *input_; }
  virtual void restart() = 0;

  void keep_notes(const table_data& piece) {
    for (const io::message& note : piece.notes) {
      if (std::ranges::find(notes_, note) == notes_.end()) notes_.push_back(note);
    }
  }

 private:
  std::shared_ptr<byte_input> input_;
  note_list notes_;
};

/// For an array, whose pieces may be widened to doubles.
inline index_t rows_in_a_piece(index_t cols, double row_bytes, std::size_t memory) {
  constexpr double largest_piece = 16e6;
  const auto room = static_cast<double>(memory);
  if (row_bytes > room)
    refuse("one row of the array takes ", describe_bytes(row_bytes), ", more than ", hint_kind::memory,
           " leaves for reading");
  return std::max<index_t>(std::min(room / 4, largest_piece) / bytes_of<double>(1, cols), 1);
}

/// Where a part starts among `count` things that are shared out evenly.
inline index_t start_of_part(index_t count, index_t part, index_t parts) {
  return count / parts * part + std::min(part, count % parts);
}

}  // namespace paraxis::detail
