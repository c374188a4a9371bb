#pragma once

#include <concepts>
#include <optional>
#include <utility>

#include "paraxis/eigh/dense.hpp"
#include "paraxis/eigh/lanczos/lanczos.hpp"

// From a Hermitian working matrix that is scaled to about 1 to its eigenvalues, by the method that was asked
// for. If vectors are wanted, they replace its leading columns.
namespace paraxis::detail {

/// For `options` that have `components`.
template <class K>
lanczos_plan plan_on_matrix(index_t size, const eigh_options& options) {
  lanczos_plan plan = lanczos_plan::of<double>(size, options.components.value_or(size), options);
  plan.product_seconds = cost_model<K>::product(size, size, sizeof(double), plan.block_width);
  return plan;
}

/// Whether Lanczos is to be tried before a dense route.
template <class K>
bool tries_lanczos(index_t size, const eigh_options& options) {
  if (options.method != eigh_method::automatic) return options.method == eigh_method::lanczos;
  return options.components && size > widest_always_dense &&
         plan_on_matrix<K>(size, options).template expected_seconds<K>() < cost_model<K>::dense_eigh(size);
}

/// Nothing if the dense route should take over.
template <dense_kernels<double> K>
std::optional<eigenpairs> leading_eigenpairs(const K& k, const matrix_ref<const double>& a,
                                             const eigh_options& options) {
  const lanczos_plan plan = plan_on_matrix<K>(a.rows, options);
  const auto run = [&](const lanczos_plan& limited) {
    const block_product product = [&](const matrix_ref<const double>& x, const matrix_ref<double>& out) {
      gemm(k, as_is(a), as_is(x), out, assigning);
    };
    return lanczos<K>(k, product, limited, {options.progress, "Lanczos"}).run();
  };
  if (options.method == eigh_method::lanczos) return converged(run(plan), plan.most_steps);
  return run(plan.within<K>(cost_model<K>::dense_eigh(a.rows)));
}

/// With `components` it gives that many values, or all of them.
template <class S, decomposition_kernels<S> K>
eigenvalues_found<working_real<S>> solve_eigh(const K& k, const matrix_ref<S>& a,
                                              const eigh_options& options) {
  if constexpr (std::same_as<S, double>) {
    if (auto pairs = tries_lanczos<K>(a.rows, options) ? leading_eigenpairs(k, a, options) : std::nullopt) {
      convert(k, pairs->vectors.ref(), a.middle_cols(0, pairs->vectors.cols()));
      return {std::move(pairs->values), eigh_method::lanczos, {}, std::move(pairs->residuals)};
    }
  }
  if constexpr (std::same_as<S, working_of<S>>) {
    if (options.method == eigh_method::jacobi) return eigh_by_jacobi(k, a, options);
  }
  if (options.method == eigh_method::tridiagonal) return eigh_by_tridiagonal(k, a, options);
  return eigh_quickly(k, a, options);
}

}  // namespace paraxis::detail
