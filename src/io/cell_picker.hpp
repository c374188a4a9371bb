#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <type_traits>
#include <utility>

#include "paraxis/core/memory.hpp"
#include "table_data.hpp"

// From a selection of a table's rows and columns to their numbers, or to a message that names the bad cell.
namespace paraxis::detail {

template <class T>
const T& at(const std::vector<T>& elements, index_t index) {
  return elements[static_cast<std::size_t>(index)];
}

inline void check_index(index_t index, index_t count, const char* noun) {
  if (index < 0 || index >= count) refuse("the table has no ", noun, ' ', index, " (counting from 0)");
}

/// It decides a complex number's range: the other part may underflow beside it.
template <class T>
double larger_part(T value) {
  return std::abs(std::imag(value)) > std::abs(std::real(value)) ? std::imag(value) : std::real(value);
}

template <class T, class Stored>
T converted(Stored value) {
  if constexpr (std::is_same_v<T, Stored>) {
    return value;
  } else {
    return static_cast<T>(static_cast<widened_type<Stored>>(value));
  }
}

inline std::string describe_column(const table_data& data, index_t column) {
  return describe_column(data.columns.empty() ? "" : at(data.columns, column).name, column);
}

inline std::string describe_row(const table_data& data, index_t row) {
  const std::string place =
      data.lines.empty() ? concat("row ", data.origin.row() + row + 1) : concat("line ", data.line_of(row));
  const std::string_view name = data.names_column ? at(data.columns, *data.names_column).text[row] : "";
  return name.empty() ? place : place + (data.lines.empty() ? " (" : " (row ") + excerpt(name) + ')';
}

/// A selection that has been checked against its table.
class cell_picker {
 public:
  cell_picker(const io::table& source, const table_data& data, const io::selection& part)
      : source_(source),
        data_(data),
        rows_(part.rows),
        columns_(part.columns ? *part.columns : numeric_columns()) {
    for (const index_t column : columns_) {
      if (source.kind(column) != io::column_kind::numeric) {
        refuse(describe_column(data, column), " is not numeric");
      }
      slots_.push_back(data.columns.empty() ? column : at(data.columns, column).slot);
    }
    if (rows_) {
      for (const index_t row : *rows_) check_index(row, source.rows(), "row");
    }
    if (!data.total_rows.empty() || !data.bad_cells.empty()) refuse_faults();
  }

  template <class T>
  [[nodiscard]] io::shared_matrix<T> pick() const {
    return std::visit([this](const auto& values) { return this->pick_from<T>(values); }, data_.values);
  }

  [[nodiscard]] widening_view pick_floats() const {
    const auto pick_stored =
        [this]<template <class> class Matrix, class Stored>(const Matrix<Stored>& values) {
          using kept = std::conditional_t<narrow_scalar<Stored>, Stored, float>;
          const io::shared_matrix<kept> picked = this->pick_from<kept>(values);
          return widening_view(picked.view.sharing(picked.owner));
        };
    return std::visit(pick_stored, data_.values);
  }

  template <class T>
  [[nodiscard]] io::shared_sparse<T> pick_sparse() const {
    if (const auto* all = std::get_if<io::shared_sparse<T>>(&data_.values);
        all != nullptr && !rows_ && std::ssize(slots_) == all->view.cols() && has_adjacent_slots())
      return *all;
    if (const auto* all = std::get_if<io::shared_sparse<float>>(&data_.values)) return copy_sparse<T>(*all);
    if (const auto* all = std::get_if<io::shared_sparse<double>>(&data_.values)) return copy_sparse<T>(*all);
    return compress(pick<T>());
  }

 private:
  [[nodiscard]] bool has_adjacent_slots() const {
    const auto gap = [](index_t a, index_t b) { return b != a + 1; };
    return !slots_.empty() && std::adjacent_find(slots_.begin(), slots_.end(), gap) == slots_.end();
  }

