#include "paraxis/scalers.hpp"

#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "support/hard_tables.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

using wide = long double;

matrix naive_minmax(const matrix& x, double low, double high) {
  matrix z(x.rows(), x.cols());
  for (index_t col = 0; col < x.cols(); ++col) {
    const wide least = x.col(col).minCoeff();
    const wide width = x.col(col).maxCoeff() - least;
    for (index_t row = 0; row < x.rows(); ++row)
      z(row, col) =
          static_cast<double>(width == 0 ? low : low + (x(row, col) - least) / width * (high - low));
  }
  return z;
}

matrix naive_standard(const matrix& x, double ddof) {
  matrix z(x.rows(), x.cols());
  for (index_t col = 0; col < x.cols(); ++col) {
    Eigen::ArrayX<wide> centred = x.col(col).cast<wide>();
    for (int pass = 0; pass < 2; ++pass) centred -= centred.mean();
    const wide deviation = std::sqrt(centred.square().sum() / (static_cast<wide>(x.rows()) - ddof));
    z.col(col) = (centred / (deviation == 0 ? 1 : deviation)).cast<double>();
  }
  return z;
}

/// Columns that are ordinary, far from zero, huge, tiny, subnormal, and wider than `T` can measure.
template <class T>
matrix extreme_columns() {
  using limits = std::numeric_limits<T>;
  matrix x = random_matrix({41, 7});
  x.col(1) = (x.col(1).array() * 8 + 1 / epsilon<T>).matrix();
  x.col(2) *= limits::max() / 16;
  x.col(3) *= limits::min() * 16;
  x.col(4) *= limits::denorm_min() * 100;
  x.col(5) *= limits::max() * 0.99;
  x.col(6).setConstant(limits::max() * -0.9);
  x(7, 6) *= -1;
  return rounded<T>(x);
}

/// Whether each entry is right to a few roundings of its column's largest.
template <class T>
verdict restores(const numbers& actual, const matrix& x) {
  const matrix largest = x.cwiseAbs().colwise().maxCoeff().replicate(x.rows(), 1);
  return near(actual, x, affine(largest, 8 * epsilon<T>, std::numeric_limits<T>::denorm_min()));
}

BACKEND_TEST("scalers match the formulas and invert, at any magnitude", "[scalers]") {
  for (const matrix& x : {ordinary_table<T>({131, 19}), extreme_columns<T>()}) {
    for (const layout how : layouts_in_turn(x.cols())) {
      CAPTURE(x.cols(), how);
      const auto table = on.table(x, how);
      minmax_scaler<T, Backend> minmax({.low = 1, .high = 10}, on.backend);
      const matrix ranged = minmax.fit_transform(table).template cast<double>();
      CHECK(near(ranged, naive_minmax(x, 1, 10), 0.0, 4 * epsilon<T>));
      CHECK(restores<T>(minmax.inverse_transform(on.table(ranged, how)), x));
      CHECK(equal(minmax.minimum(), x.colwise().minCoeff().transpose()));
      CHECK(equal(minmax.maximum(), x.colwise().maxCoeff().transpose()));
      CHECK(minmax.warnings().empty());

      standard_scaler<T, Backend> standard({}, on.backend);
      const matrix scores = standard.fit_transform(table).template cast<double>();
      CHECK(near(scores, naive_standard(x, 1), moment_error(x.rows()), epsilon<T> + moment_error(x.rows())));
      CHECK(restores<T>(standard.inverse_transform(on.table(scores, how)), x));
      CHECK(standard.warnings().empty());
    }
  }
}

BACKEND_TEST("a standard scaler keeps the moments of hard tables", "[scalers]") {
  for (const hard_table& hard : hard_tables<T>()) {
    if (hard.weights.size() > 0) continue;
    INFO(hard.name);
    const double error = moment_error(hard.x.rows());
    standard_scaler<T, Backend> scaler({.ddof = 0}, on.backend);
    CHECK(near(scaler.fit_transform(on.table(hard.x)), naive_standard(hard.x, 0), error, epsilon<T> + error));
  }
}

BACKEND_TEST("the fitted extremes never leave the range", "[scalers]") {
  const matrix x = ordinary_table<T>({3, 200});
  for (const auto& [low, high] : {std::pair{0.0, 1.0},
                                  {1.0, 10.0},
                                  {-1.0, 1.0},
                                  {-1.0, 0.0},
                                  {0.1, 0.7},
                                  {-1e30, 3.0},
                                  {1e6, 1e6 + 1}}) {
    CAPTURE(low, high);
    minmax_scaler<T, Backend> scaler({.low = low, .high = high}, on.backend);
    const Eigen::MatrixX<T> z = scaler.fit_transform(on.table(x));
    CHECK(equal(z.colwise().minCoeff(), static_cast<T>(low)));
    CHECK(z.maxCoeff() <= static_cast<T>(high));
    CHECK(near(z.colwise().maxCoeff(), static_cast<T>(high), 4 * epsilon<double> * (high - low),
               epsilon<double>));
  }
}

