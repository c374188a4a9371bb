#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "paraxis/eigh/routes.hpp"
#include "paraxis/primitives/blas/scaled_matrix.hpp"
#include "paraxis/primitives/condensed/kernels.hpp"
#include "paraxis/primitives/correlation/gram_accuracy.hpp"
#include "paraxis/primitives/correlation/row_summary.hpp"
#include "paraxis/svd/refinement.hpp"

namespace paraxis::detail {

/// The eigenvalues of some Z'Z in descending order, and its eigenvectors as resident rows.
struct spectrum {
  std::vector<double> values;
  buffer<double> vectors;
  std::vector<double> residuals{};  ///< Empty after a direct method. An iteration finds only some values.
};

template <dense_kernels<double> K>
spectrum spectrum_of_gram(const K& k, buffer<double> gram, const eigh_options& solver = {}) {
  const matrix_ref<double> a = gram.ref().transposed();
  // Centring can leave a table far below 1. The solver of small matrices scales them itself.
  const bool is_small = solver.method == eigh_method::automatic && suits_syev<double, K>(a.rows);
  const int exponent = is_small || a.empty() ? 0 : exponent_of(std::ranges::max(real_diagonal(k, a)));
  if (exponent != 0) convert(k, a, a, {.scale = power_of_two<double>::to_the(-exponent)});
  eigenvalues_found<double> found = solve_eigh(k, a, solver);
  for (double& value : found.values) value = std::ldexp(std::max(value, 0.0), exponent);
  return {std::move(found.values), std::move(gram), std::move(found.residuals)};
}

/// Jacobi's method keeps relative accuracy in badly scaled columns. It is slower, so a large matrix uses it
/// only if its column norms differ widely.
template <blas_kernels<double> K>
bool suits_jacobi(const K& k, const matrix_ref<double>& triangle) {
  if (triangle.cols <= 100) return true;
  const std::vector<double> norms = norms_of(column_sizes(k, triangle));
  const double longest = *std::max_element(norms.begin(), norms.end());
  return std::any_of(norms.begin(), norms.end(),
                     [&](double norm) { return norm > 0 && 1e3 * norm < longest; });
}

/// V accumulates the rotations. Only then are its small entries accurate enough to be multiplied by a column
/// of large norm.
template <jacobi_kernels<double> K>
svd_factors<double> right_factors_by_sweeps(const K& k, buffer<double> a, const stage& stage) {
  constexpr int most_sweeps = 100;
  buffer<double> v = identity_matrix<double>(k, a.cols(), a.cols());
  orthogonalize_columns(k, a.ref(), v.ref(), most_sweeps, stage);
  return factors_of_orthogonal(k, std::move(a), std::move(v), 0, wanted_vectors::right);
}

template <dense_kernels<double> K>
spectrum spectrum_of_triangle(const K& k, buffer<double> triangle, const stage& stage = {}) {
  const bool by_jacobi = suits_jacobi(k, triangle.ref());
  auto [a, exponent] = load_scaled(k, triangle.cref(), {by_jacobi ? one_sided_exponent<double> : 0});
  svd_factors<double> factors =
      by_jacobi ? right_factors_by_sweeps(k, std::move(a), stage.named("Jacobi sweep"))
                : svd_refinement<double, K>(k, std::move(a), wanted_vectors::right, stage.named("refinement"))
                      .run();
  convert(k, factors.v.ref(), triangle.ref().transposed());
  for (double& value : factors.values) value = squared(std::ldexp(value, exponent));
  return {std::move(factors.values), std::move(triangle)};
}

template <class T, dense_kernels<T> K>
spectrum spectrum_by_gram(const K& k, const mapped_table<T>& z, const stage& stage = {},
                          const eigh_options& solver = {}) {
  buffer<double> gram = k.template allocate<double>(z.cols(), z.cols());
  table_syrk(k, z, gram.ref(), stage);
  return spectrum_of_gram(k, std::move(gram), solver);
}

template <class T, dense_kernels<T> K>
spectrum spectrum_by_qr(const K& k, const mapped_table<T>& z, const stage& stage = {}) {
  buffer<double> triangle = k.template allocate<double>(z.cols(), z.cols());
  tsqr(k, z, triangle.ref(), stage);
  return spectrum_of_triangle(k, std::move(triangle), stage);
}

/// Fills `left` with Z's left singular vectors, Z v / sigma, from the `first` on. That of a zero sigma is
/// zero.
template <class T, dense_kernels<T> K>
void left_vectors(const K& k, const mapped_table<T>& z, const spectrum& right, const matrix_ref<double>& left,
                  const stage& stage = {}, index_t first = 0) {
  std::vector<double> reciprocals(left.cols);
  for (index_t i = 0; i < left.cols; ++i)
    reciprocals[i] = right.values[first + i] > 0 ? 1 / std::sqrt(right.values[first + i]) : 0;
  const buffer<column_map> maps = upload(k, scaling_maps(reciprocals));
  finite_gemm(k, z, right.vectors.cref().middle_rows(first, left.cols).transposed(), precision::full,
              maps.data(), left, stage);
}

}  // namespace paraxis::detail
