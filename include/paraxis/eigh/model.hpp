#pragma once

#include <Eigen/Core>
#include <vector>

#include "paraxis/eigh/routes.hpp"
#include "paraxis/eigh/sign_rule.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/primitives/blas/scaled_matrix.hpp"

namespace paraxis::detail {

/// What `eigh` holds.
template <class T>
struct eigh_model {
  eigh_method method;
  sweep_report report;
  Eigen::VectorX<real_of<T>> values{};
  stored_matrix<T> vectors{};
  std::vector<warning> warnings{};
};

template <class T, class K>
eigh_model<T> make_eigh_model(const K& k, const matrix_ref<const T>& matrix, const eigh_options& options) {
  const auto [a, exponent] = load_hermitian(k, matrix);
  // The quickest route is one kernel, which makes no reports of its own.
  const stage whole(options.progress, "eigenvalues");
  whole.report(0.0);
  const auto found = solve_eigh(k, a.ref(), options);
  whole.report(1.0);
  eigh_model<T> model{found.method, found.report};
  model.values = unscaled_values<real_of<T>>(found.values, exponent, "eigenvalues", model.warnings);
  if (options.vectors) {
    model.vectors = {k, a.rows(), a.cols()};
    convert(k, a.ref(), model.vectors.ref(), {.column_factors = sign_rule_phases<T>(k, a.ref()).data()});
  }
  k.finish();
  return model;
}

}  // namespace paraxis::detail
