#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "paraxis/eigh/lanczos/lanczos.hpp"
#include "paraxis/eigh/lanczos/user_table.hpp"
#include "paraxis/primitives/sparse/sparse_table.hpp"

// Sparse tables and users' operators, which only Lanczos can read.
namespace paraxis::detail {

template <class T>
bool is_implicit(const table_ref& table) {
  return table.sparse<T>() != nullptr || table.linear_operator<T>() != nullptr;
}

/// Returns `use(table)`, for one that `is_implicit`.
template <class T, class K, class Use>
auto with_implicit_table(const context<K>& where, const table_ref& given, Use use) {
  if (const operator_ref<T>* a = given.linear_operator<T>()) {
    user_table<T, K> table(where, *a, given.weights);
    return use(table);
  }
  sparse_table<T, K> table(where, given);
  return use(table);
}

template <class T>
void require_adjoint(const table_ref& table) {
  const operator_ref<T>* a = table.linear_operator<T>();
  require(a == nullptr || a->adjoint, "the operator has no apply_adjoint");
}

inline constexpr index_t most_values = 4096;

/// For a call that is not told how many values to find: all of them, if that is not absurd.
inline index_t all_values(index_t count) {
  require(count <= most_values,
          "a sparse table or an operator gives all its values, or its rank, only up to ", most_values,
          " of them, and this one has ", count, "; ask for a number of components alone");
  return count;
}

inline void require_lanczos(auto method) {
  using methods = decltype(method);
  require(method == methods::automatic || method == methods::lanczos, "the ", name_of(method),
          " method needs a dense matrix; a sparse one or an operator takes automatic or lanczos");
}

/// Lanczos' own residuals take the products to be exact and symmetric. This measures the true ones, and
/// throws `not_converged` if rounding cannot explain them.
template <dense_kernels<double> K>
void certify(const K& k, const block_product& product, const lanczos_plan& plan, eigenpairs& pairs) {
  const buffer<double> image = working_matrix<double>(k, plan.size, plan.count);
  product(pairs.vectors.cref(), image.ref());
  const double norm = total_size(column_sizes(k, image.ref())).norm;
  const std::vector<double> lengths = measure_residuals(k, pairs.vectors.cref(), image.ref());
  for (index_t i = 0; i < plan.count; ++i) {
    const double value = std::abs(pairs.values[i]);
    if (lengths[i] > 10 * plan.tol * value + 1e3 * plan.rounding * std::max(norm, pairs.norm)) {
      throw not_converged(
          concat("value ", i, " (counting from 0) has a residual of ", lengths[i] / value,
                 " of itself, so the products are not symmetric, or are less accurate than tol"));
    }
    if (value > (plan.is_factored ? plan.negligible : plan.least_resolved() * pairs.norm))
      pairs.residuals[i] = lengths[i] / value;
  }
}

}  // namespace paraxis::detail
