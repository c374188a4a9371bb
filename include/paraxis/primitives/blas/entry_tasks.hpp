#pragma once

#include <cstdint>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/number.hpp"
#include "paraxis/core/random.hpp"

// Element-wise tasks.
namespace paraxis::detail {

enum class matrix_part { whole, upper, unit_lower };

/// What happens to a matrix's entries while they are copied. Pointers are resident, or null for no change.
template <class S>
struct entry_changes {
  const index_t* source_rows = nullptr;  ///< Row i of the copy is this row of the source.
  const index_t* source_cols = nullptr;
  matrix_part part = matrix_part::whole;  ///< Of the source; the rest reads as the identity's or as zeros.
  bool conjugates = false;
  power_of_two<real_of<S>> scale{};
  const S* column_factors = nullptr;  ///< By column of the copy.
  const double* row_factors =
      nullptr;  ///< By row of the copy. A factor of 0 gives zeros, whatever the row holds.
};

template <class From, class To>
struct copy_entries {
  using S = working_of<From>;

  matrix_ref<const From> from;
  matrix_ref<To> to;
  entry_changes<S> changes{};

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t col) const {
    const index_t i = changes.source_rows != nullptr ? changes.source_rows[row] : row;
    const index_t j = changes.source_cols != nullptr ? changes.source_cols[col] : col;
    S value = conjugate_if(changes.conjugates, changes.scale.times(read_as<S>(from(i, j))));
    if (changes.part == matrix_part::upper && i > j) value = S{};
    if (changes.part == matrix_part::unit_lower && i <= j) value = static_cast<S>(i == j ? 1 : 0);
    if (changes.row_factors != nullptr)
      value = changes.row_factors[row] == 0 ? S{} : value * static_cast<real_of<S>>(changes.row_factors[row]);
    write_to(to(row, col), changes.column_factors != nullptr ? value * changes.column_factors[col] : value);
  }
};

struct add_entries {
  matrix_ref<const double> term;
  matrix_ref<double> sum;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t col) const { sum(row, col) += term(row, col); }
};

/// Zeros, with `value` wherever row - col is `offset`.
template <class S>
struct fill_diagonal {
  matrix_ref<S> to;
  index_t offset = 0;
  real_of<S> value = 1;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t col) const {
    to(row, col) = static_cast<S>(row - col == offset ? value : 0);
  }
};

/// Makes a square matrix exactly Hermitian, from the mean of its two triangles or from the upper one alone.
template <class S>
struct make_hermitian {
  matrix_ref<S> square;
  bool averages;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t col) const {
    if (row > col) return;
    S value = square(row, col);
    if (averages) value = (value + conjugate(square(col, row))) / real_of<S>{2};
    if (row == col) value = static_cast<S>(real_part(value));
    square(row, col) = value;
    square(col, row) = conjugate(value);
  }
};

/// Draws on [-1, 1), numbered along the rows. The grid is the matrix's transpose.
struct fill_uniform {
  matrix_ref<double> out;
  std::uint64_t seed;

  PARAXIS_HOST_DEVICE void operator()(index_t col, index_t row) const {
    out(row, col) = signed_uniform(seed, row * out.cols + col);
  }
};

}  // namespace paraxis::detail
