#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/eigh/sign_rule.hpp"
#include "paraxis/svd/routes.hpp"
#include "paraxis/data/stored_matrix.hpp"

namespace paraxis::detail {

/// What `svd` holds.
template <class T>
struct svd_model {
  using S = working_of<T>;

  index_t rows = 0;
  index_t cols = 0;
  std::vector<real_of<S>> scaled_values{};  ///< All that were found, kept or not.
  int exponent = 0;
  Eigen::VectorX<real_of<T>> values{};
  std::optional<index_t> rank{};
  bool has_vectors = false;
  stored_matrix<T> u{};
  stored_matrix<T> v{};
  svd_method method = svd_method::automatic;
  sweep_report report{};
  std::vector<warning> warnings{};
  index_t rows_elsewhere = 0;  ///< On other ranks.
};

template <class T, class S, matrix_kernels<S> K>
void store_singular_vectors(const K& k, svd_factors<S>& factors, bool are_full, svd_model<T>& model) {
  const index_t kept = model.values.size();
  for (buffer<S>* side : {&factors.u, &factors.v}) {
    side->trim(side->rows(), kept);
    if (are_full && side->rows() > kept) *side = completed_basis(k, side->ref(), side->rows());
  }
  const buffer<S> phases = sign_rule_phases<T>(k, factors.v.ref());
  model.v = {k, factors.v.rows(), factors.v.cols()};
  convert(k, factors.v.ref(), model.v.ref(), {.column_factors = phases.data()});
  factors.v = {};
  model.u = {k, factors.u.rows(), factors.u.cols()};
  convert(k, factors.u.ref(), model.u.ref().middle_cols(0, kept), {.column_factors = phases.data()});
  convert(k, factors.u.ref().corner(0, kept), model.u.ref().corner(0, kept));
  model.has_vectors = true;
}

template <class T, class S, class K>
svd_model<T> svd_model_from(const K& k, scaled_factors<S> found, index_t rows, index_t cols,
                            const svd_options& options) {
  auto& [factors, exponent] = found;
  svd_model<T> model{rows, cols, factors.values, exponent};
  model.method = factors.method;
  model.report = factors.report;
  if (factors.method != svd_method::randomized)
    model.rank = numerical_rank<T>(factors.values, rows, cols, options.rank_tolerance);
  factors.values.resize(options.components.value_or(std::ssize(factors.values)));
  model.values = unscaled_values<real_of<T>>(factors.values, exponent, "singular values", model.warnings);
  if (options.vectors != svd_vectors::none)
    store_singular_vectors(k, factors, options.vectors == svd_vectors::full, model);
  k.finish();
  return model;
}

template <class T, memory_kernels K>
svd_model<T> make_svd_model(const K& k, const matrix_ref<const T>& a, const svd_options& options) {
  return svd_model_from<T>(k, solve_svd(k, a, options), a.rows, a.cols, options);
}

}  // namespace paraxis::detail