  template <class T>
  [[nodiscard]] static io::shared_sparse<T> compress(const io::shared_matrix<T>& dense) {
    if (dense.view.cols() > std::numeric_limits<std::int32_t>::max())
      refuse("a sparse table must have fewer than 2^31 columns");
    compressed_rows<T> picked{dense.view.cols()};
    for (index_t row = 0; row < dense.view.rows(); ++row) {
      for (index_t col = 0; col < picked.cols; ++col) picked.push_back(col, dense.view(row, col));
      picked.end_row();
    }
    return share_sparse(std::move(picked));
  }

  template <class T, class Stored>
  [[nodiscard]] io::shared_sparse<T> copy_sparse(const io::shared_sparse<Stored>& all) const {
    // A column may be picked several times: each of its places leads to the next.
    std::vector<index_t> first_place(all.view.cols(), -1);
    std::vector<index_t> next_place(slots_.size());
    for (index_t j = std::ssize(slots_); j-- > 0;) next_place[j] = std::exchange(first_place[slots_[j]], j);

    const index_t rows = rows_ ? std::ssize(*rows_) : all.view.rows();
    compressed_rows<T> picked{std::ssize(slots_)};
    for (index_t i = 0; i < rows; ++i) {
      const index_t row = rows_ ? at(*rows_, i) : i;
      for (index_t entry = all.offsets[row]; entry < all.offsets[row + 1]; ++entry) {
        for (index_t j = first_place[all.indices[entry]]; j >= 0; j = next_place[j]) {
          if constexpr (sizeof(T) < sizeof(Stored)) check_fits_float(all.values[entry], row, at(columns_, j));
          picked.push_back(j, static_cast<T>(all.values[entry]));
        }
      }
      picked.end_row();
    }
    return share_sparse(std::move(picked));
  }

  template <class T, class Stored>
  [[nodiscard]] io::shared_matrix<T> pick_from(const io::shared_sparse<Stored>& all) const {
    const io::shared_sparse<part_of<T>> picked = copy_sparse<part_of<T>>(all);
    const index_t rows = picked.view.rows();
    const index_t cols = picked.view.cols();
    std::vector<T> values =
        with_host_memory(bytes_of<T>(rows, cols), [&] { return std::vector<T>(rows * cols); });
    picked.for_each([&](index_t row, index_t col, T value) { values[row * cols + col] = value; });
    return share_matrix(std::move(values), rows, cols, row_major);
  }

  template <class T, class Stored>
  [[nodiscard]] io::shared_matrix<T> pick_from(const io::shared_matrix<Stored>& all) const {
    if constexpr (std::is_same_v<T, Stored>) {
      if (!rows_ && has_adjacent_slots()) {
        const auto& view = all.view;
        return {
            host_view(&view(0, slots_.front()), view.rows(), std::ssize(slots_), view.order(), view.stride()),
            all.owner};
      }
    }
    if constexpr (has_two_parts<Stored> && !has_two_parts<T>) {
      refuse("the array holds complex numbers, where real ones are needed");
    } else {
      return copy<T>(all.view);
    }
  }

  [[nodiscard]] std::vector<index_t> numeric_columns() const {
    std::vector<index_t> columns;
    for (index_t column = 0; column < source_.cols(); ++column) {
      if (source_.kind(column) == io::column_kind::numeric) columns.push_back(column);
    }
    return columns;
  }

  static std::vector<bool> mask(const std::vector<index_t>& indices, index_t count) {
    std::vector<bool> chosen(static_cast<std::size_t>(count));
    for (const index_t index : indices) chosen[static_cast<std::size_t>(index)] = true;
    return chosen;
  }

  void refuse_faults() const {
    const std::vector<bool> rows = rows_ ? mask(*rows_, source_.rows()) : std::vector<bool>();
    const std::vector<bool> columns = mask(columns_, source_.cols());
    const auto has_row = [&](index_t row) { return !rows_ || rows[static_cast<std::size_t>(row)]; };
    for (const row_place& total : data_.total_rows) {
      const index_t row = total.row - source_.first_row();
      if (row >= 0 && row < source_.rows() && has_row(row)) refuse_totals(row);
    }
    for (const bad_cell& cell : data_.bad_cells) {
      if (has_row(cell.row) && columns[static_cast<std::size_t>(cell.column)]) refuse_bad_cell(cell);
    }
  }

