#pragma once

#include <array>
#include <cmath>
#include <utility>

#include "paraxis/cmace/images.hpp"
#include "paraxis/cmace/toeplitz_tasks.hpp"

// Inverts V, a symmetric positive definite Toeplitz matrix, as L L' - U U' (Gohberg and Semencul, 1972),
// where L and U are lower triangular Toeplitz matrices.
namespace paraxis::detail {

inline void require_definite(bool holds) {
  require(holds, "the Toeplitz matrix of v is not positive definite");
}

/// Schur's algorithm, by halves (Ammar and Gragg, 1988), in O(n log^2 n). Its n steps multiply two series by
/// the matrix [a, z^n c(1/z); c, z^n a(1/z)]. The polynomials a and c are the rows of a `transfer`.
template <filter_kernels K>
class superfast_schur {
 public:
  /// Up to this many steps are quicker one by one. A GPU takes a step of any such length in the same time.
  static constexpr index_t quickest_leaf = K::on_device ? index_t{1} << 17 : advance_lattice::segment - 1;

  superfast_schur(const K& k, index_t leaf) : k_(k), leaf_(leaf) {}

  /// Of the predictor so far, as a share of the diagonal.
  [[nodiscard]] double error() const { return error_; }

  /// The next steps, one for each column of the two generators.
  buffer<double> transfer(const matrix_ref<const double>& generators) {
    const index_t steps = generators.cols;
    if (steps <= leaf_) return by_lattice(generators);
    const index_t half = steps / 2;
    const buffer<double> first = transfer(generators.middle_cols(0, half));
    const buffer<double> second = transfer(multiply(first.cref(), generators).cref());

    const buffer<double> padded = k_.template allocate<double>(2, 2 * steps - half + 1);
    set_zero(k_, padded.ref());
    scale_into(k_, first.ref(), padded.ref().middle_cols(steps - half, first.cols()));
    return multiply(second.cref(), padded.cref());
  }

 private:
  buffer<double> by_lattice(const matrix_ref<const double>& generators) {
    const index_t size = generators.cols + 1;
    buffer<double> now = k_.template allocate<double>(2, size);
    buffer<double> next = k_.template allocate<double>(2, size);
    const buffer<double> errors = k_.template allocate<double>(1, 2);
    toeplitz_lattice from{now.data(), now.data() + size, errors.data(), size};
    toeplitz_lattice to{next.data(), next.data() + size, errors.data() + 1, size};
    const index_t segments = ceil_div(size, advance_lattice::segment);
    const buffer<double> scratch = k_.template allocate<double>(2 * segments, advance_lattice::width);

    k_.for_entries(size, 1, start_lattice{generators, error_, from});
    for (index_t order = 1; order < size; order += advance_lattice::steps) {
      k_.for_items(segments, advance_lattice{from, to, order, scratch.ref()});
      std::swap(from, to);
      std::swap(now, next);
    }
    error_ = download(k_, errors.cref())[from.error - errors.data()];
    require_definite(error_ > toeplitz_lattice::least_error);
    return now;
  }

  /// A transfer of m steps times two series, without the first m terms. A convolution is a correlation with
  /// its input and its output reversed.
  buffer<double> multiply(const matrix_ref<const double>& transfer, const matrix_ref<const double>& series) {
    const index_t steps = transfer.cols - 1;
    const buffer<double> signals = k_.template allocate<double>(2, series.cols);
    scale_into(k_, series.middle_rows(0, 1).mirrored(), signals.ref().middle_rows(0, 1));
    scale_into(k_, series.middle_rows(1, 1), signals.ref().middle_rows(1, 1));

    const buffer<double> terms = k_.template allocate<double>(4, series.cols - steps);
    const std::array by = {terms.ref().middle_rows(0, 2), terms.ref().middle_rows(2, 2)};
    filter_signals(k_, transform_filters(k_, transfer.middle_cols(0, steps), 2, series.cols, terms.cols()),
                   {{signals.cref()}, by});
    buffer<double> product = k_.template allocate<double>(2, terms.cols());
    for (const index_t row : {0, 1}) {
      const matrix_ref<double> out = product.ref().middle_rows(row, 1);
      scale_into(k_, by[row].middle_rows(0, 1).mirrored(), out);
      scale_into(k_, by[1 - row].middle_rows(1, 1), out, {1, true});
    }
    return product;
  }

  const K& k_;
  index_t leaf_;
  double error_ = 1;
};

/// Writes the first columns of L and of U as the rows of `factors`. V's first row is `v`, but that its
/// diagonal is multiplied by `diagonal_gain`.
template <filter_kernels K>
void factor_inverse(const K& k, const matrix_ref<const double>& v, double diagonal_gain,
                    const matrix_ref<double>& factors, index_t leaf = superfast_schur<K>::quickest_leaf) {
  const double diagonal = download(k, v.middle_cols(0, 1)).front() * diagonal_gain;
  require_definite(diagonal > 0);
  const index_t steps = v.cols - 1;
  const buffer<double> generators = k.template allocate<double>(2, steps);
  for (const index_t row : {0, 1})
    scale_into(k, v.middle_cols(1, steps), generators.ref().middle_rows(row, 1), {1 / diagonal});

  superfast_schur<K> schur(k, leaf);
  const buffer<double> transfer = schur.transfer(generators.cref());
  k.for_entries(v.cols, 1, write_factors{transfer.cref(), 1 / std::sqrt(schur.error() * diagonal), factors});
}

/// Multiplies each row by V's inverse and by `gain`.
template <filter_kernels K>
void apply_inverse(const K& k, const matrix_ref<const double>& factors, const matrix_ref<double>& rows,
                   double gain) {
  const partition bands = in_signal_batches<K>(rows.rows, 3, rows.cols);
  const buffer<double> workspace = k.template allocate<double>(3 * bands.piece, rows.cols);
  const filter_spectra filters = transform_filters(k, factors, bands.piece, rows.cols, rows.cols);
  for (index_t band = 0; band < bands.count(); ++band) {
    const matrix_ref<double> x = rows.middle_rows(bands.first(band), bands.size(band));
    const auto part = [&](index_t which) { return workspace.ref().middle_rows(which * bands.piece, x.rows); };
    scale_into(k, x, part(2), {gain});  // The rows may be strided.
    filter_signals(k, filters, {{part(2)}, {part(0), part(1)}});
    filter_signals(k, filters, {{part(0).mirrored()}, {part(2).mirrored(), {}}});
    filter_signals(k, filters, {{part(1).mirrored()}, {matrix_ref<double>{}, part(0).mirrored()}});
    scale_into(k, part(0), part(2), {-1, true});
    scale_into(k, part(2), x);
  }
}

}  // namespace paraxis::detail
