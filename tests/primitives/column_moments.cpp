#include "paraxis/primitives/reductions/column_moments.hpp"

#include <cmath>
#include <limits>

#include "support/hard_tables.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

template <class T, class Backend, class Space>
void check_moments(const rig<T, Backend, Space>& on, const matrix& x, const vector& weights = {},
                   layout how = {}) {
  const column_moments<T> found = reduce_columns(on.backend, on.table(x, how), weights_or_none(weights));
  const reference_moments expected(x, weights);
  const double error = moment_error(x.rows());
  const matrix mean_error = affine(expected.deviation, error);
  CHECK(near(found.weight(), expected.weight, 0.0, error));
  CHECK(near(found.mean(), expected.mean, mean_error, 2 * epsilon<T>));
  CHECK(near(found.sum(), rounded<T>(expected.sum), affine(mean_error, expected.weight), error + epsilon<T>));
  CHECK(near(found.variance(), rounded<T>(expected.variance), 0.0, error + epsilon<T>));
  CHECK(
      near(found.deviation(), expected.deviation, std::numeric_limits<T>::denorm_min(), error + epsilon<T>));
  CHECK(equal(found.minimum(), expected.minimum));
  CHECK(equal(found.maximum(), expected.maximum));
}

BACKEND_TEST("reduce_columns agrees with sums in long double", "[moments]") {
  index_t turn = 0;
  for (const shape size : {shape{2, 1}, {3, 300}, {9, 7}, {129, 33}, {513, 65}, {20011, 3}}) {
    const matrix x = ordinary_table<T>(size);
    for (const layout how : layouts_in_turn(turn++)) {
      CAPTURE(size, how);
      check_moments(on, x, {}, how);
      check_moments(on, x, affine(random_weights(size.rows), 4), how);
    }
  }
}

BACKEND_TEST("reduce_columns is right on tables that defeat simpler formulas", "[moments]") {
  for (const hard_table& table : hard_tables<T>()) {
    INFO(table.name);
    for (const layout how : layouts_in_turn(0)) check_moments(on, table.x, table.weights, how);
  }
}

BACKEND_TEST("reduce_columns is right from the smallest numbers to the largest", "[moments]") {
  using limits = std::numeric_limits<T>;
  const matrix noise = random_matrix({300, 3});
  for (const double magnitude : {limits::max(), limits::min(), limits::denorm_min() * 4096}) {
    CAPTURE(magnitude);
    const matrix x = rounded<T>(affine(noise, magnitude));
    const column_moments<T> found = reduce_columns(on.backend, on.table(x));
    const reference_moments expected(x);
    const matrix allowed = affine(expected.deviation, moment_error(300), limits::denorm_min());
    CHECK(near(found.mean(), expected.mean, allowed, epsilon<T>));
    CHECK(near(found.deviation(), expected.deviation, allowed, epsilon<T>));
    CHECK(equal(found.variance(), magnitude > 1 ? infinity : 0));
  }

  matrix mixed = rounded<T>(affine(noise, limits::min() * 1024));
  mixed(1, 0) = limits::max();  // In a row that the guess does not look at.
  mixed.col(1).setConstant(-limits::max());
  check_moments(on, mixed);
}

BACKEND_TEST("whole numbers sum exactly, and a constant has no variance", "[moments]") {
  matrix x = whole_numbers({1001, 5}, -50, 2000);
  x.col(3).setConstant(static_cast<T>(0.1));
  const column_moments<T> found = reduce_columns(on.backend, on.table(x));
  CHECK(equal(found.sum().head(3), reference_moments(x).sum.head(3)));
  CHECK(found.mean()[3] == static_cast<T>(0.1));
  CHECK(found.variance()[3] == 0);
}

BACKEND_TEST("a variance divides by the total weight less ddof", "[moments]") {
  const column_moments<T> found =
      reduce_columns(on.backend, on.table(matrix{{1}, {3}, {8}}), vector{{1, 1, 2}});
  CHECK(found.weight() == 4);
  CHECK(equal(found.mean(), 5));
  for (const double ddof : {0.0, 1.0, 2.5}) {
    CHECK(near(found.variance(ddof), 38 / (4 - ddof), 0.0, moment_error(3) + epsilon<T>));
  }
  CHECK_REFUSES(found.variance(4), "the rows' total weight is 4 and ddof is 4");
  CHECK_REFUSES(found.deviation(-1), "ddof must be 0 or more, not -1");
  CHECK_REFUSES(found.variance(not_a_number), "ddof must be 0 or more");

  const column_moments<T> single = reduce_columns(on.backend, on.table(matrix{{2.5, -1}}));
  CHECK(equal(single.mean(), vector{{2.5, -1}}));
  CHECK(equal(single.variance(0), 0.0));
  CHECK_REFUSES(single.variance(), "a variance needs more rows than ddof");
}