BACKEND_TEST("a constant column is shifted, reported and restored exactly", "[scalers]") {
  matrix x = ordinary_table<T>({20, 4});
  x.col(1).setConstant(static_cast<T>(1e-30));
  x.col(3).setConstant(std::numeric_limits<T>::lowest());
  const auto check = [&](auto scaler, T level) {
    const Eigen::MatrixX<T> z = scaler.fit_transform(on.table(x));
    const Eigen::MatrixX<T> back = scaler.inverse_transform(z);
    for (const index_t col : {1, 3}) {
      CHECK(equal(z.col(col), level));
      CHECK(equal(back.col(col), x.col(col)));
    }
    REQUIRE(scaler.warnings().size() == 1);
    CHECK(scaler.warnings()[0].kind == warning_kind::constant_columns);
    CHECK(scaler.warnings()[0].columns == std::vector<index_t>{1, 3});
  };
  check(minmax_scaler<T, Backend>({.low = 0.1}, on.backend), static_cast<T>(0.1));
  check(standard_scaler<T, Backend>({}, on.backend), 0);
}

BACKEND_TEST("scalers count weights as frequencies", "[scalers]") {
  const matrix x = ordinary_table<T>({30, 3});
  const vector counts = whole_numbers({30, 1}, 0, 3);
  const matrix repeated = repeat_rows(x, counts);
  const auto table = on.table(with_skipped_rows(x, counts, not_a_number));
  minmax_scaler<T, Backend> minmax({}, on.backend);
  CHECK(near(minmax.fit(table, counts).transform(on.table(repeated)), naive_minmax(repeated, 0, 1),
             4 * epsilon<T>));
  standard_scaler<T, Backend> standard({}, on.backend);
  CHECK(near(standard.fit(table, counts).transform(on.table(repeated)), naive_standard(repeated, 1),
             32 * epsilon<T>));
  CHECK(near(standard.mean(), repeated.colwise().mean().transpose(), 0.0, 32 * epsilon<T>));
}

BACKEND_TEST("scalers fill an output, or work in place", "[scalers]") {
  matrix x = ordinary_table<T>({37, 5});
  standard_scaler<T, Backend> scaler({}, on.backend);
  const Eigen::MatrixX<T> z = scaler.fit_transform(on.table(x));
  for (const layout how : layouts_in_turn(2)) {
    const auto out = on.output({37, 5}, how);
    scaler.transform(on.table(x), out);
    CHECK(near(out.read(), z, 8 * epsilon<T>));
    const auto table = on.table(x, how);
    scaler.transform(table, table);
    CHECK(near(table.read(), z, 8 * epsilon<T>));
    scaler.inverse_transform(table, table);
    CHECK(restores<T>(table.read(), x));
  }

  x(36, 2) = infinity;
  const auto table = on.table(x);
  CHECK_FAILS(scaler.transform(table, table), non_finite_value, "row 36, column 2");
  CHECK(equal(table.read().topRows(36), x.topRows(36)));
  CHECK_FAILS(scaler.fit(table), non_finite_value, "row 36, column 2");
  CHECK(near(scaler.transform(on.table(x.topRows(36))), z.topRows(36), 8 * epsilon<T>));
}

TEST_CASE("scalers extend beyond what they were fitted to", "[scalers]") {
  const matrix x{{1, 5}, {3, 5}, {5, 5}};
  const matrix later{{9, 7}};
  CHECK(equal(minmax_scaler<>().fit(x).transform(later), matrix{{2, 2}}));
  standard_scaler<> standard;
  CHECK(equal(standard.fit(x).transform(later), matrix{{3, 2}}));
  CHECK(equal(standard.scale(), vector{{2, 1}}));
  CHECK(standard.transform(matrix(0, 2)).rows() == 0);
  CHECK(standard_scaler<>({.ddof = 2.9}).fit(x).warnings().back().kind == warning_kind::small_total_weight);
  CHECK_REFUSES(standard.fit(x, std::vector{0.35, 0.35, 0.35}), "shares of 1");
}

