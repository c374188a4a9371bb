#include "paraxis/primitives/correlation/running_summary.hpp"

#include <limits>
#include <vector>

#include "paraxis/primitives/correlation/summarize_parts.hpp"
#include "paraxis/primitives/reductions/column_moments.hpp"
#include "support/hard_tables.hpp"
#include "support/rig.hpp"
#include "support/sources.hpp"

namespace paraxis::test {
namespace {

using detail::reduction;
using detail::row_summary;
using detail::summary_form;

/// The mean products of the columns, each over its `deviations` entry, which keeps them within range.
template <class K>
matrix standardized_products(const K& k, const row_summary& summary, const vector& deviations) {
  const index_t cols = deviations.size();
  const std::vector<double> entries = detail::download(k, summary.matrix.cref());
  matrix found = transposed(Eigen::Map<const matrix>(entries.data(), cols, cols));
  if (summary.form == summary_form::triangle) found = cross_product(found, found);
  vector factors(cols);
  for (index_t col = 0; col < cols; ++col) {
    factors[col] = deviations[col] > 0 ? 1 / (deviations[col] * summary.moments.columns[col].prescale) : 1;
  }
  return affine(found.cwiseProduct(product(factors, transposed(factors))), 1 / summary.divisor);
}

/// Summarises the rows between each pair of `edges`, merges those in order, and checks the result.
template <class T, class Backend, class Space>
void check_merged(const rig<T, Backend, Space>& on, const hard_table& table,
                  const std::vector<index_t>& edges) {
  INFO(table.name);
  const reference_moments expected(table.x, table.weights, 0);
  const auto x = on.table(table.x);
  const double error = moment_error(x.rows()) + std::ssize(edges) * factorization_error(x.cols());
  for (const reduction by : {reduction::full_products, reduction::qr, reduction::safest_products}) {
    CAPTURE(by);
    const auto k = on.executor();
    detail::running_summary running;
    detail::reduction_plan plan{by};
    for (index_t index = 0; index + 1 < std::ssize(edges); ++index) {
      const auto part = x.cref().middle_rows(edges[index], edges[index + 1] - edges[index]);
      const row_weights weights = weights_or_none(weights_among(table.weights, edges[index], part.rows));
      running =
          detail::with_rows<T>(k, running, part, weigh_table(k, part, detail::ref_of(weights)), plan, {});
    }
    const row_summary merged =
        by == reduction::full_products ? as_scatter(k, running) : as_triangle(k, running);

    const column_moments<double> moments = detail::moments_from(merged.moments);
    CHECK(merged.moments.rows == x.rows() - (table.weights.array() == 0).count());
    CHECK(near(moments.weight(), expected.weight, 0.0, error));
    CHECK(near(moments.mean(), expected.mean, affine(expected.deviation, error), 2 * epsilon<double>));
    CHECK(near(moments.sum(), expected.sum, affine(expected.deviation, error * expected.weight), error));
    CHECK(near(moments.deviation(0), expected.deviation, 0.0, error));
    CHECK(equal(moments.minimum(), expected.minimum));
    CHECK(equal(moments.maximum(), expected.maximum));
    CHECK(near(standardized_products(k, merged, expected.deviation), expected.correlation(), error));
  }
}

BACKEND_TEST("merged summaries are the summary of all the rows", "[merge]") {
  check_merged(on, {"halves", ordinary_table<T>({200, 7})}, {0, 100, 200});
  check_merged(on, {"single rows", ordinary_table<T>({5, 3})}, {0, 1, 2, 3, 4, 5});
  check_merged(on, {"weighted parts", ordinary_table<T>({300, 33}), random_weights(300)},
               {0, 4, 250, 299, 300});
}

BACKEND_TEST("merging is right on tables that defeat simpler formulas", "[merge]") {
  for (const hard_table& table : hard_tables<T>()) check_merged(on, table, {0, 2, 6, table.x.rows()});
}

BACKEND_TEST("summaries of very different magnitudes merge", "[merge]") {
  using limits = std::numeric_limits<T>;
  matrix x = random_matrix({40, 4});
  x.col(0).head(20) *= limits::min() * 1024;
  x.col(0).tail(20) *= limits::max() / 1024;
  x.col(1).head(20).setZero();
  x.col(1).tail(20) *= limits::min() * 1024;
  x.col(2).head(20).setConstant(limits::max() / 1024);
  x.col(2).tail(20).setConstant(-limits::max() / 1024);
  check_merged(on, {"extremes", rounded<T>(x)}, {0, 20, 40});
}

}  // namespace
}  // namespace paraxis::test
