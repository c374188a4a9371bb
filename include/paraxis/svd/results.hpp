#pragma once

#include "paraxis/eigh/sign_rule.hpp"
#include "paraxis/svd/model.hpp"
#include "paraxis/svd/rank.hpp"
#include "paraxis/svd/routes.hpp"
#include "paraxis/svd/table_lanczos.hpp"

// From factors in working units to a model in the user's.
namespace paraxis::detail {

template <class T, class S, blas_kernels<S> K>
void store_singular_vectors(const K& k, svd_factors<S>& factors, bool are_full, svd_model<T>& model,
                            host_allocator<T> allocator) {
  const index_t kept = model.values.rows();
  for (buffer<S>* side : {&factors.u, &factors.v}) {
    side->trim(side->rows(), kept);
    if (are_full && side->rows() > kept) *side = completed_basis<S, S>(k, side->ref(), side->rows());
  }
  const auto phases = sign_rule_phases<T>(k, factors.v.ref());
  model.v = {k, factors.v.rows(), factors.v.cols(), allocator};
  convert(k, factors.v.ref(), model.v.ref(), {.column_factors = phases.data()});
  factors.v = {};
  model.u = {k, factors.u.rows(), factors.u.cols(), allocator};
  convert(k, factors.u.ref(), model.u.ref().middle_cols(0, kept), {.column_factors = phases.data()});
  convert(k, factors.u.ref().corner(0, kept), model.u.ref().corner(0, kept));
  model.has_vectors = true;
}

template <class T, class S, class K>
svd_model<T> svd_model_from(const K& k, scaled_factors<S> found, index_t rows, index_t cols,
                            const svd_options& options, host_allocator<T> allocator) {
  auto& [factors, exponent, residuals] = found;
  svd_model<T> model{rows, cols, factors.values, exponent};
  model.method = factors.method;
  model.report = factors.report;
  const index_t count = std::ssize(factors.values);
  const index_t rank = numerical_rank<T>(factors.values, rows, cols, options.rank_tolerance);
  if (factors.method == svd_method::randomized) {
    if (auto rough = approximation_warning(residuals)) model.warnings.push_back(std::move(*rough));
  } else {
    if (auto rough = rounding_warning<T>(residuals, options.tol)) model.warnings.push_back(std::move(*rough));
    if (rank < count || count == std::min(rows, cols)) model.rank = rank;
  }
  factors.values.resize(options.components.value_or(count));
  if (!residuals.empty()) {
    residuals.resize(factors.values.size());
    model.residuals = stored_vector<real_of<T>>::of(residuals);
  }
  model.values = unscaled_values<real_of<T>>(factors.values, exponent, "singular values", model.warnings);
  if (options.vectors != svd_vectors::none)
    store_singular_vectors(k, factors, options.vectors == svd_vectors::full, model, allocator);
  k.finish();
  return model;
}

}  // namespace paraxis::detail
