#include "paraxis/primitives/correlation/covariance.hpp"

#include <cmath>
#include <limits>

#include "support/hard_tables.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

/// A table's covariances and correlations, in long double.
struct pair_case {
  pair_case(matrix table, vector counts = {}, double correction = 1)
      : x(std::move(table)), weights(std::move(counts)), ddof(correction) {
    const reference_moments moments(x, weights, ddof);
    covariances = moments.covariance();
    correlations = moments.correlation();
    deviation_products = product(moments.deviation, transposed(moments.deviation));
  }

  matrix x;
  vector weights;
  double ddof;
  matrix covariances;
  matrix correlations;
  matrix deviation_products;
};

template <class T, class Backend, class Space>
void check_pairs(const rig<T, Backend, Space>& on, const pair_case& expected, layout how = {}) {
  const auto x = on.table(expected.x, how);
  const covariance_options options{.weights = weights_or_none(expected.weights), .ddof = expected.ddof};
  const double error = moment_error(x.rows(), on.products_for(expected.x));

  const matrix covariances = numbers(covariance(on.backend, x, options)).values;
  CHECK(near(covariances, expected.covariances, affine(expected.deviation_products, error), epsilon<T>));
  CHECK(equal(covariances, transposed(covariances)));

  const matrix correlations = numbers(correlation(on.backend, x, options)).values;
  CHECK(near(correlations, expected.correlations, 2 * error, epsilon<T>));
  CHECK(equal(correlations, transposed(correlations)));
  CHECK(equal(correlations.diagonal(), rounded<float>(expected.correlations.diagonal())));
}

BACKEND_TEST("covariance and correlation agree with sums in long double", "[covariance]") {
  static const std::vector<pair_case> cases{{ordinary_table<T>({2, 1})},
                                            {ordinary_table<T>({3, 65}), {}, 0},
                                            {ordinary_table<T>({50, 7}), random_weights(50), 2.5},
                                            {ordinary_table<T>({513, 33}), random_weights(513)},
                                            {ordinary_table<T>({130, 241})},
                                            {ordinary_table<T>({20011, 3})}};
  index_t turn = 0;
  for (const pair_case& expected : cases) {
    for (const layout how : layouts_in_turn(turn++)) {
      CAPTURE(expected.x.rows(), expected.x.cols(), how);
      check_pairs(on, expected, how);
    }
  }
}

BACKEND_TEST("each narrow width has its covariances, with and without weights", "[covariance]") {
  constexpr index_t rows = 6421;
  static const std::vector<pair_case> cases = [] {
    std::vector<pair_case> narrow;
    for (index_t cols = 1; cols <= 9; ++cols) {
      narrow.emplace_back(ordinary_table<T>({rows, cols}));
      narrow.emplace_back(ordinary_table<T>({rows / 2, cols}), random_weights(rows / 2));
    }
    return narrow;
  }();
  index_t turn = 0;
  for (const pair_case& expected : cases) {
    for (const layout how : layouts_in_turn(turn++ / 2)) {
      CAPTURE(expected.x.rows(), expected.x.cols(), how);
      check_pairs(on, expected, how);
    }
  }
}

BACKEND_TEST("covariance and correlation are right on tables that defeat simpler formulas", "[covariance]") {
  for (const hard_table& table : hard_tables<T>()) {
    INFO(table.name);
    check_pairs(on, {table.x, table.weights});
  }
}

LARGE_TEST("tables large enough for float products keep their covariances", "[covariance]") {
  for (const hard_table& table : hard_tables<T>()) {
    INFO(table.name);
    const matrix x = table.x.replicate(9, 5);
    check_pairs(on, {x, table.weights.replicate(9, 1)});
  }
}

BACKEND_TEST("the packed layout is the upper triangle by columns, and views can take either",
             "[covariance]") {
  const auto x = on.table(ordinary_table<T>({40, 17}));
  const covariance_options packed{.layout = symmetric_layout::packed};
  const auto upper = [](const numbers& full) {
    std::vector<double> entries;
    for (index_t col = 0; col < 17; ++col) {
      for (index_t row = 0; row <= col; ++row) entries.push_back(full.values(row, col));
    }
    return entries;
  };
  CHECK(equal(covariance(on.backend, x, packed), upper(covariance(on.backend, x))));
  CHECK(equal(correlation(on.backend, x, packed), upper(correlation(on.backend, x))));

  for (const layout how : every_layout) {
    CAPTURE(how);
    const auto square = on.output({17, 17}, how);
    covariance(on.backend, x, square);
    CHECK(equal(square.read(), covariance(on.backend, x)));
    const auto column = on.output({153, 1}, how);
    correlation(on.backend, x, column, packed);
    CHECK(equal(column.read(), correlation(on.backend, x, packed)));
  }
}