TEST_CASE("scalers refuse what they cannot do", "[scalers]") {
  CHECK_REFUSES(minmax_scaler<>({.low = 1, .high = 1}), "low end below its high end");
  CHECK_REFUSES(minmax_scaler<>({.low = 2, .high = 1}), "the range from 2 to 1");
  CHECK_REFUSES(minmax_scaler<>({.low = not_a_number}), "finite");
  CHECK_REFUSES(minmax_scaler<>({.low = -1e308, .high = 1e308}), "wide");
  CHECK_REFUSES(minmax_scaler<float>({.high = 1e39}), "finite in float");
  CHECK_REFUSES(minmax_scaler<float>({.low = 1, .high = 1 + 1e-9}), "a single value in float");
  CHECK_REFUSES(standard_scaler<>({.ddof = -1}), "ddof must be 0 or more");

  matrix x = affine(random_matrix({6, 3}), 1e-10);
  minmax_scaler<> scaler;
  CHECK_FAILS(scaler.transform(x), not_fitted, "call fit first");
  CHECK_REFUSES(scaler.fit(matrix(0, 3)), "empty");
  CHECK_REFUSES(scaler.fit(x, vector::Ones(5)), "5 weights for 6 rows");
  CHECK_REFUSES(standard_scaler<>().fit(x.topRows(1)), "more rows than ddof");
  scaler.fit(x);
  CHECK_REFUSES(scaler.inverse_transform(x.leftCols(2)), "has 2 columns, but the scaler was fitted to 3");
  CHECK_REFUSES(scaler.transform(x, x.topRows(5)), "must be 6 x 3");
  CHECK_REFUSES(scaler.transform(x.topRows(5), x.bottomRows(5)), "overlaps");
  CHECK_REFUSES(scaler.transform(filled({1, 3}, 1e305)), "overflows double");

  minmax_scaler<> stopped({.progress = [](const progress&) { return false; }});
  CHECK_THROWS_AS(stopped.fit(x), cancelled);
  CHECK_FALSE(stopped.is_fitted());
}

BACKEND_TEST("a scaler moves to another back end with its model", "[scalers]") {
  const matrix x = rounded<T>(random_matrix({30, 4}));
  standard_scaler<T, Backend> fitted({.ddof = 0}, on.backend);
  CHECK_FAILS(fitted.with_backend(serial_backend{}), not_fitted, "call fit first");
  const auto moved = fitted.fit(on.table(x).view()).with_backend(serial_backend{});
  CHECK(moved.options().ddof == 0);
  CHECK(near(moved.transform(x.cast<T>()), naive_standard(x, 0), 16 * detail::epsilon_of<T>, 0.0));
}

BACKEND_TEST("a scaler's partial fits give the model of all their rows", "[scalers]") {
  const matrix x = extreme_columns<T>();
  const auto in_parts = [&](auto scaler) {
    scaler.fit(on.table(x.topRows(2))).partial_fit(on.table(x.middleRows(2, 1)));
    CHECK_REFUSES(scaler.partial_fit(on.table(x.leftCols(2))), "the earlier rows had 7");
    return scaler.partial_fit(on.table(x.bottomRows(x.rows() - 3))).transform(on.table(x));
  };
  const double error = 4 * moment_error(x.rows());
  CHECK(near(in_parts(standard_scaler<T, Backend>({}, on.backend)), naive_standard(x, 1), error,
             epsilon<T> + error));
  CHECK(near(in_parts(minmax_scaler<T, Backend>({.low = 1, .high = 2}, on.backend)), naive_minmax(x, 1, 2),
             0.0, 4 * epsilon<T>));
}

BACKEND_TEST("a standard scaler can leave the means, or the deviations", "[scalers]") {
  matrix x = rounded<T>(affine(random_matrix({50, 5}), 3, 2));
  x.col(3).setConstant(7);
  const Eigen::RowVectorXd mean = x.colwise().mean();
  Eigen::RowVectorXd deviation = (x.rowwise() - mean).colwise().norm() / std::sqrt(49.0);
  deviation[3] = 1;
  for (const int choice : {0, 1, 2}) {
    const standard_scaler_options options{.centre = choice == 1, .scale = choice == 2};
    matrix expected = x;
    if (options.centre) expected.rowwise() -= mean;
    if (options.scale) expected.array().rowwise() /= deviation.array();
    standard_scaler<T, Backend> scaler(options, on.backend);
    CHECK(near(scaler.fit_transform(on.table(x)), expected, 1e-14, 8 * epsilon<T>));
    CHECK(restores<T>(scaler.inverse_transform(on.table(rounded<T>(expected))), x));
    CHECK(scaler.warnings().empty());
  }
}

TEST_CASE("a column can be constant but for rounding, and a constant one can be stretched", "[scalers]") {
  const Eigen::MatrixXd x{{0.3}, {0.1 + 0.2}};
  const Eigen::MatrixXd later{{1.3}};
  CHECK(equal(minmax_scaler<>().fit_transform(x), matrix{{0}, {1}}));
  CHECK(near(standard_scaler<>({.constant_tolerance = 1e-15}).fit(x).transform(later), matrix{{1}}, 1e-15,
             0.0));
  minmax_scaler<> scaler({.low = 1, .high = 11, .constant_tolerance = 1e-15, .stretch_constants = true});
  CHECK(near(scaler.fit(x).transform(later), matrix{{11}}, 1e-14, 0.0));
  CHECK(near(scaler.inverse_transform(matrix{{11}}), later, 1e-14, 0.0));
}

}  // namespace
}  // namespace paraxis::test
