#pragma once

#include <algorithm>
#include <concepts>
#include <utility>
#include <vector>

#include "paraxis/primitives/blas/scaled_matrix.hpp"
#include "paraxis/svd/jacobi.hpp"
#include "paraxis/svd/randomized.hpp"
#include "paraxis/svd/refinement.hpp"

// From a user's matrix to its singular values and vectors, by the method that was asked for.
namespace paraxis::detail {

template <class S, condensed_kernels<S> K>
svd_factors<S> svd_by_bidiagonal(const K& k, buffer<S> a, const svd_options& options) {
  const bool wants_vectors = options.vectors != svd_vectors::none;
  // QR first: it runs on gemm alone, whereas half of a bidiagonalisation is memory-bound gemv.
  if (a.rows() >= 2 * a.cols() && a.cols() > 32) {
    const buffer<S> taus = factor_in_place(k, a.ref());
    svd_factors<S> factors = svd_by_bidiagonal(
        k, working_copy(k, a.ref().middle_rows(0, a.cols()), {.part = matrix_part::upper}), options);
    if (wants_vectors) factors.u = reflected(k, reflector_sequence<S>{a.ref(), taus.data()}, factors.u.ref());
    return factors;
  }

  diagonalization<S, K> solver(k, spectral_problem::singular_values, a.ref(), wants_vectors,
                               options.progress);
  const index_t count = wants_vectors ? a.cols() : 0;
  svd_factors<S> factors{.values = {}, .method = svd_method::bidiagonal};
  factors.u = solver.take_vectors(vector_side::left, a.rows(), count).release();
  factors.v = solver.take_vectors(vector_side::right, a.cols(), count).release();
  factors.values = solver.checked_values();
  return factors;
}

/// `a` is tall, and scaled as its method needs.
template <class S, decomposition_kernels<S> K>
svd_factors<S> decompose_tall(const K& k, buffer<S> a, const svd_options& options) {
  if constexpr (std::same_as<S, working_of<S>>) {
    if (is_by_sweeps(options.method)) return svd_by_jacobi(k, std::move(a), options);
  }
  if constexpr (std::same_as<S, long double>) {
    return svd_by_bidiagonal(k, std::move(a), options);
  } else {
    // Without vectors a reduction has far less to do, once its overheads are repaid.
    const bool is_quicker = !K::on_device && !is_complex<S> && options.vectors == svd_vectors::none &&
                            a.rows() < 2 * a.cols() && a.cols() > 128;
    if (options.method == svd_method::bidiagonal || is_quicker)
      return svd_by_bidiagonal(k, std::move(a), options);
    const auto wanted = options.vectors == svd_vectors::none ? wanted_vectors::none : wanted_vectors::both;
    return svd_refinement<S, K>(k, std::move(a), wanted, {options.progress, "refinement"}).run();
  }
}

/// The matrix is U diag(values) V' times 2 to the power of `exponent`.
template <class S>
struct scaled_factors {
  svd_factors<S> factors;
  int exponent = 0;
  std::vector<double> residuals{};  ///< Of the eigenpairs of A'A. Empty after a direct method.
};

/// A resident matrix that reads as about 1 at its largest. Refuses NaN and infinity.
template <class T>
class prescaled_matrix {
 public:
  template <any_executor K>
  prescaled_matrix(const K& k, const matrix_ref<const T>& a) : a_(a) {
    const double largest = largest_finite_part(k, a);
    prescale_ = prescale_for<T>(largest, largest);
    maps_ = upload(k, std::vector(a.cols, column_map{prescale_}));
  }

  [[nodiscard]] double prescale() const { return prescale_; }
  [[nodiscard]] mapped_table<T> z() const { return {a_, maps_.data()}; }

 private:
  matrix_ref<const T> a_;
  double prescale_;
  buffer<column_map> maps_;
};

/// Reads the matrix where it lies, and never copies it within a memory.
template <class T, dense_kernels<T> K>
scaled_factors<double> svd_by_sketch(const K& k, const matrix_ref<const T>& matrix,
                                     const svd_options& options) {
  const resident<T> a(k, matrix);
  const prescaled_matrix<T> scaled(k, a.ref());
  const mapped_table<T> z = scaled.z();
  const index_t count = *options.components;
  const index_t spare = std::min(options.oversampling, std::min(matrix.rows, matrix.cols) - count);
  const spectrum right = randomized_spectrum(
      k, z, {count, count + spare, options.power_steps, options.seed, fastest_precision<T>(k, a.ref())},
      {options.progress, "subspace iteration"});

  const matrix_ref<const double> basis = right.vectors.cref().transposed();
  buffer<double> image = working_matrix<double>(k, matrix.rows, count);
  finite_gemm(k, z, basis, precision::full, nullptr, image.ref());
  svd_factors<double> factors = svd_refinement<double, K>(k, std::move(image), wanted_vectors::both).run();
  factors.v = product_of(k, as_is(basis), as_is(factors.v.ref()));
  factors.method = svd_method::randomized;
  return {std::move(factors), -exponent_of(scaled.prescale()), right.residuals};
}

/// The singular values of a long, narrow matrix are those of its R, which takes one pass and no copy.
template <class T, dense_kernels<T> K>
scaled_factors<double> values_by_tsqr(const K& k, const matrix_ref<const T>& a, const svd_options& options) {
  const prescaled_matrix<T> scaled(k, a);
  const mapped_table<T> tall = a.rows < a.cols ? scaled.z().transposed() : scaled.z();
  const buffer<double> triangle = k.template allocate<double>(tall.cols(), tall.cols());
  tsqr(k, tall, triangle.ref(), {options.progress, "QR"});
  scaled_matrix<double> r = load_scaled(k, triangle.cref());
  return {decompose_tall(k, std::move(r.values), options), r.exponent - exponent_of(scaled.prescale())};
}

template <class T, class S = working_of<T>, class K>
scaled_factors<S> solve_svd(const K& k, const matrix_ref<const T>& a, const svd_options& options) {
  require_components(a.rows, a.cols, options);
  if (a.empty())
    return {{{}, working_matrix<S>(k, a.rows, 0), working_matrix<S>(k, a.cols, 0), options.method}};
  if constexpr (real_scalar<T> && std::same_as<S, double>) {
    if (options.method == svd_method::randomized) return svd_by_sketch(k, a, options);
    const auto [shorter, longer] = std::minmax(a.rows, a.cols);
    const bool is_narrow = shorter <= 64 && longer >= std::max<index_t>(4 * shorter, 256);
    if (!K::on_device && is_narrow && options.method == svd_method::automatic &&
        options.vectors == svd_vectors::none)
      return values_by_tsqr(k, a, options);
  }

  const loading how{options.method == svd_method::jacobi ? one_sided_exponent<S> : 0, a.rows < a.cols};
  scaled_matrix<S> tall = load_scaled<T, S>(k, a, how);
  svd_factors<S> factors = decompose_tall(k, std::move(tall.values), options);
  return {how.takes_adjoint ? std::move(factors).exchanged() : std::move(factors), tall.exponent};
}

}  // namespace paraxis::detail
