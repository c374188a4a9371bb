#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "paraxis/data/row_source.hpp"
#include "paraxis/io/read.hpp"

namespace paraxis::detail {
class piece_reader;
}

namespace paraxis::io {

/// What a `table_reader` throws for Matrix Market and .npz, whose entries need not come row by row.
class whole_file_needed : public invalid_input {
 public:
  /// `kind` names the format.
  explicit whole_file_needed(const std::string& kind) : invalid_input(kind + " cannot be read in pieces") {}
};

struct piece_options {
  /// About the most bytes that the reader and its latest piece take together. At least 64 KiB.
  std::size_t memory = std::size_t{64} << 20U;
  /// Read only this part of a file, from 0. In order, the parts are all its rows; any may be empty.
  int part = 0;
  /// How many parts the file is cut into.
  int parts = 1;
  /// Read a text file through once first, so that all its rows, and not the first ones, settle the columns'
  /// kinds and where it is cut into parts.
  bool survey = false;
};

/// Reads what `read_table` reads, a piece at a time, but cannot `transpose`. Copies, and its `source`, share
/// one position in the file.
///
/// Throws `invalid_input` as `read_table` does, but only on reaching the fault, and also if the file changes,
/// or if later rows contradict what the first ones showed.
class table_reader {
 public:
  /// Opens the file and reads its head. Throws `invalid_input` as `read_table` does.
  explicit table_reader(const std::filesystem::path& path, const read_options& options = {},
                        const piece_options& pieces = {});
  /// For the rest of a stream, which must outlive the reader.
  explicit table_reader(std::istream& input, const read_options& options = {},
                        const piece_options& pieces = {});

  /// The file's first rows, whatever the part. Every piece has these columns, of these kinds.
  [[nodiscard]] table head() const;

  /// The next rows, or nothing at the end. A piece's messages name the file's own lines and rows.
  [[nodiscard]] std::optional<table> next();

  /// True for a NumPy array, whose rows need no parsing and are known in number.
  [[nodiscard]] bool is_array() const;

  /// False for a pipe or a stream.
  [[nodiscard]] bool can_rewind() const;
  /// Goes back to the first row. Throws `invalid_input` if it cannot, or if the file has changed.
  void rewind();

  /// Of the part. For text it is an estimate until a pass has ended, and unknown for a long stream.
  [[nodiscard]] std::optional<index_t> expected_rows() const;

  /// What has been assumed or skipped so far.
  [[nodiscard]] std::vector<std::string> notes() const;
  /// The same notes in parts, for an application that has its own names for the options.
  [[nodiscard]] std::vector<message> note_messages() const;

  /// Once a pass has ended: whether it skipped empty rows, which leave gaps in the rows' numbers.
  [[nodiscard]] bool has_skipped_rows() const;

  /// After a refusal: whether later rows contradicted the first ones, so that a `survey` might succeed.
  [[nodiscard]] bool needs_survey() const;

  /// Says that a column is of no use, so that it is no fault if numbers follow the head's text or empty
  /// cells.
  void ignore(index_t column);

  /// The remaining rows of these columns, by default the numeric ones, as float or double.
  template <class T = double>
  [[nodiscard]] row_source<T> source(const std::optional<std::vector<index_t>>& columns = {});

 private:
  std::shared_ptr<detail::piece_reader> reader_;
};

}  // namespace paraxis::io

PARAXIS_END_HEADER
