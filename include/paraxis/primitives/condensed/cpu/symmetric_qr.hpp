#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/primitives/condensed/cpu/implicit_qr.hpp"
#include "paraxis/primitives/rotations/cpu/padded_rows.hpp"
#include "paraxis/primitives/rotations/reflector.hpp"

namespace paraxis::detail::cpu {

/// The symmetric eigenproblem by Householder reduction and implicit QR steps, on one thread. It serves small
/// matrices, where it beats the blocked route. The matrix must be scaled to about 1.
class symmetric_qr {
 public:
  symmetric_qr(const vector_kernels& vectors, const matrix_ref<const double>& matrix)
      : vectors_(vectors),
        size_(matrix.rows),
        diagonal_(size_),
        off_diagonal_(size_),
        basis_(padded_rows::identity(size_, size_)) {
    tridiagonalize(padded_rows(matrix));
    const auto rotate = [&](index_pair pair, rotation<double> rot) {
      vectors_.rotate(rot.cosine, rot.sine, basis_[pair.first], basis_[pair.second], basis_.length());
    };
    tridiagonal_qr(diagonal_, off_diagonal_, rotate, rounding_of_rows(diagonal_, off_diagonal_));
  }

  /// Eigenvalues in descending order; the eigenvectors go to the rows of `out`.
  [[nodiscard]] std::vector<double> results(const matrix_ref<double>& out) const {
    return basis_.sort_into(out, diagonal_);
  }

 private:
  /// Works up from the last row, so that what is left is always the leading block. Row m ends up holding
  /// the reflector that cleared it.
  void tridiagonalize(const padded_rows& a) {
    std::vector<double> taus(size_);
    const padded_rows work(1, size_);
    double* w = work[0];
    for (index_t m = size_ - 1; m > 0; --m) {
      const index_t length = padded(m);
      double* v = a[m];
      diagonal_[m] = v[m];
      const double pivot = v[m - 1];
      std::fill(v + m - 1, v + length, 0.0);
      const reflector h = reflector::of(pivot, vectors_.dot(v, v, length));
      off_diagonal_[m - 1] = h.beta;
      taus[m] = h.tau;
      for (index_t i = 0; i < m; ++i) v[i] *= h.scale;
      v[m - 1] = 1;

      std::fill(w + m, w + length, 0.0);
      for (index_t i = 0; i < m; ++i) w[i] = h.tau * vectors_.dot(a[i], v, length);
      vectors_.axpy(-h.tau / 2 * vectors_.dot(w, v, length), v, w, length);
      for (index_t i = 0; i < m; ++i) {
        vectors_.axpy(-v[i], w, a[i], length);
        vectors_.axpy(-w[i], v, a[i], length);
      }
    }
    diagonal_[0] = a[0][0];

    for (index_t m = 2; m < size_; ++m) {
      for (index_t i = 0; i < m; ++i) w[i] = -taus[m] * vectors_.dot(basis_[i], a[m], padded(m));
      for (index_t i = 0; i < m; ++i) vectors_.axpy(w[i], a[m], basis_[i], padded(m));
    }
  }

  vector_kernels vectors_;
  index_t size_;
  std::vector<double> diagonal_;
  std::vector<double> off_diagonal_;  // Entry i is at (i, i + 1).
  padded_rows basis_;
};

template <class S>
std::vector<double> syev(const executor& cpu, const matrix_ref<S>& matrix, bool /*wants_vectors*/) {
  return symmetric_qr(vector_kernels_for(cpu.simd), matrix).results(matrix);
}

}  // namespace paraxis::detail::cpu
