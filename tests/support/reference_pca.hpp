#pragma once

#include "paraxis/pca/options.hpp"
#include "support/compare.hpp"
#include "support/reference.hpp"

namespace paraxis::test {

/// What a fitted pca reports, and the precision that it worked in.
struct pca_report {
  matrix components;
  vector variances;
  vector deviations;
  vector variance_ratio;
  vector mean;
  vector scale;
  pca_method method;
  bool whitens;
  double rounding;  ///< The scalar type's epsilon.
  detail::precision products;
};

/// PCA by Eigen's Jacobi SVD of the centred table, in long double.
class reference_pca {
 public:
  reference_pca(const matrix& x, const pca_options& options, const vector& weights);

  /// Remembers its results, since each test asks for the same ones on every back end.
  static const reference_pca& of(const matrix& x, const pca_options& options = {},
                                 const vector& weights = {});

  /// Whether the model is as accurate as its method allows.
  [[nodiscard]] verdict confirms(const pca_report& model) const;

  /// Whether `scores` are the rows of `x` along the model's own axes.
  [[nodiscard]] verdict confirms_scores(const pca_report& model, const matrix& x,
                                        const numbers& scores) const;

  reference_moments moments;
  vector scale;
  vector deviations;  ///< Along every axis.
  matrix components;  ///< An axis a row.

 private:
  [[nodiscard]] double error_with(detail::precision products) const;
};

}  // namespace paraxis::test
