#pragma once

#include <utility>

#include "paraxis/eigh/lanczos/implicit_table.hpp"
#include "paraxis/eigh/options.hpp"

namespace paraxis::detail {

struct scaled_eigenpairs {
  eigenpairs pairs;
  int exponent = 0;  ///< The values are to be multiplied by 2 to this power.
};

/// The leading eigenpairs of a sparse matrix or an operator.
template <class T, dense_kernels<T> K, class Table>
scaled_eigenpairs solve_implicit_eigh(const K& k, Table& table, const eigh_options& options) {
  const index_t size = table.cols();
  require_lanczos(options.method);
  require(table.all_rows() == size, "a symmetric matrix must be square, and this one is ", table.all_rows(),
          " x ", size);
  require(options.triangle == triangle::both,
          "a sparse matrix or an operator is read whole, so triangle cannot be ", name_of(options.triangle));
  require_components(size, size, options);
  const auto [a, prescale] = prescaled<T>(table, options.progress);
  require(are_adjoint(k, size, size, a.apply, a.apply), "the matrix is not symmetric");

  lanczos_plan plan =
      lanczos_plan::of<T>(size, options.components ? *options.components : all_values(size), options).on(a);
  eigenpairs pairs =
      converged(lanczos<K>(k, a.apply, plan, {options.progress, "Lanczos"}).run(), plan.most_steps);
  plan.rounding = epsilon_of<T>;  // The two triangles may have been rounded apart.
  certify(k, a.apply, plan, pairs);
  return {std::move(pairs), -exponent_of(prescale)};
}

}  // namespace paraxis::detail
