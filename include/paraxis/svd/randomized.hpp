#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/core/warning.hpp"
#include "paraxis/primitives/rotations/qr.hpp"
#include "paraxis/svd/spectrum.hpp"

namespace paraxis::detail {

/// A basis of the columns of a tall matrix, orthonormal to about its squared condition number times epsilon.
/// It comes from the Gram matrix, or by QR if the columns are close to dependent.
template <dense_kernels<double> K>
buffer<double> orthonormalized(const K& k, buffer<double> tall) {
  const spectrum right = spectrum_by_gram(k, unmapped(tall.cref()));
  if (!gram_accuracy::of(precision::full).resolves(right.values, tall.cols())) {
    orthonormalize(k, tall.ref());
    return tall;
  }
  buffer<double> basis = k.template allocate<double>(tall.rows(), tall.cols());
  left_vectors(k, unmapped(tall.cref()), right, basis.ref());
  return basis;
}

struct sketch_plan {
  index_t axes;
  index_t width;  ///< The axes plus the oversampling; at most Z's smaller side.
  index_t power_steps;
  std::uint64_t seed;
  precision products;
};

/// The leading eigenpairs of Z'Z, by randomized subspace iteration. Each value is exactly |Z v|^2 for its
/// vector v, whether or not the subspace has converged. The residuals say how far it has.
template <class T, dense_kernels<T> K>
spectrum randomized_spectrum(const K& k, const mapped_table<T>& z, const sketch_plan& plan,
                             const stage& stage) {
  index_t passes = 0;
  const auto times = [&](const mapped_table<T>& table, const buffer<double>& factor) {
    stage.report(passes++, 2 * plan.power_steps + 3);
    buffer<double> product = k.template allocate<double>(table.rows(), plan.width);
    finite_gemm(k, table, factor.cref(), plan.products, nullptr, product.ref());
    return product;
  };

  buffer<double> scores = k.template allocate<double>(z.rows(), plan.width);
  fill_random(k, scores.ref(), plan.seed);
  buffer<double> basis = orthonormalized(k, times(z.transposed(), scores));
  for (index_t step = 0; step < plan.power_steps; ++step) {
    scores = orthonormalized(k, times(z, basis));
    basis = orthonormalized(k, times(z.transposed(), scores));
  }
  basis =
      orthonormalized(k, std::move(basis));  // The second time removes what the first one's rounding left.
  scores = times(z, basis);
  const buffer<double> image = times(z.transposed(), scores);
  stage.report(1.0);

  spectrum small = spectrum_by_gram(k, unmapped(scores.cref()));
  if (!gram_accuracy::of(precision::full).resolves(small.values, plan.axes)) {
    small = spectrum_by_qr(k, unmapped(scores.cref()));
  }
  const operand<double> turn = adjoint(small.vectors.cref().middle_rows(0, plan.axes));
  buffer<double> vectors = k.template allocate<double>(plan.axes, z.cols());
  gemm(k, as_is(basis.ref()), turn, vectors.ref().transposed(), assigning);
  small.values.resize(plan.axes);

  std::vector<double> residuals =
      measure_residuals(k, vectors.cref().transposed(), product_of(k, as_is(image.ref()), turn).ref());
  const double least = small.values.front() * (plan.products == precision::single ? 1e-4 : 1e-12);
  for (index_t i = 0; i < plan.axes; ++i)
    residuals[i] = least > 0 ? residuals[i] / std::max(small.values[i], least) : 0;
  return {std::move(small.values), std::move(vectors), std::move(residuals)};
}

/// For a randomized result with these residuals.
inline std::optional<warning> approximation_warning(const std::vector<double>& residuals) {
  const double worst = *std::ranges::max_element(residuals);
  if (worst < 0.01) return std::nullopt;
  return warning{warning_kind::approximate,
                 concat("the randomized method has not converged: a value may be off by about ",
                        static_cast<int>(std::min(100 * worst, 100.0)), "%; the automatic method is exact")};
}

}  // namespace paraxis::detail
