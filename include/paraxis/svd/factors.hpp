#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "paraxis/primitives/jacobi/sweeps.hpp"
#include "paraxis/primitives/rotations/qr.hpp"
#include "paraxis/svd/options.hpp"

namespace paraxis::detail {

/// A thin decomposition in working units, in descending order. For values alone, ignore `u` and `v`.
template <class S>
struct svd_factors {
  std::vector<working_real<S>> values;
  buffer<S> u{};
  buffer<S> v{};
  svd_method method = svd_method::automatic;
  sweep_report report{};

  /// Those of the adjoint.
  svd_factors exchanged() && {
    std::swap(u, v);
    return std::move(*this);
  }
};

enum class wanted_vectors { none, right, both };

/// Extracts A = U S V' from B = A V, whose columns are orthogonal, except those with a norm up to `noise`.
template <class S, blas_kernels<S> K>
svd_factors<S> factors_of_orthogonal(const K& k, buffer<S> b, buffer<S> v, working_real<S> noise,
                                     wanted_vectors wanted) {
  svd_factors<S> factors{norms_of(column_sizes(k, b.ref()))};
  const std::vector<index_t> order = sort_descending(factors.values);
  if (wanted == wanted_vectors::none) return factors;

  const bool is_in_order = std::is_sorted(order.begin(), order.end());
  if (!is_in_order) v = columns_in_order(k, v.ref(), order);
  factors.v = std::move(v);
  if (wanted == wanted_vectors::right) return factors;

  if (!is_in_order) b = columns_in_order(k, b.ref(), order);
  const auto& values = factors.values;
  const index_t known =
      std::count_if(values.begin(), values.end(), [&](auto value) { return value > noise; });
  scale_each_column(k, b.ref().middle_cols(0, known), [&](index_t col) { return 1 / values[col]; });
  complete_basis(k, b.ref(), known);
  factors.u = std::move(b);
  return factors;
}

}  // namespace paraxis::detail
