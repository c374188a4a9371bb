#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>
#include <future>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cell.hpp"
#include "compressed_rows.hpp"
#include "line_numbers.hpp"
#include "paraxis/io/table.hpp"
#include "text.hpp"

namespace paraxis::detail {

class byte_input;

struct table_column {
  std::string name;
  io::column_kind kind = io::column_kind::numeric;
  index_t slot = 0;                ///< A numeric column's place in `table_data::values`.
  string_list text;                ///< A text column's cells.
  bool is_index = false;           ///< Text by its name or an option, whatever its cells hold.
  bool has_capital_codes = false;  ///< Then NA is one of them.

  [[nodiscard]] bool is_text() const {
    return kind == io::column_kind::row_names || kind == io::column_kind::category;
  }
};

/// `column "mass"`, or by its number.
inline std::string describe_column(const std::string& name, index_t column) {
  return "column " + (name.empty() ? std::to_string(column + 1) : excerpt(name));
}

/// A row's index, and the number that a person knows it by. As a count: of rows, and of numbers used up.
struct row_place {
  index_t row = 0;
  index_t number = 0;

  bool operator==(const row_place&) const = default;
};

inline hint leaving_out(const std::vector<row_place>& rows) {
  std::vector<index_t> indices;
  std::vector<index_t> numbers;
  for (const auto [row, number] : rows) {
    indices.push_back(row);
    numbers.push_back(number);
  }
  return {hint_kind::drop_rows, indices, numbers};
}

inline io::message rounded_integers_note() {
  return compose("integers of 2^53 or more were rounded to about 16 digits");
}

/// A cell of a numeric column that is neither a number nor missing.
struct bad_cell {
  index_t row;
  index_t column;
  std::string text;
};

/// The type that a real one reads as, or that of a complex one's two parts.
template <class T>
using part_of = decltype(std::real(widened_type<T>{}));

template <class T>
inline constexpr bool has_two_parts = sizeof(T) == 2 * sizeof(part_of<T>);

/// A piece's place in its file. What lies before a part of a text is counted only if it is asked for.
struct piece_origin {
  index_t rows_within_part = 0;
  index_t numbers_within_part = 0;
  std::shared_future<row_place> before_part{};
  std::shared_future<index_t> lines_before_part{};

  [[nodiscard]] index_t row() const {
    return rows_within_part + (before_part.valid() ? before_part.get().row : 0);
  }
  [[nodiscard]] index_t number(index_t within_piece) const {
    return within_piece + numbers_within_part + (before_part.valid() ? before_part.get().number : 0);
  }
  [[nodiscard]] index_t line(index_t within_part) const {
    return within_part + (lines_before_part.valid() ? lines_before_part.get() : 0);
  }
};

struct table_data {
  /// The numeric columns.
  std::variant<io::shared_matrix<float>, io::shared_matrix<double>, io::shared_matrix<std::complex<float>>,
               io::shared_matrix<std::complex<double>>, io::shared_matrix<float16>,
               io::shared_matrix<std::int8_t>, io::shared_matrix<std::uint8_t>, io::shared_sparse<float>,
               io::shared_sparse<double>>
      values;
  piece_origin origin{};
  std::shared_ptr<const byte_input> mapped_file{};  ///< If the values lie in it.

  // The rest is for text; an array leaves it empty.
  std::vector<table_column> columns{};
  std::optional<index_t> names_column{};
  line_numbers lines{};      ///< Empty once it is transposed.
  line_numbers numbers{};    ///< From 1 within the piece, counting empty rows.
  bool is_declared = false;  ///< As in ARFF: nothing was guessed, and missing text is empty.
  number_format format{};
  std::vector<bad_cell> bad_cells{};    ///< In reading order; NaN in `values`.
  std::vector<row_place> total_rows{};  ///< Of the whole file, as far as they are known.
  note_list notes{};

  [[nodiscard]] index_t line_of(index_t row) const { return origin.line(lines[row]); }

  /// For a text's table, dense or sparse, which holds doubles.
  [[nodiscard]] double number_at(index_t row, index_t slot) const {
    const auto* sparse = std::get_if<io::shared_sparse<double>>(&values);
    return sparse != nullptr ? (*sparse)(row, slot)
                             : std::get<io::shared_matrix<double>>(values).view(row, slot);
  }
};

/// Hands a vector's elements to a matrix that keeps them alive.
template <class T>
io::shared_matrix<T> share_matrix(std::vector<T> elements, index_t rows, index_t cols, storage_order order) {
  auto owner = std::make_shared<const std::vector<T>>(std::move(elements));
  return {host_view(owner->data(), rows, cols, order), owner};
}

}  // namespace paraxis::detail
