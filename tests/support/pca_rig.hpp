#pragma once

#include <algorithm>
#include <array>

#include "paraxis/pca.hpp"
#include "support/reference_pca.hpp"
#include "support/rig.hpp"

namespace paraxis::test {

inline constexpr std::array exact_methods{pca_method::automatic, pca_method::covariance, pca_method::gram,
                                          pca_method::qr};
inline constexpr std::array every_method{pca_method::automatic, pca_method::covariance, pca_method::gram,
                                         pca_method::qr, pca_method::randomized};

template <class T, class Backend, class Space>
pca<T, Backend> fit(const rig<T, Backend, Space>& on, const matrix& x, const pca_options& options = {},
                    const vector& weights = {}, layout how = {}) {
  pca<T, Backend> model(options, on.backend);
  model.fit(on.table(x, how), weights_or_none(weights));
  return model;
}

template <class T, class Backend>
pca_report report_of(const pca<T, Backend>& model, precision products = precision::full) {
  return {numbers(model.components()).values,
          numbers(model.variances()).values,
          numbers(model.deviations()).values,
          numbers(model.variance_ratio()).values,
          numbers(model.mean()).values,
          numbers(model.scale()).values,
          model.method(),
          model.options().whiten,
          epsilon<T>,
          products};
}

/// Fits, and checks the model and the table's scores against the reference.
template <class T, class Backend, class Space>
pca<T, Backend> checked_fit(const rig<T, Backend, Space>& on, const matrix& x,
                            const pca_options& options = {}, const vector& weights = {}, layout how = {}) {
  pca<T, Backend> model = fit(on, x, options, weights, how);
  INFO(shape({x.rows(), x.cols()}) << " in " << how << ", asking for " << name_of(options.method)
                                   << " and getting " << name_of(model.method()));
  const reference_pca& reference = reference_pca::of(x, options, weights);
  const pca_report report = report_of(model, on.products_for(x));
  CHECK(reference.confirms(report));
  const matrix rows = with_skipped_rows(x, weights, 0);
  CHECK(reference.confirms_scores(report, rows, model.transform(on.table(rows, how))));
  return model;
}

template <class Model>
const warning* warning_of(const Model& model, warning_kind kind) {
  const auto found = std::find_if(model.warnings().begin(), model.warnings().end(),
                                  [&](const warning& given) { return given.kind == kind; });
  return found == model.warnings().end() ? nullptr : &*found;
}

template <class Model, class Other>
bool same_bits(const Model& a, const Other& b) {
  return equal(a.components(), b.components()) && equal(a.variances(), b.variances()) &&
         equal(a.mean(), b.mean()) && equal(a.scale(), b.scale());
}

}  // namespace paraxis::test
