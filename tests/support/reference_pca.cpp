#include "support/reference_pca.hpp"

#include <Eigen/SVD>
#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <map>
#include <string>
#include <utility>

namespace paraxis::test {
namespace {

using detail::precision;

verdict all_of(std::initializer_list<std::pair<const char*, verdict>> parts) {
  verdict whole;
  for (const auto& [name, part] : parts) {
    if (!part) whole.fault += detail::concat("\n", name, ": ", part);
  }
  return whole;
}

/// How far an axis may turn when the values may move by `error`, by Davis and Kahan's theorem.
double turn_within(const vector& values, index_t axis, double error) {
  double gap = values[axis];  // A wide table has further axes, without variance.
  for (index_t other = 0; other < values.size(); ++other) {
    if (other != axis) gap = std::min(gap, std::abs(values[other] - values[axis]));
  }
  return gap > 2 * error ? 2 * error / gap : infinity;
}

}  // namespace

reference_pca::reference_pca(const matrix& x, const pca_options& options, const vector& weights)
    : moments(x, weights, options.ddof), scale(vector::Ones(x.cols())) {
  Eigen::MatrixX<long double> z = moments.root;
  for (index_t col = 0; col < x.cols(); ++col) {
    if (options.standardize && moments.deviation[col] > 0) scale[col] = moments.deviation[col];
    if (!options.column_weights.empty()) scale[col] /= std::sqrt(options.column_weights[col]);
    z.col(col) /= scale[col];
  }
  const Eigen::JacobiSVD<Eigen::MatrixX<long double>> svd(z, Eigen::ComputeThinV);
  deviations = svd.singularValues().cast<double>();
  components = transposed(svd.matrixV().cast<double>());
  for (auto axis : components.rowwise()) {
    const double largest = axis.cwiseAbs().maxCoeff() * (1 - 1e-12);
    if (*std::find_if(axis.begin(), axis.end(), [&](double entry) { return std::abs(entry) >= largest; }) <
        0) {
      axis *= -1;
    }
  }
}

const reference_pca& reference_pca::of(const matrix& x, const pca_options& options, const vector& weights) {
  static std::map<std::string, reference_pca> known;
  const std::string key = fingerprint(x) + fingerprint(weights) + fingerprint(options.column_weights) +
                          fingerprint(options.ddof) + (options.standardize ? "standardised" : "");
  return known.try_emplace(key, x, options, weights).first->second;
}

double reference_pca::error_with(precision products) const {
  return moment_error(std::max(moments.root.rows(), moments.root.cols()), products) +
         factorization_error(deviations.size());
}

verdict reference_pca::confirms(const pca_report& model) const {
  const index_t kept = model.components.rows();
  if (kept > deviations.size()) return {"there are too many axes"};
  const bool by_qr = model.method == pca_method::qr;
  const double error = error_with(model.method == pca_method::covariance ? model.products : precision::full);
  const vector variances = deviations.cwiseAbs2();
  const double total = variances.sum();

  // QR moves each deviation by a share of the table's length, and a Gram matrix each variance by a share of
  // the total.
  const double drift = error * (by_qr ? std::sqrt(total) : total);
  vector variance_errors(kept);
  vector axis_errors(kept);
  for (index_t axis = 0; axis < kept; ++axis) {
    variance_errors[axis] = by_qr ? drift * (2 * deviations[axis] + drift) : drift;
    axis_errors[axis] = turn_within(by_qr ? deviations : variances, axis, drift) + model.rounding;
    // The n x n side's axes are products with the table, which magnifies their error.
    if (model.method == pca_method::gram) axis_errors[axis] *= deviations[0] / deviations[axis];
    if (std::isnan(axis_errors[axis])) axis_errors[axis] = infinity;
  }
  const bool is_wide = model.method == pca_method::gram || scale.size() > moments.root.rows();
  const double skew = 2 * model.rounding + error_with(precision::full) * (is_wide ? 1e3 : 1);
  const double divisor = total > 0 ? total : 1;

  return all_of({
      {"mean", near(model.mean, moments.mean, moments.deviation * error, 2 * model.rounding)},
      {"scale", near(model.scale, scale, 0.0, error + model.rounding)},
      {"variances", near(model.variances, variances.head(kept), variance_errors, model.rounding)},
      {"deviations", near(model.deviations, model.variances.cwiseSqrt(), 0.0, 3 * model.rounding)},
      {"shares", near(model.variance_ratio, variances.head(kept) / divisor, variance_errors / divisor,
                      error + model.rounding)},
      {"components", near(model.components, components.topRows(kept), axis_errors)},
      {"orthonormality", has_orthonormal_columns(transposed(model.components), skew)},
  });
}

verdict reference_pca::confirms_scores(const pca_report& model, const matrix& x,
                                       const numbers& scores) const {
  if (scores.values.cols() != model.components.rows()) return {"there is not one score for each axis"};
  const matrix z = moments.centre(x).cast<double>() * scale.cwiseInverse().asDiagonal();
  matrix unwhitened = scores.values;
  if (model.whitens) unwhitened *= model.deviations.asDiagonal();
  // The mean's error goes by the table's spread, and the product's by the row's length.
  const double error = error_with(model.products) + 2 * model.rounding;
  return near(unwhitened, product(z, transposed(model.components)),
              affine(z.rowwise().norm(), error, error * deviations.norm()));
}

}  // namespace paraxis::test