BACKEND_TEST("a constant column's correlations are 0, and no other passes 1", "[covariance]") {
  matrix x = rounded<T>(random_matrix({57, 4}));
  x.col(1).setConstant(0.1);
  x.col(2) = rounded<T>(affine(x.col(0), 3, 1));
  x.col(3) = affine(x.col(0), -1);
  const matrix found = numbers(correlation(on.backend, on.table(x))).values;
  CHECK(near(found, matrix{{1, 0, 1, -1}, {0, 0, 0, 0}, {1, 0, 1, -1}, {-1, 0, -1, 1}}, 0.0,
             2 * moment_error(57) + epsilon<T>));
  CHECK(near(found, 0.0, 1.0));
  CHECK(equal(covariance(on.backend, on.table(x)).col(1), 0.0));
}

BACKEND_TEST("whole weights give the covariances of repeated rows", "[covariance][weights]") {
  const matrix x = ordinary_table<T>({40, 5});
  const vector counts = whole_numbers({40, 1}, 0, 4);
  pair_case expected(repeat_rows(x, counts));
  expected.x = with_skipped_rows(x, counts, not_a_number);
  expected.weights = counts;
  check_pairs(on, expected);
}

BACKEND_TEST("correlations survive overflow and underflow, and covariances say so", "[covariance]") {
  using limits = std::numeric_limits<T>;
  matrix x = ordinary_table<T>({200, 3});
  x.col(0) *= limits::max() / 16;
  x.col(1) *= limits::min() / 16;
  x = rounded<T>(x);
  CHECK(near(correlation(on.backend, on.table(x)), reference_moments(x).correlation(), 2 * moment_error(200),
             epsilon<T>));
  CHECK_REFUSES(covariance(on.backend, on.table(x)),
                detail::concat("a covariance overflows ", detail::scalar_name<T>));

  // The squares overflow, but the variance does not.
  const double root = std::sqrt(limits::max());
  check_pairs(on, {rounded<T>(affine(random_matrix({200, 3}), root, 1000 * root))});
}

BACKEND_TEST("covariance and correlation refuse what they cannot compute", "[covariance]") {
  matrix values = random_matrix({3, 2});
  const auto x = on.table(values);
  CHECK_REFUSES(covariance(on.backend, x, {.ddof = 3}), "the rows' total weight is 3 and ddof is 3");
  CHECK_REFUSES(covariance(on.backend, x, {.ddof = -1}), "ddof must be 0 or more");
  CHECK_REFUSES(covariance(on.backend, x, {.weights = vector{{0.2, 0.3, 0.4}}}), "needs more rows than ddof");
  CHECK_NOTHROW(correlation(on.backend, x, {.weights = vector{{0.2, 0.3, 0.4}}}));
  CHECK_REFUSES(correlation(on.backend, x, {.weights = vector{{0, 5, 0}}}), "needs at least 2 rows");
  CHECK_REFUSES(covariance(on.backend, Eigen::MatrixX<T>(0, 2)), "the table is empty");
  CHECK_REFUSES(covariance(on.backend, x, on.output({3, 1})), "the output must be 2 x 2, not 3 x 1");
  CHECK_REFUSES(correlation(on.backend, x, on.output({2, 2}), {.layout = symmetric_layout::packed}),
                "the output must be 3 x 1, not 2 x 2");
  CHECK_REFUSES(covariance(on.backend, x, matrix_view<T, Space>(x.data(), 2, 2, row_major)),
                "the output overlaps the input");
  CHECK_THROWS_AS(covariance(on.backend, x, {.progress = [](const progress& /*now*/) { return false; }}),
                  cancelled);
  values(2, 1) = not_a_number;
  CHECK_FAILS(correlation(on.backend, on.table(values)), non_finite_value, "at row 2, column 1 ");
}

TEST_CASE("a covariance matrix that cannot fit in memory says how large it is", "[covariance]") {
  CHECK_FAILS(covariance(serial_backend{}, filled({2, 3'000'000}, 1)), out_of_memory, "72 TB needed");
}

}  // namespace
}  // namespace paraxis::test
