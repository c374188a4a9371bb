#pragma once

#include <cstdint>
#include <limits>
#include <ostream>
#include <string>
#include <vector>

#include "support/exact.hpp"

// Seeded matrices that break decompositions.
namespace paraxis::test {

enum class hardness {
  random,
  zero,
  ones,
  half_rank,
  orthogonal,
  clustered,    ///< Four tight groups of singular values, a thousand times apart.
  close_pairs,  ///< Singular values that differ in the ninth digit.
  ill_conditioned,
  graded_columns,
  graded_rows,
  empty_rows,
  tiny,
  huge,
};

inline constexpr int hardness_count = static_cast<int>(hardness::huge) + 1;

std::ostream& operator<<(std::ostream& out, hardness kind);

/// What a generator must know of the scalar type.
struct scalar_range {
  bool is_complex;
  int max_exponent;

  template <class T>
  static scalar_range of() {
    return {detail::is_complex<T>, std::numeric_limits<detail::real_of<T>>::max_exponent};
  }
};

exact hard_matrix(hardness kind, shape size, scalar_range range, std::uint64_t seed = 1);
/// Indefinite for an even seed, and else positive semidefinite.
exact hard_hermitian(hardness kind, index_t size, scalar_range range, std::uint64_t seed = 1);

/// A diagonal matrix that falls from 1 to 2^-bits, in a shuffled order.
exact shuffled_grading(index_t size, int bits);

template <class T>
Eigen::MatrixX<T> hard(hardness kind, shape size, std::uint64_t seed = 1) {
  return hard_matrix(kind, size, scalar_range::of<T>(), seed).template as<T>();
}

template <class T>
Eigen::MatrixX<T> ordinary(shape size, std::uint64_t seed = 1) {
  return hard<T>(hardness::random, size, seed);
}

template <class T>
Eigen::MatrixX<T> hermitian(hardness kind, index_t size, std::uint64_t seed = 1) {
  return hard_hermitian(kind, size, scalar_range::of<T>(), seed).template as<T>();
}

/// A matrix of the STCollection of Marques, Demmel, Vömel and Parlett: bidiagonal, or symmetric tridiagonal.
struct collected_matrix {
  std::string name;
  bool is_symmetric;
  matrix values;
  std::vector<double> eigenvalues;  ///< Descending; empty if none are published.
};

/// Skips the test case where the collection is absent.
std::vector<collected_matrix> st_collection();

}  // namespace paraxis::test
