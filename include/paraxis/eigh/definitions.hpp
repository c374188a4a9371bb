#pragma once

#include <utility>

#include "paraxis/data/shape_checks.hpp"
#include "paraxis/eigh/entry_points.hpp"
#include "paraxis/eigh/implicit.hpp"
#include "paraxis/eigh/routes.hpp"
#include "paraxis/eigh/sign_rule.hpp"
#include "paraxis/primitives/blas/scaled_matrix.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

/// The leading columns of `vectors` go with the values.
template <class T, class S, class K>
eigh_model<T> eigh_model_from(const K& k, eigenvalues_found<working_real<S>> found,
                              const matrix_ref<S>& vectors, int exponent, const eigh_options& options,
                              host_allocator<T> allocator) {
  const matrix_ref<S> kept = vectors.middle_cols(0, options.components.value_or(vectors.rows));
  found.values.resize(kept.cols);
  eigh_model<T> model{found.method, found.report};
  model.size = kept.rows;
  model.values = unscaled_values<real_of<T>>(found.values, exponent, "eigenvalues", model.warnings);
  if (!found.residuals.empty()) model.residuals = stored_vector<real_of<T>>::of(found.residuals);
  if (options.vectors) {
    model.vectors = {k, kept.rows, kept.cols, allocator};
    convert(k, kept, model.vectors.ref(), {.column_factors = sign_rule_phases<T>(k, kept).data()});
  }
  k.finish();
  return model;
}

template <class T, class K>
eigh_model<T> make_eigh_model(const K& k, const matrix_ref<const T>& matrix, const eigh_options& options,
                              host_allocator<T> allocator) {
  require_components(matrix.rows, matrix.cols, options);
  const bool is_jacobi = options.method == eigh_method::jacobi;
  eigh_options solver = options;
  if (!is_jacobi) solver.tol = options.tol.value_or(default_tol<T>);
  const bool is_direct = !is_jacobi && (is_complex<T> || !tries_lanczos<K>(matrix.rows, solver));
  return in_quickest_type<T>(is_direct, matrix.rows, [&]<class S>(S /*type*/) {
    const auto [a, exponent] = load_hermitian<T, S>(k, matrix, options.triangle);
    // A small matrix takes a single kernel, which reports no progress itself.
    const stage whole(options.progress, "eigenvalues");
    whole.report(0.0);
    auto found = solve_eigh(k, a.ref(), solver);
    whole.report(1.0);
    return eigh_model_from<T>(k, std::move(found), a.ref(), exponent, options, allocator);
  });
}

template <class T, class K>
eigh_model<T> make_implicit_eigh_model(const K& k, const table_ref& matrix, const eigh_options& options,
                                       host_allocator<T> allocator) {
  const auto [pairs, exponent] = with_implicit_table<T>(
      context<K>{k}, matrix, [&](auto& table) { return solve_implicit_eigh<T>(k, table, options); });
  return eigh_model_from<T>(k, {pairs.values, eigh_method::lanczos, {}, pairs.residuals}, pairs.vectors.ref(),
                            exponent, options, allocator);
}

template <class T, class K>
void project_rows(const K& k, const matrix_ref<const T>& x, const matrix_ref<const T>& vectors,
                  const matrix_ref<T>& out) {
  require(x.cols == vectors.rows, "the rows have ", x.cols, " columns, but the vectors have ", vectors.rows,
          " entries");
  require_shape(out, x.rows, vectors.cols, "the output");
  const auto [rows, exponent] = load_scaled(k, x);
  store_unscaled(
      k, product_of(k, as_is(rows.ref()), as_is(converted_copy<working_of<T>>(k, vectors).ref())).ref(),
      exponent, out);
}

}  // namespace paraxis::detail
