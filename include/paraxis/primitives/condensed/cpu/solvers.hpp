#pragma once

#include <cmath>
#include <vector>

#include "paraxis/primitives/condensed/cpu/divide_and_conquer.hpp"

// Diagonalises tridiagonal and bidiagonal matrices.
namespace paraxis::detail::cpu {

template <class R>
void solve_tridiagonal(const executor& cpu, std::vector<R>& diagonal, const std::vector<R>& off_diagonal,
                       const matrix_ref<R>& z) {
  if (!z.empty()) return divide_tridiagonal(cpu, diagonal, off_diagonal, z);
  const auto forget = [](index_pair /*pair*/, rotation<R> /*rot*/) {};
  tridiagonal_qr(diagonal, off_diagonal, forget, rounding_of_rows(diagonal, off_diagonal));
}

template <class R>
void solve_bidiagonal(const executor& cpu, std::vector<R>& diagonal, const std::vector<R>& above,
                      const matrix_ref<R>& u, const matrix_ref<R>& v) {
  if (!u.empty()) return divide_bidiagonal(cpu, diagonal, above, u, v);
  bidiagonal_qr<R>(diagonal, above, {}, {}).run(rounding_of_rows(diagonal, above));
  for (R& value : diagonal) value = std::abs(value);
}

}  // namespace paraxis::detail::cpu
