#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "paraxis/primitives/blas/scaled_matrix.hpp"
#include "paraxis/primitives/reductions/weighting.hpp"

// Centring for a least-squares fit with a constant term. A column far from zero, such as time stamps, is
// otherwise parallel to the constant one within rounding, and its slope is lost.
namespace paraxis::detail {

/// Each row times the root of its weight.
template <class T, class K, class S = working_of<T>>
scaled_matrix<S> load_weighted(const K& k, const matrix_ref<const T>& matrix, const double* roots,
                               double weight_scale) {
  if (roots == nullptr) return load_scaled(k, matrix);
  // The roots are below 2, so halves of the entries cannot overflow.
  const buffer<S> rows =
      converted_copy<working_of<T>>(k, resident<T>(k, matrix).ref(), {.scale = {0.5}, .row_factors = roots});
  scaled_matrix<S> loaded = load_scaled(k, rows.cref());
  loaded.exponent += 1 - exponent_of(weight_scale) / 2;
  return loaded;
}

template <class S>
struct centred_columns : scaled_matrix<S> {
  std::vector<S> means;  ///< In the units of `values`, before the rows were weighted.
};

/// Loads matrices with their columns' weighted means taken out, and then their rows weighted.
template <class S, blas_kernels<S> K>
class column_centring {
 public:
  column_centring(const K& k, const weighting& weights, index_t rows) : k_(k), weights_(weights) {
    const bool is_weighted = weights.roots.data() != nullptr;
    const std::vector<double> roots =
        is_weighted ? download(k, weights.roots.cref()) : std::vector(rows, 1.0);
    const index_t heaviest = std::ranges::max_element(roots) - roots.begin();
    std::vector<double> counts(rows);
    std::vector<S> columns(3 * rows);
    for (index_t row = 0; row < rows; ++row) {
      counts[row] = roots[row] > 0 ? 1 : 0;
      columns[row] = static_cast<S>(row == heaviest ? 1 : 0);
      columns[rows + row] = static_cast<S>(roots[row] * roots[row] / weights.scaled_total());
      columns[2 * rows + row] = static_cast<S>(counts[row]);
    }
    if (is_weighted) counts_ = upload(k, counts);
    storage_ = upload(k, columns);
    columns_ = packed_ref(storage_.data(), rows, 3, column_major, K::on_device);
  }

  /// Subtracts the heaviest row first, and then the mean. The first step is exact for a column far from zero,
  /// and zeroes a constant one.
  template <class T>
  [[nodiscard]] centred_columns<S> load(const matrix_ref<const T>& matrix) const {
    centred_columns<S> loaded{load_weighted(k_, matrix, counts_.data(), 1), std::vector<S>(matrix.cols)};
    const matrix_ref<S> values = loaded.values.ref();
    for (const index_t pass : {0, 1}) {
      const buffer<S> origin =
          product_of(k_, as_is(values.transposed()), as_is(columns_.middle_cols(pass, 1)));
      gemm(k_, as_is(ones()), as_is(origin.ref().transposed()), values, subtracting);
      std::ranges::transform(loaded.means, fetch_line(k_, origin.cref()), loaded.means.begin(), std::plus());
    }
    if (weights_.roots.data() != nullptr) convert(k_, values, values, {.row_factors = weights_.roots.data()});
    loaded.exponent -= exponent_of(weights_.scale) / 2;
    return loaded;
  }

  /// Writes a column of ones, weighted like the others.
  void write_ones(const matrix_ref<S>& column) const {
    convert(k_, ones(), column, {.row_factors = weights_.roots.data()});
  }

  /// For each column of `T`, the norm of errors of half an ulp in its values. They depend on the distance
  /// from zero, so centring does not shrink them.
  template <class T>
  [[nodiscard]] std::vector<real_of<S>> rounding_of(const centred_columns<S>& columns) const {
    std::vector<real_of<S>> errors;
    for (const S& mean : columns.means) {
      const real_of<S> size = largest_part(mean);
      const real_of<S> unit = size > 0 ? std::ldexp(real_of<S>{epsilon_of<T>}, exponent_of(size)) : 0;
      errors.push_back(unit / 2 * std::sqrt(weights_.scaled_total()));
    }
    return errors;
  }

 private:
  /// Zeros for the rows of weight 0.
  [[nodiscard]] matrix_ref<S> ones() const { return columns_.middle_cols(2, 1); }

  const K& k_;
  const weighting& weights_;
  buffer<double> counts_;
  buffer<S> storage_;
  matrix_ref<S> columns_;  ///< Each pass's share for each row, and then `ones()`.
};

}  // namespace paraxis::detail
