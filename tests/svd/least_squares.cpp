#include <cmath>

#include "support/scalar_rig.hpp"

#include "paraxis/primitives/blas/cholesky.hpp"

// Fits with a constant term, and by the normal equations. uses.cpp has the others.
namespace paraxis::test {
namespace {

SCALAR_TEST(all, "an intercept gives what a column of ones does", "[svd]") {
  const shape size{23, 4};
  const auto a = ordinary<T>(size);
  const auto b = ordinary<T>({23, 2}, 2);
  Eigen::MatrixX<T> with_ones(23, 5);
  with_ones << a, Eigen::VectorX<T>::Ones(23);
  for (const vector& weights : {vector(), random_weights(23), vector(random_weights(23) * 1e30)}) {
    const auto plain = least_squares(backend, with_ones, b, {.weights = weights_or_none(weights)});
    const auto fit = least_squares(backend, a, b, {.weights = weights_or_none(weights), .intercept = true});
    const long double tolerance = 10 * std::max(promised_error<T>(size), promised_error<double>(size));
    CHECK(fit.rank == 5);
    CHECK(close(fit.solution, plain.solution.topRows(4).eval(), tolerance));
    CHECK(close(fit.intercepts, plain.solution.row(4).transpose().eval(), tolerance));
    CHECK(close(fit.residual_norms, plain.residual_norms, tolerance));
    CHECK(plain.intercepts.isZero(0));
  }
}

BACKEND_TEST("a column far from zero keeps its slope", "[svd]") {
  const double far = std::same_as<T, float> ? 0x1p23 : 1.7e15;
  const matrix steps = vector::LinSpaced(40, 0, 39);
  const matrix other = whole_numbers({40, 1}, -9, 9);
  const vector weights = random_weights(40);
  const matrix y = with_skipped_rows(affine(steps, 0.25, 3) - 2 * other, weights, not_a_number);
  matrix a(40, 3);
  a << affine(steps, 1, far), other, filled({40, 1}, 4);
  a = with_skipped_rows(a, weights, infinity);

  const auto asked = least_squares(on.backend, on.table(a.leftCols(2)), on.table(y),
                                   {.weights = weights, .intercept = true});
  CHECK(near(asked.solution, vector{{0.25, -2}}, 0.0, 8 * epsilon<T>));
  CHECK(near(asked.intercepts, 3 - far / 4, 0.0, 16 * epsilon<T>));
  CHECK(near(asked.residual_norms, 0.0, 1e-12));
  CHECK(asked.rank == 3);

  const auto own = least_squares(on.backend, on.table(a), on.table(y), {.weights = weights});
  CHECK(near(own.solution, vector{{0.25, -2, (3 - far / 4) / 4}}, 0.0, 16 * epsilon<T>));
  CHECK(own.rank == 3);
  CHECK(own.warnings.empty());
}

BACKEND_TEST("beside an intercept, neither a constant nor rounding counts towards the rank", "[svd]") {
  const matrix celsius = rounded<T>(affine(random_matrix({12, 1}), 3, 20));
  matrix a(12, 4);
  a << celsius, affine(celsius, 1, 2731.5), filled({12, 1}, 0.1), filled({12, 1}, static_cast<T>(0.3));
  a(5, 3) = std::nextafter(static_cast<T>(0.3), T{1});
  const matrix y = affine(celsius, 2, 1);
  const auto fit = least_squares(on.backend, on.table(rounded<T>(a)), on.table(y), {.intercept = true});
  CHECK(fit.rank == 2);
  CHECK(near(fit.solution, vector{{1, 1, 0, 0}}, 1e4 * epsilon<T>));
  CHECK(fit.warnings.at(0).kind == warning_kind::rank_deficient);
}

BACKEND_TEST("a fit with an intercept names a bad cell, and needs a row", "[svd]") {
  matrix a = whole_numbers({5, 2}, 0, 9);
  const matrix y = a.col(0);
  const auto fit = [&](const matrix& x, const matrix& b) {
    return least_squares(on.backend, on.table(x), on.table(b), {.intercept = true});
  };
  CHECK(near(fit(a.topRows(1), y.topRows(1)).intercepts, y(0, 0), 1e-12));
  CHECK_REFUSES(fit(a.topRows(0), y.topRows(0)), "at least one row");
  a(3, 1) = not_a_number;
  CHECK_REFUSES(fit(a, y), "row 3, column 1");
  CHECK_REFUSES(fit(y, a), "the right-hand side has");
}

RESIDENT_TEST("the error of a fit grows with the condition number, and not with its square", "[svd]") {
  // The normal equations take the first three, and the SVD the rest.
  for (const double condition : {1.0, 1e2, 1e3, 3e4, 1e7}) {
    CAPTURE(condition);
    matrix a = with_singular_values({300, 12}, falling(12, condition));
    const vector units =
        falling(12, 0x1p55).unaryExpr([](double unit) { return std::exp2(std::ilogb(unit)); });
    const matrix x = random_matrix({12, 2}, 2);
    const matrix b = (exact(a) * exact(x)).as<double>();
    a *= units.asDiagonal();
    const auto fit = least_squares(on.backend, on.table(a), on.table(b));
    CHECK(fit.rank == 12);
    CHECK(near(matrix(units.asDiagonal() * fit.solution), x, 40 * condition * epsilon<double>));
    CHECK(near(fit.residual_norms, 0.0, 1e-14));
  }
}

RESIDENT_TEST("an ill-conditioned fit loses no more than its condition number", "[svd]") {
  const matrix x = random_matrix({40, 1}, 2);
  for (const double condition : {1e6, 1e9, 1e11}) {
    CAPTURE(condition);
    const matrix a = with_singular_values({900, 40}, falling(40, condition));
    const matrix b = (exact(a) * exact(x)).as<double>();
    const double allowed = condition * epsilon<double>;
    CHECK(near(least_squares(on.backend, on.table(a), on.table(b)).solution, x, allowed));
    CHECK(near(svd<double, Backend>({}, on.backend).compute(a).solve(b), x, allowed));
  }
}

SCALAR_TEST(all, "a fit of many columns is the SVD's", "[svd]") {
  const shape size{170, 75};
  const auto a = ordinary<T>(size);
  const auto b = ordinary<T>({170, 2}, 2);
  const auto fit = least_squares(backend, a, b);
  const auto expected = svd<T, Backend>({}, backend).compute(a).solve(b);
  CHECK(fit.rank == 75);
  CHECK(close(fit.solution, expected, 10 * promised_error<T>(size)));
}

RESIDENT_TEST("the inverse of a Cholesky root whitens its matrix, or shows that there is none", "[svd]") {
  for (const index_t size : {1, 32, 33, 65, 141}) {
    CAPTURE(size);
    const matrix x = random_matrix({2 * size, size});
    matrix gram = transposed(x) * x;
    const auto definite = on.resident(gram, {column_major});
    REQUIRE(detail::invert_root(on.executor(), definite.ref()));
    const matrix inverse = definite.read();
    CHECK(inverse.isUpperTriangular(0));
    CHECK(near(matrix(transposed(inverse) * gram * inverse), matrix(matrix::Identity(size, size)), 1e-13));
    gram(size - 1, size - 1) = 0;
    CHECK_FALSE(detail::invert_root(on.executor(), on.resident(gram, {column_major}).ref()));
  }
}

}  // namespace
}  // namespace paraxis::test
