#pragma once

#include <concepts>
#include <cstdint>
#include <vector>

#include "paraxis/primitives/blas/table_products.hpp"

namespace paraxis::detail {

/// Matrices of doubles are resident, row-major and scaled to about 1. Values come in descending order.
template <class K, class T>
concept dense_kernels = product_kernels<K, T> &&
    requires(const K& k, mapped_table<T> z, matrix_ref<double> matrix, std::uint64_t seed, stage pass) {
  // matrix = the R of Z's QR factorisation.
  k.qr_triangle(z, matrix, pass);
  // Eigenvalues of a symmetric matrix, whose rows become the eigenvectors.
  { k.eigh(matrix) } -> std::same_as<std::vector<double>>;
  // A tall matrix becomes the Q of its QR factorisation, orthonormal at any rank.
  k.orthonormal_basis(matrix);
  k.fill_random(matrix, seed);
};

}  // namespace paraxis::detail