BACKEND_TEST("weights that sum to 1 but for rounding need a ddof of 0", "[moments][weights]") {
  for (const index_t rows : {7, 9, 11, 49, 150}) {
    const matrix x = ordinary_table<T>({rows, 2});
    const vector share = vector::Constant(rows, static_cast<T>(1.0 / static_cast<double>(rows)));
    const auto found = reduce_columns(on.backend, on.table(x), std::vector<T>(share.begin(), share.end()));
    CHECK_REFUSES(found.variance(), "need a ddof of 0");
    CHECK(near(found.deviation(0), reference_moments(x, {}, 0).deviation, 0.0,
               moment_error(rows) + epsilon<T>));
  }
}

BACKEND_TEST("weights may be any vector, or a view of either type in any memory", "[moments][weights]") {
  const auto x = on.table(ordinary_table<T>({50, 3}));
  const vector weights = whole_numbers({50, 1}, 0, 5);
  const auto mean_with = [&](const row_weights& given) {
    return reduce_columns(on.backend, x, given).mean();
  };
  const matrix expected = numbers(mean_with(weights)).values;
  CHECK(equal(mean_with(weights.cast<int>()), expected));
  CHECK(equal(mean_with(weights.transpose().array()), expected));
  CHECK(equal(mean_with(placed_in<float, Space>(weights, {row_major, spacing::misaligned})), expected));
  CHECK(equal(mean_with(placed_in<double, Space>(transposed(weights), {column_major, spacing::padded})),
              expected));
}

BACKEND_TEST("bad weights are refused", "[moments][weights]") {
  const auto x = on.table(random_matrix({3, 2}));
  const auto with = [&](const matrix& weights) { return reduce_columns(on.backend, x, weights); };
  CHECK_REFUSES(with(matrix{{1, 1}}), "there are 2 weights for 3 rows");
  CHECK_REFUSES(with(matrix(0, 1)), "there are 0 weights for 3 rows");
  CHECK_REFUSES(with(filled({3, 2}, 1)), "row weights must be a vector, not 3 x 2");
  CHECK_REFUSES(with(matrix{{1, -0.5, 1}}),
                "cannot be negative, and that of row 1 (counting from 0) is -0.5");
  CHECK_REFUSES(with(matrix{{1, 1, not_a_number}}),
                "the weight of row 2 (counting from 0) is NaN or infinite");
  CHECK_REFUSES(with(matrix{{1, infinity, 1}}), "the weight of row 1 (counting from 0) is NaN or infinite");
  CHECK_REFUSES(with(matrix{{0, 0, 0}}), "every row has a weight of zero");
  CHECK_REFUSES(with(matrix{{1e308, 1e308, 1}}), "the sum of the weights overflows");
}

BACKEND_TEST("reduce_columns refuses an empty table, and names a NaN or an infinity", "[moments]") {
  CHECK_REFUSES(reduce_columns(on.backend, Eigen::MatrixX<T>(0, 3)), "empty: it has 0 rows and 3 columns");
  CHECK_REFUSES(reduce_columns(on.backend, Eigen::MatrixX<T>(3, 0)), "empty: it has 3 rows and 0 columns");
  for (const double bad : {not_a_number, infinity, -infinity}) {
    for (const index_t row : {0, 1, 499}) {
      matrix x = random_matrix({500, 19});
      x(row, 17) = bad;
      x(499, 18) = bad;
      CHECK_FAILS(reduce_columns(on.backend, on.table(x, every_layout[row % 6])), non_finite_value,
                  detail::concat("at row ", row, ", column 17 "));
    }
  }
}

BACKEND_TEST("reduce_columns reads an ordinary table once, and can be cancelled", "[moments]") {
  const auto x = on.table(rounded<T>(affine(ordinary_table<T>({3000, 5}), 1, 1e4)));
  int passes = 0;
  reduce_columns(on.backend, x, {}, [&](const progress& now) {
    CHECK(now.stage == "moments");
    if (now.fraction == 1) ++passes;
    return true;
  });
  CHECK(passes == 1);
  CHECK_THROWS_AS(reduce_columns(on.backend, x, {}, [](const progress& /*now*/) { return false; }),
                  cancelled);
}

}  // namespace
}  // namespace paraxis::test
