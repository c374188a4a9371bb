#include <cmath>
#include <limits>

#include "support/scalar_rig.hpp"

#include "paraxis/eigh.hpp"
#include "paraxis/least_squares.hpp"
#include "paraxis/svd.hpp"

namespace paraxis::test {
namespace {

/// Of rank 3, exactly so in any scalar type.
template <class T>
Eigen::MatrixX<T> of_rank_three(shape size) {
  exact left = whole_numbers({size.rows, 3}, -4, 4, 1);
  if (detail::is_complex<T>) left(0, 0) = {1, 2};
  return (left * whole_numbers({3, size.cols}, -4, 4, 2)).template as<T>();
}

SCALAR_TEST(all, "the pseudo-inverse meets Penrose's conditions, and solve applies it", "[svd]") {
  for (const shape size : {shape{11, 6}, {6, 11}}) {
    const exact a = of_rank_three<T>(size);
    svd<T, Backend> solver({}, backend);
    const exact inverse = solver.compute(a.as<T>()).pseudo_inverse();
    const long double tolerance = 10 * promised_error<T>(size);
    CHECK(solver.rank() == 3);
    CHECK(close(a * inverse * a, a, tolerance));
    CHECK(close(inverse * a * inverse, inverse, tolerance));
    CHECK(close((a * inverse).adjoint(), a * inverse, tolerance));
    CHECK(close((inverse * a).adjoint(), inverse * a, tolerance));

    const auto b = ordinary<T>({size.rows, 2});
    CHECK(close(solver.solve(b), inverse * b, tolerance));
    const auto fit = least_squares(backend, a.as<T>(), b);
    CHECK(close(fit.solution, inverse * b, tolerance));
    CHECK(fit.rank == 3);
    CHECK(std::abs(fit.residual_norms[0] / (a * inverse * b - b).left(1).norm() - 1) <= tolerance);
    REQUIRE(fit.warnings.size() == 1);
    CHECK(fit.warnings[0].kind == warning_kind::rank_deficient);
  }
}

SCALAR_TEST(all, "transform gives rows' coordinates along the vectors", "[svd][eigh]") {
  const shape size{9, 5};
  const exact a = ordinary<T>(size);
  const auto rows = ordinary<T>({4, 5});
  const long double tolerance = promised_error<T>(size);

  const auto leading = svd<T, Backend>({.components = 2}, backend).compute(a.as<T>());
  CHECK(close(leading.transform(rows), exact(rows) * leading.v(), tolerance));
  const auto square = eigh<T, Backend>({}, backend).compute((a.adjoint() * a).as<T>());
  CHECK(close(square.transform(rows), exact(rows) * square.eigenvectors(), tolerance));
  CHECK(leading.transform(rows.topRows(0)).cols() == 2);

  CHECK_REFUSES(leading.transform(rows.leftCols(4)),
                "the rows have 4 columns, but the vectors have 5 entries");
  Eigen::MatrixX<T> faulty = rows;
  faulty(3, 1) = std::numeric_limits<detail::real_of<T>>::infinity();
  CHECK_FAILS(square.transform(faulty), non_finite_value, "row 3, column 1");
}

SCALAR_TEST(all, "the four subspaces are orthonormal, complementary, and where they belong", "[svd]") {
  const shape size = turn % 2 == 0 ? shape{11, 6} : shape{6, 11};
  const exact a = of_rank_three<T>(size);
  for (const svd_options& options : {svd_options{}, {.vectors = svd_vectors::full}, {.components = 3}}) {
    svd<T, Backend> solver(options, backend);
    solver.compute(a.as<T>());
    const auto check_pair = [&](const exact& of, const exact& span, const exact& rest) {
      CHECK(span.cols() == 3);
      CHECK(rest.cols() == of.rows() - 3);
      CHECK(close(span * span.adjoint() * of, of, promised_error<T>(size)));
      CHECK(close(span * span.adjoint() + rest * rest.adjoint(), exact::identity(of.rows()),
                  promised_error<T>(size)));
    };
    check_pair(a, solver.column_space(), solver.left_null_space());
    check_pair(a.adjoint(), solver.row_space(), solver.null_space());
  }
}

SCALAR_TEST(all, "an approximation is the reference's leading part", "[svd]") {
  const auto a = ordinary<T>({14, 8});
  const exact_svd expected = reference_svd(a);
  svd<T, Backend> solver({}, backend);
  solver.compute(a);
  for (const index_t rank : {0, 1, 5, 8}) {
    const exact nearest = expected.u.left(rank) * expected.values.block(0, 0, {rank, 1}).as_diagonal() *
                          expected.v.left(rank).adjoint();
    CHECK(close(solver.approximation(rank), nearest, 10 * promised_error<T>({14, 8})));
  }
  CHECK(std::abs(solver.condition_number() * expected.values(7).real() / expected.values(0).real() - 1) <=
        promised_error<T>({14, 8}));
}

SCALAR_TEST(real, "the rank follows its tolerance, in any units", "[svd]") {
  const int reach = std::numeric_limits<T>::max_exponent * 3 / 4;
  for (const int exponent : {0, -reach, reach}) {
    const auto a =
        (exact::by_rows({{0, 0, 1e-3}, {1, 0, 0}, {0, 0, 0}}) * std::ldexp(1.0L, exponent)).as<T>();
    svd<T, Backend> solver({}, backend);
    CHECK(solver.compute(a).rank() == 2);
    CHECK(std::isinf(solver.condition_number()));
    svd<T, Backend> coarse({.rank_tolerance = 1e-2}, backend);
    CHECK(coarse.compute(a).rank() == 1);
    CHECK(
        close(coarse.solve(a), exact::by_rows({{1, 0, 0}, {0, 0, 0}, {0, 0, 0}}), 4 * detail::epsilon_of<T>));
  }
}

SCALAR_TEST(all, "least squares does not depend on the columns' units", "[svd]") {
  const shape size{30, 7};
  const exact a = ordinary<T>(size);
  const auto b = ordinary<T>({30, 1}, 2);
  const exact_svd parts = reference_svd(a);
  exact inverse_values = parts.values;
  for (index_t i = 0; i < size.cols; ++i) inverse_values(i) = 1.0L / inverse_values(i);
  const exact expected = parts.v * inverse_values.as_diagonal() * parts.u.adjoint() * b;

  const exact units = shuffled_grading(size.cols, 100);
  const auto fit = least_squares(backend, (a * units).as<T>(), b);
  CHECK(fit.rank == size.cols);
  CHECK(fit.warnings.empty());
  CHECK(close(units * fit.solution, expected, promised_error<T>(size)));
  CHECK(std::abs(fit.residual_norms[0] / (a * expected - b).norm() - 1) <= promised_error<T>(size));
}

SCALAR_TEST(all, "least squares counts a row as often as its weight says", "[svd]") {
  const matrix a = whole_numbers({12, 3}, -9, 9, 1);
  const matrix b = whole_numbers({12, 2}, -9, 9, 2);
  const vector counts = whole_numbers({12, 1}, 0, 5, 3);
  REQUIRE(counts.minCoeff() == 0);
  const auto repeated =
      least_squares(backend, exact(repeat_rows(a, counts)).as<T>(), exact(repeat_rows(b, counts)).as<T>());
  const auto weighted = least_squares(backend, exact(with_skipped_rows(a, counts, not_a_number)).as<T>(),
                                      exact(b).as<T>(), {.weights = counts});
  const long double tolerance = std::max(promised_error<T>({12, 3}), promised_error<double>({12, 3}));
  CHECK(close(weighted.solution, repeated.solution, tolerance));
  CHECK(close(weighted.residual_norms, repeated.residual_norms, tolerance));
}

SCALAR_TEST(real, "least squares fits dependent columns beside ones in other units", "[svd]") {
  for (const long double unit : {0x1p-70L, 0x1p24L, 0x1p70L}) {
    CAPTURE(unit);
    exact dummies({8, 4});
    exact twins({8, 4});
    exact both({8, 4});
    for (index_t i = 0; i < 8; ++i) {
      dummies(i, 0) = twins(i, 2) = both(i, 2) = both(i, 3) = 1;
      dummies(i, 1) = twins(i, 0) = twins(i, 1) = both(i, 0) = both(i, 1) = unit * (i + 1);
      dummies(i, 2 + i % 2) = 1;
      twins(i, 3) = i * i;
    }
    const auto check_shortest = [&](const exact& a, const exact& shortest, index_t rank) {
      const auto fit = least_squares(backend, a.as<T>(), (a * shortest).as<T>());
      CHECK(fit.rank == rank);
      CHECK(each_close(fit.solution, shortest, 10 * promised_error<T>({8, 4})));
      CHECK(fit.residual_norms[0] < 100 * promised_error<T>({8, 4}));
      return fit.warnings.at(0).message;
    };
    CHECK(check_shortest(dummies, exact::by_rows({{10}, {1 / unit}, {2}, {8}}), 3).ends_with("least norm"));
    CHECK(
        check_shortest(twins, exact::by_rows({{1 / unit}, {1 / unit}, {3}, {1}}), 3).ends_with("least norm"));
    if (unit == 0x1p70L)
      CHECK_THAT(check_shortest(both, exact::by_rows({{1 / unit}, {1 / unit}, {3}, {3}}), 2),
                 contains("like lengths"));
  }
}

}  // namespace
}  // namespace paraxis::test
