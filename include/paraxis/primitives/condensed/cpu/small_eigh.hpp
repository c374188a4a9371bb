#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/primitives/condensed/cpu/small_tridiagonal.hpp"
#include "paraxis/primitives/condensed/implicit_qr.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/condensed/cpu/bisection.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

// The symmetric eigenproblem on one thread. It serves small matrices, where it beats the blocked route.
namespace paraxis::detail::cpu {

inline constexpr index_t largest_in_cache = 600;

inline small_tridiagonal tridiagonal_of(const executor& cpu, const matrix_ref<const double>& matrix) {
  return with_simd(cpu.simd, [&](auto isa) { return tridiagonalize(isa, matrix); });
}

/// Two vectors overlap by about the rounding error over their values' gap. Taking that overlap out adds a
/// rounding error to the residual, unless it leaves little of the vector: then this gives up.
inline std::vector<double> eigh_by_bisection(const executor& cpu, const small_tridiagonal& t, index_t count,
                                             const matrix_ref<double>& vectors) {
  const double least_gap = 1e-12 * t.radius();
  if (least_gap == 0) return {};
  std::vector<double> values = with_simd(cpu.simd, [&](auto isa) { return leading_values(isa, t, count); });
  const auto are_close = [&](double larger, double smaller) { return larger - smaller < least_gap; };
  if (std::adjacent_find(values.begin(), values.end(), are_close) != values.end()) return {};
  with_simd(cpu.simd, [&](auto isa) { write_vectors(isa, t, values, vectors); });
  for (double& value : values) value *= t.unit;
  return values;
}

/// Leaves the eigenvalues on the diagonal, in no order.
void diagonalize_by_qr(small_tridiagonal& t, const auto& rotate) {
  if (!tridiagonal_qr(t.diagonal.data(), t.off_diagonal.data(), static_cast<int>(t.size()), rotate,
                      t.radius() * epsilon_of<double> / 2))
    throw not_converged("the symmetric eigenproblem did not converge");
  for (double& value : t.diagonal) value *= t.unit;
}

/// QR is quick on a matrix that splits, and exact on a diagonal one.
inline bool suits_bisection(const small_tridiagonal& t) {
  return t.size() >= 24 && std::count(t.off_diagonal.begin(), t.off_diagonal.end() - 1, 0.0) == 0;
}

inline std::vector<double> eigenvalues_of(const executor& cpu, small_tridiagonal t) {
  if (suits_bisection(t)) {
    std::vector<double> values =
        with_simd(cpu.simd, [&](auto isa) { return leading_values(isa, t, t.size()); });
    for (double& value : values) value *= t.unit;
    return values;
  }
  diagonalize_by_qr(t, [](int /*first*/, int /*second*/, rotation<double> /*rot*/) {});
  std::ranges::sort(t.diagonal, std::greater());
  return std::move(t.diagonal);
}

inline std::vector<double> eigh_by_implicit_qr(const executor& cpu, small_tridiagonal t,
                                               const matrix_ref<double>& vectors) {
  const vector_kernels kernels = vector_kernels_for(cpu.simd);
  const padded_rows basis = padded_rows::identity(t.size(), t.size());
  std::vector<double> along(t.size());
  for (index_t m = 2; m < t.size(); ++m) {
    const double* v = t.reflectors[m];
    for (index_t i = 0; i < m; ++i) along[i] = -t.taus[m] * kernels.dot(basis[i], v, padded(m));
    for (index_t i = 0; i < m; ++i) kernels.axpy(along[i], v, basis[i], padded(m));
  }
  diagonalize_by_qr(t, [&](int first, int second, rotation<double> rot) {
    kernels.rotate(rot.cosine, rot.sine, basis[first], basis[second], basis.length());
  });
  return basis.sort_into(vectors, t.diagonal);
}

template <class S>
std::vector<double> syev(const executor& cpu, const matrix_ref<S>& matrix, bool wants_vectors) {
  small_tridiagonal t = tridiagonal_of(cpu, matrix);
  if (!wants_vectors) return eigenvalues_of(cpu, std::move(t));
  if (suits_bisection(t)) {
    if (std::vector<double> values = eigh_by_bisection(cpu, t, t.size(), matrix); !values.empty())
      return values;
  }
  return eigh_by_implicit_qr(cpu, std::move(t), matrix);
}

template <class R>
std::vector<R> syev_leading(const executor& cpu, const matrix_ref<const R>& matrix,
                            const matrix_ref<R>& vectors) {
  return eigh_by_bisection(cpu, tridiagonal_of(cpu, matrix), vectors.rows, vectors);
}

/// The small kernel works up from the last row, so it gets the matrix back to front.
template <class S>
bool reduce_on_chip([[maybe_unused]] const executor& cpu, [[maybe_unused]] const reduction_job<S>& job) {
  if constexpr (real_scalar<S>) {
    const index_t size = job.a.rows();
    if (!job.is_hermitian() || job.a.count > 1 || size > largest_in_cache) return false;
    const matrix_ref<S> a = job.a.first.mirrored().transposed().mirrored();
    const buffer<double> copy = host_buffer<double>(size, size);
    for_each_stored(copy.ref(), [&](index_t row, index_t col) { copy.ref()(row, col) = a(row, col); });
    const small_tridiagonal t = tridiagonal_of(cpu, copy.cref());
    for (index_t m = 0; m < size; ++m) {
      for (index_t i = 0; i + 1 < m; ++i) a(m, i) = static_cast<S>(t.reflectors[m][i]);
      a(m, m) = static_cast<S>(t.unit * t.diagonal[m]);
      if (m == 0) continue;
      a(m, m - 1) = static_cast<S>(t.unit * t.before(m));
      job.column_taus[size - 1 - m] = static_cast<S>(t.taus[m]);
    }
    return true;
  } else {
    return false;
  }
}

}  // namespace paraxis::detail::cpu
