#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "paraxis/core/index.hpp"
#include "paraxis/core/names.hpp"
#include "paraxis/core/owned_text.hpp"
#include "paraxis/core/value_range.hpp"
#include "paraxis/data/view.hpp"
#include "paraxis/data/widening_view.hpp"
#include "paraxis/io/message.hpp"
#include "paraxis/io/shared_sparse.hpp"

namespace paraxis::detail {
struct table_data;
}

namespace paraxis::io {

enum class column_kind {
  numeric,    ///< Mostly numbers, or declared as numbers.
  row_names,  ///< As `read_options` says; or else an index, or the first text column if it is distinct.
  category,   ///< Any other text or codes, and ARFF's nominal attributes.
  empty,      ///< Missing in every row.
};

/// Part of a table, counted from 0, in the order wanted.
struct selection {
  std::optional<std::vector<index_t>> rows{};     ///< By default, all.
  std::optional<std::vector<index_t>> columns{};  ///< By default, the numeric ones.
};

/// A view, and what keeps its memory alive. In one that a table gave, the view alone does so too.
template <class T>
struct shared_matrix {
  matrix_view<const T, host_space> view;
  std::shared_ptr<const void> owner;
};

/// What `read_table` found in a file. It never changes, and copies share their contents.
/// Rows and columns count from 0; the header is not a row, and text columns are columns.
class table {
 public:
  explicit table(std::shared_ptr<const detail::table_data> data);

  /// Without the header and any skipped lines.
  [[nodiscard]] index_t rows() const;
  /// Text columns included.
  [[nodiscard]] index_t cols() const;

  /// How many of the file's rows come before these: 0, unless this is a piece from a `table_reader`.
  [[nodiscard]] index_t first_row() const;

  /// The header's name for a column or, where it has none, the column's number from 1.
  [[nodiscard]] std::string name(index_t column) const;
  /// What a column holds. Throws `invalid_input` if there is no such column.
  [[nodiscard]] column_kind kind(index_t column) const;

  /// Its place among the file's rows, from 1. Empty rows, which the table leaves out, are counted.
  [[nodiscard]] index_t row_number(index_t row) const;
  /// Its cell of the row names or, where the table has none, its number.
  [[nodiscard]] std::string row_name(index_t row) const;

  /// For each row, whether a numeric column holds a number in that range.
  [[nodiscard]] std::vector<bool> rows_within(index_t column, value_range range) const;

  /// A cell of the row names or of a category.
  [[nodiscard]] std::string_view text(index_t row, index_t column) const&;
  [[nodiscard]] detail::owned_text text(index_t row, index_t column) const&& {
    return {std::string(text(row, column))};
  }

  /// Whether that cell stands for no value, such as `NA`, or `?` in ARFF.
  [[nodiscard]] bool is_missing_text(index_t row, index_t column) const;

  /// The selected cells as float or double, real or `std::complex`, with NaN for missing ones. Nothing is
  /// copied where the file has that type and the selection is a run of adjacent columns over all rows. A
  /// sparse table is made dense.
  ///
  /// Throws `invalid_input` if the selection holds a cell that is not a number, a value that `T` cannot hold,
  /// or a row of totals. Such faults do no harm outside the selection.
  template <class T>
  [[nodiscard]] shared_matrix<T> numbers(const selection& part = {}) const;

  /// The same cells as float or double, without their zeros. A sparse table is not copied if it has that type
  /// and all of it is selected. Throws as `numbers` does.
  template <class T>
  [[nodiscard]] shared_sparse<T> sparse_numbers(const selection& part = {}) const;

  /// Whether the table holds only the entries that its file lists, and no other zeros.
  [[nodiscard]] bool is_sparse() const;

  /// `numbers<float>`, except that those of a narrow array stay as they are stored, for `kmeans` and `pca`.
  [[nodiscard]] widening_view floats(const selection& part = {}) const;

  /// Whether the file stores 16-bit floats or 8-bit integers.
  [[nodiscard]] bool is_narrow() const;

  /// Whether the file stores its numbers, or their real and imaginary parts, as float.
  [[nodiscard]] bool single_precision() const;

  /// Whether the file stores complex numbers, which `numbers` refuses to give as real ones.
  [[nodiscard]] bool is_complex() const;

  /// Whether the numbers lie in a file that is mapped into memory. See `read_options::map_arrays`.
  [[nodiscard]] bool is_mapped() const;
  /// Throws `invalid_input` if that file has changed since it was opened.
  void require_unchanged() const;

  /// Where a person finds a cell, such as `line 7 (row "Clay"), column "mass"`.
  [[nodiscard]] std::string locate(index_t row, index_t column) const;

  /// What the reader assumed, skipped, rounded or took for text, in sentences for a person.
  [[nodiscard]] const std::vector<std::string>& notes() const&;
  [[nodiscard]] std::vector<std::string> notes() const&& { return notes(); }
  /// The same notes in parts, for an application that has its own names for the options.
  [[nodiscard]] std::vector<message> note_messages() const;

 private:
  std::shared_ptr<const detail::table_data> data_;
  std::shared_ptr<const std::vector<std::string>> note_texts_;
};

/// A table of floats or doubles that are already in memory, and are not copied. Without an `owner` they must
/// outlive it. Any row names are one more column, after the numbers.
template <class T>
[[nodiscard]] table make_table(shared_matrix<T> values, const table_names& names = {});

}  // namespace paraxis::io

PARAXIS_END_HEADER
