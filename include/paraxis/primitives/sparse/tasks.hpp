#pragma once

#include <algorithm>

#include "paraxis/primitives/sparse/operands.hpp"
#include "paraxis/primitives/sparse/structure_tasks.hpp"

// Tasks that read a sparse table's values, and that move blocks to and from strips.
namespace paraxis::detail {

/// Makes a table's compressed columns those of [X 1], with zeros in the rows of weight 0. The grid is the
/// entries from `first` on.
template <class T>
struct complete_columns {
  sparse_ref<T> x;  ///< With the room for the column of ones.
  sparse_output<T> out;
  row_factors factors;
  index_t first;

  PARAXIS_HOST_DEVICE void operator()(index_t i, index_t /*col*/) const {
    const index_t entry = first + i;
    const index_t row_of_one = entry - (x.entries - x.rows);
    if (row_of_one == 0) out.offsets.set(x.cols, x.entries);
    if (row_of_one >= 0) {
      out.indices.set(entry, row_of_one);
      out.values[entry] = 1;
    } else if (factors[x.indices[entry]] == 0) {
      out.values[entry] = 0;
    }
  }
};

template <class T>
struct prescale_values {
  sparse_ref<T> x;
  const double* prescales;  ///< By column.
  T* out;

  PARAXIS_HOST_DEVICE void operator()(index_t entry, index_t /*col*/) const {
    out[entry] = static_cast<T>(x.values[entry] * prescales[x.indices[entry]]);
  }
};

/// An item is a compressed column, whose total is added to those of earlier parts.
template <class T>
struct total_stored {
  sparse_ref<T> x;
  row_factors roots;
  stored_total* totals;
  bool adds;

  /// Some columns are much fuller than the mean.
  [[nodiscard]] constexpr index_t length() const { return 4 * x.stored() / x.cols; }

  PARAXIS_HOST_DEVICE void operator()(index_t col, const auto& team) const {
    stored_total own;
    const index_t start = x.offsets[col];
    for (const index_t i : share(team, x.offsets[col + 1] - start)) {
      const double root = roots.roots != nullptr ? roots[x.indices[start + i]] : 1;
      if (root != 0) own.add(x.values[start + i], root * root);
    }
    stored_total all{{team_sum(team, own.values.sum), team_sum(team, own.values.squares),
                      -team_max(team, -own.values.minimum), team_max(team, own.values.maximum)},
                     team_sum(team, own.weight),
                     team_sum(team, own.count)};
    if (team.rank() == 0) totals[col] = adds ? all += totals[col] : all;
  }
};

/// The column of each row's first NaN or infinity, or `nowhere`.
template <class T>
struct find_non_finite_entries {
  sparse_ref<T> x;
  row_factors roots;
  index_t* cols;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t /*col*/) const {
    const index_t end = x.offsets[row + 1];
    index_t i = roots[row] == 0 ? end : x.offsets[row];
    while (i < end && is_finite_number(x.values[i])) ++i;
    cols[row] = i < end ? x.indices[i] : nowhere;
  }
};

/// Writes some columns of compressed rows in full.
template <class T>
struct expand_columns {
  sparse_ref<T> x;
  const index_t* cols;
  matrix_ref<T> out;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t i) const {
    const index_t entry = find_entry(x, row, cols[i]);
    out(row, i) = entry < 0 ? 0 : x.values[entry];
  }
};

/// A block with its rows scaled, padded with zeros to a strip. The grid is the strip's transpose.
struct pack_strip {
  matrix_ref<const double> block;
  row_factors factors;
  matrix_ref<double> strip;

  PARAXIS_HOST_DEVICE void operator()(index_t col, index_t row) const {
    strip(row, col) = col < block.cols ? factors[row] * block(row, col) : 0;
  }
};

/// Turns the sums for [X 1] into those for X diag(slopes) + 1 intercepts'.
struct unpack_sums {
  matrix_ref<const double> sums;
  const double* slopes;
  const double* intercepts;
  matrix_ref<double> out;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t col) const {
    out(row, col) = slopes[row] * sums(row, col) + intercepts[row] * sums(out.rows, col);
  }
};

/// An item is a run of lines. Its count is of the pairs of entries that share a line.
struct count_pairs {
  index_array offsets;
  partition runs;
  double* counts;

  [[nodiscard]] constexpr index_t length() const { return runs.piece; }

  PARAXIS_HOST_DEVICE void operator()(index_t item, const auto& team) const {
    double count = 0;
    for (const index_t i : share(team, runs.size(item))) {
      const auto entries =
          static_cast<double>(offsets[runs.first(item) + i + 1] - offsets[runs.first(item) + i]);
      count += entries * (entries + 1) / 2;
    }
    count = team_sum(team, count);
    if (team.rank() == 0) counts[item] = count;
  }
};

/// Turns what `add_pair_sums` gives into Z'Z, for the Z of `mapped_products`.
struct unpack_pair_sums {
  matrix_ref<const double> sums;
  double weight;
  const double* slopes;
  const double* intercepts;
  matrix_ref<const double> far;  ///< Z'F.
  const index_t* places;         ///< Of each column in F, or `nowhere`.
  matrix_ref<double> out;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t col) const {
    const index_t i = std::max(row, col);
    const index_t j = std::min(row, col);
    if (places[j] != nowhere) {
      out(row, col) = far(i, places[j]);
    } else if (places[i] != nowhere) {
      out(row, col) = far(j, places[i]);
    } else {
      const double total_i = slopes[i] * sums(out.rows, i) + intercepts[i] * weight;
      out(row, col) =
          (slopes[i] * sums(i, j) + intercepts[i] * sums(out.rows, j)) * slopes[j] + total_i * intercepts[j];
    }
  }
};

/// out = A'B for a few long columns, with row i of it at `places[i]` if there are places. An item is an
/// entry, and those beyond B's columns are 0.
struct dot_columns {
  matrix_ref<const double> a;
  matrix_ref<const double> b;
  const index_t* places;
  matrix_ref<double> out;

  [[nodiscard]] constexpr index_t length() const { return a.rows; }

  PARAXIS_HOST_DEVICE void operator()(index_t item, const auto& team) const {
    const index_t row = item / out.cols;
    const index_t col = item % out.cols;
    double sum = 0;
    for (const index_t i : share(team, col < b.cols ? a.rows : 0)) sum += a(i, row) * b(i, col);
    sum = team_sum(team, sum);
    if (team.rank() == 0) out(places != nullptr ? places[row] : row, col) = sum;
  }
};

/// out += A B, where A's columns meet the rows of B at `places`, if there are places.
struct add_columns_product {
  matrix_ref<const double> a;
  matrix_ref<const double> b;
  const index_t* places;
  matrix_ref<double> out;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t col) const {
    double sum = out(row, col);
    for (index_t i = 0; i < a.cols; ++i) sum += a(row, i) * b(places != nullptr ? places[i] : i, col);
    out(row, col) = sum;
  }
};

}  // namespace paraxis::detail
