#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/data/row_weights.hpp"
#include "paraxis/primitives/reductions/weighting.hpp"
#include "paraxis/svd/least_squares/intercept.hpp"
#include "paraxis/svd/least_squares/model.hpp"
#include "paraxis/svd/least_squares/routes.hpp"

namespace paraxis::detail {

/// Runs `load`, and marks a non-finite value's message as being about b.
auto as_right_hand_side(const auto& load) try { return load(); } catch (const non_finite_value&) {
  fault in_targets = fault::current();
  in_targets.text.insert(0, "the right-hand side has ");
  in_targets.raise();
}

/// The fit's first `cols` terms are the solution, and any other is the intercept.
template <class T, class S, class K>
least_squares_fit<T> result_of(const K& k, const fitted_columns<S>& fit, index_t cols, int a_exponent,
                               int b_exponent, int intercept_exponent = 0) {
  const matrix_ref<S> terms = fit.solution.ref();
  least_squares_fit<T> result{{cols, terms.cols}, {}, fit.rank};
  store_unscaled(k, terms.middle_rows(0, cols), b_exponent - a_exponent, result.solution.ref());
  result.intercepts = stored_vector<T>::of(std::vector<T>(terms.cols));
  if (terms.rows > cols)
    store_unscaled(k, terms.corner(cols, 0), intercept_exponent, result.intercepts.ref().transposed());
  result.residual_norms =
      unscaled_values<real_of<T>>(fit.residual_norms, b_exponent, "residual norms", result.warnings);
  if (fit.rank < terms.rows) {
    result.warnings.push_back(
        {warning_kind::rank_deficient,
         concat("the ", terms.rows, terms.rows > cols ? " terms" : " columns", " have rank ", fit.rank,
                ", so many solutions fit equally well; this is the one of least norm",
                fit.is_shortest
                    ? ""
                    : " once the columns are scaled to like lengths, since they differ too much in size")});
  }
  return result;
}

/// Fits the centred columns, with a column of ones: after them for an intercept, or else in the place of A's
/// own constant column. There is no fit if A has none.
template <class T, class K, class S = working_of<T>>
std::optional<least_squares_fit<T>> solve_centred(const K& k, const matrix_ref<const T>& matrix,
                                                  const matrix_ref<const T>& targets,
                                                  const weighting& weights,
                                                  const least_squares_options& options) {
  const column_centring<S, K> centring(k, weights, matrix.rows);
  const centred_columns<S> a = centring.load(matrix);
  const centred_columns<S> b = as_right_hand_side([&] { return centring.load(targets); });
  const std::vector<real_of<S>> norms = norms_of(column_sizes(k, a.values.ref()));
  index_t constant = options.intercept ? matrix.cols : 0;
  while (constant < matrix.cols && (norms[constant] > 0 || largest_part(a.means[constant]) == 0)) ++constant;
  if (constant == matrix.cols && !options.intercept) return std::nullopt;

  const buffer<S> terms = working_matrix<S>(k, matrix.rows, matrix.cols + (options.intercept ? 1 : 0));
  design_matrix<S> design{terms.ref()};
  std::vector<S> varies(matrix.cols, S{1});
  if (!options.rank_tolerance) {
    design.rounding = centring.template rounding_of<T>(a);
    for (index_t col = 0; col < matrix.cols; ++col)
      varies[col] = static_cast<S>(norms[col] > design.rounding[col] ? 1 : 0);
    design.rounding.resize(terms.cols());
    design.rounding[constant] = 0;
  }
  convert(k, a.values.ref(), terms.ref().middle_cols(0, matrix.cols),
          {.column_factors = upload(k, varies).data()});
  centring.write_ones(terms.ref().middle_cols(constant, 1));
  const fitted_columns<S> fit = fit_columns<T>(k, design, b.values.ref(), options);

  // Undoes the centring in the constant term.
  const S unit = options.intercept ? S{1} : a.means[constant];
  const matrix_ref<S> solution = fit.solution.ref();
  std::vector<S> x = on_host(k, solution.read_only());
  for (index_t target = 0; target < targets.cols; ++target) {
    S level = x[constant * targets.cols + target] + b.means[target];
    for (index_t col = 0; col < matrix.cols; ++col) {
      if (col != constant) level -= a.means[col] * x[col * targets.cols + target];
    }
    x[constant * targets.cols + target] = quotient(level, unit);
  }
  assign(k, x, solution);
  return result_of<T>(k, fit, matrix.cols, a.exponent, b.exponent,
                      b.exponent + exponent_of(weights.scale) / 2);
}

}  // namespace paraxis::detail