  [[noreturn]] void refuse_totals(index_t row) const {
    const std::size_t count = data_.total_rows.size();
    refuse(describe_row(data_, row), " looks like a total or summary of other rows",
           count > 1 ? concat(", one of ", count, "; leave them") : "; leave it", " out with ",
           leaving_out(data_.total_rows), ", or pass ", hint{hint_kind::keep_totals, true},
           " if it is an observation",
           data_.total_rows.back().row + 1 - source_.first_row() < source_.rows()
               ? "; check the rows below it too"
               : "");
  }

  [[nodiscard]] bool has_only_words(index_t row) const {
    const auto& values = std::get<io::shared_matrix<double>>(data_.values).view;
    for (index_t col = 0; col < values.cols(); ++col) {
      if (!std::isnan(values(row, col))) return false;
    }
    // pandas writes the index's name on a line of its own, below two rows of names.
    return (source_.first_row() + row < 3 && data_.names_column) ||
           std::ranges::binary_search(data_.bad_cells, row, {}, &bad_cell::row);
  }

  [[noreturn]] void refuse_bad_cell(const bad_cell& cell) const {
    const std::string place = source_.locate(cell.row, cell.column) + ": " + excerpt(cell.text);
    if (data_.is_declared) refuse(place, ' ', explain_bad_plain_number(cell.text));
    // Further down, skipping to this line would lose the rows above it.
    const bool could_be_header =
        source_.first_row() + cell.row == 0 && !data_.lines.empty() && data_.line_of(0) > 1;
    const bool has_company = std::get<io::shared_matrix<double>>(data_.values).view.cols() > 1;
    std::vector<row_place> wordy;
    for (index_t row = cell.row; row < source_.rows() && has_only_words(row); ++row)
      wordy.push_back({source_.first_row() + row, source_.row_number(row)});
    if (wordy.empty() || !(has_company || could_be_header) || resembles_number(cell.text) ||
        holds_several_numbers(cell.text))
      refuse(place, ' ', explain_bad_number(cell.text, data_.format));
    refuse(place, " is not a number, nor is the rest of its row; if the row holds units or remarks, pass ",
           leaving_out(wordy),
           could_be_header
               ? compose("; if it is the header, pass ", hint{hint_kind::skip_rows, data_.line_of(0) - 1})
               : io::message());
  }

  template <class T, class Stored>
  [[nodiscard]] io::shared_matrix<T> copy(matrix_view<const Stored, host_space> all) const {
    const index_t rows = rows_ ? std::ssize(*rows_) : all.rows();
    const index_t cols = std::ssize(slots_);
    std::vector<T> values;
    with_host_memory(bytes_of<T>(rows, cols), [&] { values.reserve(static_cast<std::size_t>(rows * cols)); });
    const auto take = [&](index_t i, index_t j) {
      const index_t row = rows_ ? at(*rows_, i) : i;
      const Stored value = all(row, at(slots_, j));
      if constexpr (sizeof(part_of<T>) < sizeof(part_of<Stored>))
        check_fits_float(larger_part(value), row, at(columns_, j));
      values.push_back(converted<T>(value));
    };
    // No narrow value is a fault, whose order would matter, so they go the way that memory runs.
    const storage_order order = narrow_scalar<Stored> ? all.order() : row_major;
    for_each_stored(packed_ref(values.data(), rows, cols, order), take);
    return share_matrix(std::move(values), rows, cols, order);
  }

  void check_fits_float(double value, index_t row, index_t column) const {
    constexpr double largest = std::numeric_limits<float>::max();
    constexpr double smallest = std::numeric_limits<float>::min();
    const double size = std::abs(value);
    if ((size > largest && std::isfinite(size)) || (size > 0 && size < smallest)) {
      refuse(source_.locate(row, column), ": ", value, " is beyond the range of f32; use ",
             hint_kind::double_precision);
    }
  }

  const io::table& source_;
  const table_data& data_;
  const std::optional<std::vector<index_t>>& rows_;
  std::vector<index_t> columns_;
  std::vector<index_t> slots_;
};

}  // namespace paraxis::detail
