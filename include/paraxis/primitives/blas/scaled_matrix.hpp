#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "paraxis/core/triangle.hpp"
#include "paraxis/core/warning.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/primitives/blas/working.hpp"

// Conversion between a user's matrix and a working one: input checks, and scaling by a power of two.
namespace paraxis::detail {

template <class S>
struct scaled_matrix {
  buffer<S> values;
  int exponent = 0;  ///< The user's matrix is `values` times 2 to this power.
};

/// A resident row or column, on the host.
template <class T, any_executor K>
std::vector<working_of<T>> fetch_line(const K& k, const matrix_ref<const T>& line) {
  const auto copy = k.template allocate<working_of<T>>(line.rows, line.cols);
  convert(k, line, copy.ref());
  return fetch(k, copy);
}

/// The largest real or imaginary part of a resident matrix. Refuses NaN and infinity.
template <class T, any_executor K>
real_of<working_of<T>> largest_finite_part(const K& k, const matrix_ref<const T>& a) {
  if (a.empty()) return 0;
  const bool by_rows =
      a.is_row_major() ? a.cols >= std::min<index_t>(a.rows, 32) : a.rows < 32 && a.rows < a.cols;
  const auto largest = total_size(column_sizes(k, by_rows ? a.transposed() : a, measured::parts)).largest;
  if (largest >= 0) return largest;

  const auto rows = column_sizes(k, a.transposed());
  const index_t row =
      std::find_if(rows.begin(), rows.end(), [](const auto& size) { return size.largest < 0; }) -
      rows.begin();
  const auto entries = fetch_line(k, a.middle_rows(row, 1));
  throw non_finite_value(
      row,
      std::find_if_not(entries.begin(), entries.end(), is_finite_number<working_of<T>>) - entries.begin());
}

/// A float matrix with both sides longer than this is decomposed in float. A smaller one gains little time by
/// that, and a narrow one needs double to tell its rank.
inline constexpr index_t largest_widened = 192;

/// Calls `work(S{})` with the type to decompose a matrix of `T` in.
template <class T, class Work>
auto in_quickest_type([[maybe_unused]] bool may_narrow, [[maybe_unused]] index_t shorter_side, Work work) {
  if constexpr (std::same_as<real_of<T>, float>) {
    if (may_narrow && shorter_side > largest_widened) return work(plain_of<T>{});
  }
  return work(working_of<T>{});
}

struct loading {
  int exponent = 0;  ///< Where to put the largest entry.
  bool takes_adjoint = false;
};

/// `S` is the type to work in.
template <class T, class S = working_of<T>, any_executor K>
scaled_matrix<S> load_scaled(const K& k, const matrix_ref<const T>& matrix, const loading& how = {}) {
  const resident<T> a(k, matrix);
  const int exponent = exponent_of(largest_finite_part(k, a.ref())) - how.exponent;
  return {converted_copy<S>(
              k, how.takes_adjoint ? a.ref().transposed() : a.ref(),
              {.conjugates = how.takes_adjoint, .scale = power_of_two<working_real<T>>::to_the(-exponent)}),
          exponent};
}

/// Reads one triangle, or refuses a matrix that is not Hermitian within rounding. The result is exactly so.
template <class T, class S = working_of<T>, any_executor K>
scaled_matrix<S> load_hermitian(const K& k, const matrix_ref<const T>& matrix,
                                triangle read = triangle::both) {
  constexpr const char* property = is_complex<T> ? "Hermitian (conjugate-symmetric)" : "symmetric";
  require(matrix.rows == matrix.cols, "a ", property, " matrix must be square, and this one is ", matrix.rows,
          " x ", matrix.cols);
  if (read != triangle::both) {
    const bool is_lower = read == triangle::lower;
    const resident<T> whole(k, matrix);
    const buffer<S> half = working_matrix<S>(k, matrix.rows, matrix.cols);
    convert(k, is_lower ? whole.ref().transposed() : whole.ref(),
            is_lower ? half.ref().transposed() : half.ref(), {.part = matrix_part::upper});
    const matrix_ref<S> a = half.ref();
    k.for_entries(a.rows, a.cols, make_hermitian<S>{is_lower ? a.transposed() : a, false});
    try {
      return load_scaled<S, S>(k, half.cref());
    } catch (const non_finite_value& fault) {
      // The first in the order of rows is in the upper half.
      throw is_lower ? non_finite_value(fault.column(), fault.row()) : fault;
    }
  }
  scaled_matrix<S> loaded = load_scaled<T, S>(k, matrix);
  const matrix_ref<S> a = loaded.values.ref();
  const auto faults = column_sizes(k, a, measured::asymmetry);
  const auto worst = total_size(faults).largest;
  if (worst > 0 &&
      worst > asymmetry_allowed<T>(a.rows) * total_size(column_sizes(k, a, measured::parts)).largest) {
    const index_t i = first_largest(serial_team{}, a.cols, [&](index_t col) { return faults[col].largest; });
    const auto row = fetch_line(k, a.read_only().middle_rows(i, 1));
    const auto column = fetch_line(k, a.read_only().middle_cols(i, 1));
    throw asymmetric_matrix(
        i,
        first_largest(serial_team{}, a.cols,
                      [&](index_t j) { return largest_part(row[j] - conjugate(column[j])); }),
        property);
  }
  if (worst > 0) k.for_entries(a.rows, a.cols, make_hermitian<S>{a, true});
  return loaded;
}

/// Writes a working matrix to a user's, wherever that lies.
template <class S, class T, blas_kernels<S> K>
void store_matrix(const K& k, const matrix_ref<S>& from, const matrix_ref<T>& out,
                  const entry_changes<S>& changes = {}) {
  if (out.on_device == K::on_device) {
    convert(k, from, out, changes);
  } else {
    const buffer<T> staged = k.template allocate<T>(out.rows, out.cols, column_major);
    convert(k, from, staged.ref(), changes);
    copy_matrix(k, staged.cref(), out);
  }
}

/// Undoes the scaling too. A result that would overflow is refused, and `out` is left as it was.
template <class S, class T, blas_kernels<S> K>
void store_unscaled(const K& k, const matrix_ref<S>& from, int exponent, const matrix_ref<T>& out) {
  const auto largest = total_size(column_sizes(k, from, measured::parts)).largest;
  require(largest >= 0 && std::ldexp(largest, exponent) <= std::numeric_limits<real_of<T>>::max(),
          "the result overflows ", scalar_name<real_of<T>>);
  store_matrix(k, from, out, {.scale = power_of_two<real_of<S>>::to_the(largest > 0 ? exponent : 0)});
  k.finish();
}

/// Working values in the user's units. `what` names them in a warning if one overflows.
template <class Real, class R>
stored_vector<Real> unscaled_values(const std::vector<R>& values, int exponent, const char* what,
                                    std::vector<warning>& warnings) {
  auto unscaled = stored_vector<Real>::of(values, [&](R value) { return std::ldexp(value, exponent); });
  if (!std::all_of(unscaled.ref().data, unscaled.ref().data + unscaled.rows(), is_finite_number<Real>)) {
    warnings.push_back({warning_kind::out_of_range, concat("some ", what, " overflow ", scalar_name<Real>,
                                                           ", and are given as infinity")});
  }
  return unscaled;
}

}  // namespace paraxis::detail
