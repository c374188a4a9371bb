#include <cmath>
#include <vector>

#include "support/pca_rig.hpp"

// Rank, null axes and signs.
namespace paraxis::test {
namespace {

/// Whole numbers, so that the dependence among the columns is exact.
matrix table_of_rank(shape size, index_t rank) {
  return affine(product(whole_numbers({size.rows, rank}, -9, 9), whole_numbers({rank, size.cols}, -3, 3, 2)),
                1, 100);
}

BACKEND_TEST("dependent columns lower the rank, and their axes have no variance", "[pca][rank]") {
  for (const shape size : {shape{70, 5}, {700, 33}, {9, 40}}) {
    const matrix x = table_of_rank(size, 3);
    const auto model = checked_fit(on, x);
    CHECK(model.method() == pca_method::qr);
    CHECK(model.rank() == 3);
    CHECK(equal(model.variances().tail(model.variances().size() - 3), 0.0));
    CHECK(model.warnings().empty());
    CHECK(fit(on, x, {.components = 1}).rank() == 3);
    CHECK(fit(on, x, {.standardize = true}, random_weights(size.rows)).rank() == 3);
    CHECK(fit(on, x, {.variance_share = 1}).components().rows() == 3);
  }
}

BACKEND_TEST("columns that depend on others but for their rounding lower the rank, however far from zero",
             "[pca][rank]") {
  const double far = std::same_as<T, float> ? 1e4 : 1e9;
  for (const shape size : {shape{6, 4}, {700, 5}, {300, 33}, {9, 12}, {9, 400}}) {
    const matrix exact = product(random_matrix({size.rows, 3}), random_matrix({3, size.cols}, 2));
    for (const double offset : {1e3, far}) {
      CAPTURE(size, offset);
      const matrix x = rounded<T>(affine(exact, 1, offset));
      CHECK(fit(on, x, {.components = 1}).rank() == 3);
      CHECK(fit(on, x, {.standardize = true}, random_weights(size.rows)).rank() == 3);
      CHECK(fit(on, x, {.variance_share = 1}).components().rows() == 3);
      CHECK(pca<T, Backend>({}, on.backend).partial_fit(on.table(x)).rank() == 3);
      CHECK(fit(on, x, {.method = pca_method::qr, .rank_tolerance = 0}).rank() > 3);

      for (const pca_method method : {pca_method::automatic, pca_method::randomized}) {
        const auto whitened = fit(on, x, {.components = 4, .whiten = true, .method = method});
        CHECK(warning_of(whitened, warning_kind::null_axes));
        CHECK(equal(whitened.transform(on.table(affine(x, 1, 0.25))).col(3), 0.0));
      }
    }
  }
}

BACKEND_TEST("a true axis counts towards the rank, however near it is to the rounding of far columns",
             "[pca][rank]") {
  const double step = 0x1p20 * epsilon<T>;  // Between neighbouring numbers at 2^20.
  matrix x = whole_numbers({200, 3}, 0, 1000);
  x.col(2) = x.col(0) + whole_numbers({200, 1}, 0, 3, 2);
  CHECK(fit(on, affine(x, step, 0x1p20)).rank() == 3);
  CHECK(fit(on, affine(whole_numbers({200, 3}, 0, 1), step, 0x1p20)).rank() == 3);

  // The other columns' axes owe nothing to the far one's rounding.
  x = affine(random_matrix({200, 3}), step / 10);
  x.col(0) = affine(whole_numbers({200, 1}, 0, 100), step, 0x1p20);
  CHECK(fit(on, x).rank() == 3);
}

BACKEND_TEST("columns below the rank's cut keep their variances, with a warning", "[pca][rank]") {
  matrix x = ordinary_table<T>({2000, 3});
  x.col(1) *= 0x1p45;
  const auto model = fit(on, x);
  CHECK(near(model.deviations(), reference_pca::of(x).deviations, 0.0, 1e-11 + epsilon<T>));
  CHECK(model.rank() == 1);
  const warning* given = warning_of(model, warning_kind::negligible_columns);
  REQUIRE(given);
  CHECK(given->columns == std::vector<index_t>{0, 2});

  for (const pca_options& cure : {pca_options{.standardize = true}, pca_options{.rank_tolerance = 0}}) {
    const auto cured = fit(on, x, cure);
    CHECK(cured.rank() == 3);
    CHECK_FALSE(warning_of(cured, warning_kind::negligible_columns));
  }
}

BACKEND_TEST("a column with nearly all the variance is named, unless the fit scales it", "[pca]") {
  matrix x = ordinary_table<T>({200, 3});
  x.col(2) *= 1000;
  const auto model = fit(on, x);
  const warning* given = warning_of(model, warning_kind::dominant_column);
  REQUIRE(given);
  CHECK(given->columns == std::vector<index_t>{2});
  CHECK(fit(on, x, {.standardize = true}).warnings().empty());
}

LARGE_TEST("narrow columns keep their digits among many others, and so do their scores", "[pca][rank]") {
  for (const index_t cols : {40, 107}) {
    CAPTURE(cols);
    matrix x = ordinary_table<T>({300, cols});
    for (index_t col = 1; col < cols; col += 3) x.col(col) *= 0x1p35;
    CHECK(near(fit(on, x).deviations(), reference_pca::of(x).deviations, 0.0, 1e-12 + epsilon<T>));
    if constexpr (std::same_as<T, double>) {
      x.col(cols / 2) *= 0x1p130;
      const matrix scores =
          numbers(fit(on, x, {.whiten = true, .rank_tolerance = 0}).transform(on.table(x))).values;
      CHECK(has_orthonormal_columns(affine(scores, 1 / std::sqrt(299.0)), 1e-12));
    }
  }
}

LARGE_TEST("a fit can be cancelled while its triangle is decomposed", "[pca][progress]") {
  for (const auto& [cols, stage] : {std::pair{20, "Jacobi sweep"}, {101, "refinement"}}) {
    const auto stop = [name = stage](const progress& now) { return now.stage != name; };
    const matrix x = random_matrix({200, cols});
    CHECK_THROWS_AS(fit(on, x, {.method = pca_method::qr, .progress = stop}), cancelled);
  }
}

BACKEND_TEST("weights that are rounded shares need a ddof of 0", "[pca][weights]") {
  const matrix x = ordinary_table<T>({3, 2});
  for (const vector& shares :
       {vector{{0.33, 0.33, 0.33}}, vector{{0.33, 0.34, 0.34}}, vector{{0.1, 0.5, 0.6}}}) {
    CHECK_REFUSES(fit(on, x, {}, shares), "ddof of 0");
    CHECK_REFUSES(reduce_columns(on.backend, on.table(x), shares).deviation(), "ddof of 0");
    CHECK(!pca<T, Backend>({}, on.backend).partial_fit(on.table(x), shares).is_fitted());
    CHECK(fit(on, x, {.ddof = 0}, shares).warnings().empty());
  }
  CHECK(fit(on, x, {}, vector{{0.7, 0.6, 0.7}}).warnings().empty());
  CHECK(warning_of(fit(on, x, {.ddof = 2.9}), warning_kind::small_total_weight));
}

BACKEND_TEST("whitening scores a null axis as 0, and says so", "[pca][rank]") {
  const matrix x = table_of_rank({70, 5}, 3);
  const auto others = on.table(random_matrix({9, 5}));  // These do stray along the null axes.
  for (const pca_method method : every_method) {
    CAPTURE(name_of(method));
    const auto model = fit(on, x, {.components = 5, .whiten = true, .method = method});
    CHECK(equal(model.transform(others).rightCols(2), 0.0));
    const warning* given = warning_of(model, warning_kind::null_axes);
    REQUIRE(given);
    CHECK_THAT(given->message, contains("the axes after the first 3 have no variance"));
    CHECK(near(model.inverse_transform(model.transform(on.table(x))), x,
               200 * (moment_error(70) + 4 * epsilon<T>)));
  }
}

BACKEND_TEST("a constant column adds no variance and no rank, and needs no QR", "[pca][rank]") {
  matrix x = ordinary_table<T>({57, 4});
  x.col(1).setConstant(static_cast<T>(0.1));
  for (const pca_method method : exact_methods) {
    for (const bool standardize : {false, true}) {
      const auto model = checked_fit(on, x, {.standardize = standardize, .method = method});
      CHECK(model.rank() == 3);
      CHECK(model.variances()[3] == 0);
      CHECK(model.mean()[1] == static_cast<T>(0.1));
      CHECK(model.scale()[1] == 1);
      CHECK((model.method() == pca_method::qr) == (method == pca_method::qr));
      REQUIRE(model.warnings().size() == (standardize ? 1 : 0));
      if (standardize) CHECK(model.warnings()[0].columns == std::vector<index_t>{1});
    }
  }
}

BACKEND_TEST("a table of equal rows has orthonormal axes without variance", "[pca][rank]") {
  for (const shape size : {shape{9, 3}, {4, 9}}) {
    const matrix x = filled(size, 7);
    for (const pca_method method : every_method) {
      CAPTURE(size, name_of(method));
      const auto model = fit(on, x, {.components = 3, .whiten = true, .method = method});
      if (model.method() != pca_method::randomized) CHECK(model.rank() == 0);
      CHECK(equal(model.variances(), 0.0));
      CHECK(equal(model.variance_ratio(), 0.0));
      CHECK(has_orthonormal_columns(model.components().transpose(), factorization_error(9) + epsilon<T>));
      CHECK(equal(model.transform(on.table(x)), 0.0));
      CHECK(warning_of(model, warning_kind::constant_columns));
    }
    CHECK(fit(on, x, {.variance_share = 0.5}).components().rows() == 1);
  }
}

BACKEND_TEST("the rank's cut follows the scalar type, unless the user sets it", "[pca][rank]") {
  const matrix x = rounded<T>(with_deviations({100, 4}, vector{{1, 1e-2, 1e-5, 1e-11}}));
  CHECK(fit(on, x).rank() == (std::same_as<T, float> ? 3 : 4));
  CHECK(fit(on, x, {.rank_tolerance = 0}).rank() == 4);
  CHECK(fit(on, x, {.rank_tolerance = 1e-3}).rank() == 2);
  CHECK(fit(on, x, {.rank_tolerance = 0.5}).rank() == 1);
  const auto model = fit(on, x, {.whiten = true, .rank_tolerance = 1e-3});
  CHECK(equal(model.transform(on.table(x)).rightCols(2), 0.0));
}

BACKEND_TEST("equal variances give orthonormal axes", "[pca][rank]") {
  for (const shape size : {shape{40, 9}, {10, 40}}) {
    const matrix x = rounded<T>(with_deviations(size, vector{{2, 2, 2, 1, 1, 1, 1, 1, 1}}));
    for (const pca_method method : exact_methods) checked_fit(on, x, {.method = method});
  }
}

BACKEND_TEST("the first of two equal loadings is the positive one", "[pca][signs]") {
  // Two standardised columns have axes along the diagonals, however the rounding falls.
  const double half = std::sqrt(0.5);
  for (const pca_method method : every_method) {
    for (const std::uint64_t seed : {1, 2, 3}) {
      CAPTURE(name_of(method), seed);
      matrix x = random_matrix({40, 2}, seed);
      x.col(1) -= x.col(0);
      const auto model = fit(on, x, {.components = 2, .standardize = true, .method = method});
      CHECK(near(model.components(), matrix{{half, -half}, {half, half}}, moment_error(40) + epsilon<T>));
    }
  }
}

BACKEND_TEST("a loading that is larger by more than rounding wins the sign", "[pca][signs]") {
  const matrix along = whole_numbers({30, 1}, -9, 9);
  const auto first_axis = [&](const matrix& direction) {
    return numbers(fit(on, product(along, direction), {.components = 1}).components()).values;
  };
  CHECK(first_axis(matrix{{1024, -1025, 3}})(0, 1) > 0);
  CHECK(first_axis(matrix{{-1025, 1024, 3}})(0, 0) > 0);
  CHECK(first_axis(matrix{{3, -1024, 1024}})(0, 1) > 0);
}

BACKEND_TEST("a wide table can keep a last axis, which has no variance", "[pca][rank]") {
  for (const shape size : {shape{2, 2}, {6, 6}, {9, 11}, {9, 400}}) {
    CAPTURE(size);
    const matrix x = rounded<T>(random_matrix(size));
    const auto plain = fit(on, x);
    const auto model = fit(on, x, {.whiten = true, .null_axis = true});
    const matrix axes = model.components().template cast<double>();
    CHECK(near(product(axes, transposed(axes)), matrix::Identity(size.rows, size.rows), 1000 * epsilon<T>,
               0.0));
    CHECK(equal(axes.topRows(size.rows - 1), plain.components()));
    CHECK(model.variances()[size.rows - 1] == 0);
    CHECK(equal(model.transform(on.table(x)).col(size.rows - 1), 0.0));
  }
  CHECK(fit(on, random_matrix({7, 6}), {.null_axis = true}).components().rows() == 6);
  CHECK(fit(on, random_matrix({4, 6}), {.components = 2, .null_axis = true}).components().rows() == 2);
}

}  // namespace
}  // namespace paraxis::test
