#pragma once

#include "paraxis/data/shape_checks.hpp"
#include "paraxis/eigh/entry_points.hpp"
#include "paraxis/eigh/routes.hpp"
#include "paraxis/eigh/sign_rule.hpp"
#include "paraxis/primitives/blas/scaled_matrix.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
eigh_model<T> make_eigh_model(const K& k, const matrix_ref<const T>& matrix, const eigh_options& options,
                              host_allocator<T> allocator) {
  const auto [a, exponent] = load_hermitian(k, matrix);
  // The fastest route is a single kernel, which reports no progress itself.
  const stage whole(options.progress, "eigenvalues");
  whole.report(0.0);
  const auto found = solve_eigh(k, a.ref(), options);
  whole.report(1.0);
  eigh_model<T> model{found.method, found.report};
  model.values = unscaled_values<real_of<T>>(found.values, exponent, "eigenvalues", model.warnings);
  if (options.vectors) {
    model.vectors = {k, a.rows(), a.cols(), allocator};
    convert(k, a.ref(), model.vectors.ref(), {.column_factors = sign_rule_phases<T>(k, a.ref()).data()});
  }
  k.finish();
  return model;
}

template <class T, class K>
void project_rows(const K& k, const matrix_ref<const T>& x, const matrix_ref<const T>& vectors,
                  const matrix_ref<T>& out) {
  require(x.cols == vectors.rows, "the rows have ", x.cols, " columns, but the vectors have ", vectors.rows,
          " entries");
  require_shape(out, x.rows, vectors.cols, "the output");
  const auto [rows, exponent] = load_scaled(k, x);
  store_unscaled(k, product_of(k, as_is(rows.ref()), as_is(working_copy(k, vectors).ref())).ref(), exponent,
                 out);
}

}  // namespace paraxis::detail
