#include <complex>
#include <limits>

#include "support/scalar_rig.hpp"

namespace paraxis::test {
namespace {

SCALAR_TEST(all, "svd names the first NaN or infinity, and keeps its earlier result", "[svd]") {
  using limits = std::numeric_limits<detail::real_of<T>>;
  svd<T, Backend> solver({}, backend);
  const exact before = solver.compute(ordinary<T>({4, 3})).u();
  for (const shape size : {shape{40, 7}, {7, 40}}) {
    for (const auto bad : {limits::quiet_NaN(), limits::infinity(), -limits::infinity()}) {
      exact a = ordinary<T>(size);
      a(6, 1) = bad;
      a(5, 3) = detail::is_complex<T> ? exact::number(1, bad) : bad;
      CHECK_FAILS(solver.compute(a.as<T>()), non_finite_value, "row 5, column 3");
      CHECK_FAILS(least_squares(backend, a.as<T>(), ordinary<T>({size.rows, 1})), non_finite_value,
                  "row 5, column 3");
    }
  }
  CHECK(close(solver.u(), before, 0));
}

SCALAR_TEST(real, "sweeps that do not converge say so", "[svd]") {
  for (const svd_method method : {svd_method::jacobi, svd_method::two_sided}) {
    svd<T, Backend> solver({.method = method, .max_sweeps = 2}, backend);
    CHECK_FAILS(solver.compute(ordinary<T>({20, 20})), not_converged, "max_sweeps = 2");
    CHECK_FALSE(solver.is_computed());
  }
}

SCALAR_TEST(real, "values beyond the scalar type are flagged, and the rest stays right", "[svd]") {
  const T largest = std::numeric_limits<T>::max();
  const exact signs = exact::by_rows({{1, 1}, {1, -1}});
  for (const svd_method method : {svd_method::automatic, svd_method::jacobi}) {
    svd<T, Backend> solver({.method = method}, backend);
    solver.compute((signs * largest).template as<T>());
    REQUIRE(solver.warnings().size() == 1);
    CHECK(solver.warnings()[0].kind == warning_kind::out_of_range);
    CHECK(solver.rank() == 2);
    CHECK(solver.condition_number() == Approx(1));
    CHECK(close(solver.solve((signs * largest).template as<T>()), exact::identity(2),
                promised_error<T>({2, 2})));

    const T subnormal = 3 * std::numeric_limits<T>::denorm_min();
    CHECK(solver.compute((exact::identity(2) * subnormal).template as<T>()).singular_values()[1] ==
          subnormal);
    CHECK_REFUSES(solver.pseudo_inverse(), "overflows");
  }
}

SCALAR_TEST(only_double, "every svd method reports progress, and can be cancelled", "[svd]") {
  for (const svd_method method : {svd_method::automatic, svd_method::jacobi, svd_method::two_sided,
                                  svd_method::bidiagonal, svd_method::randomized}) {
    int calls = 0;
    const auto third_call_stops = [&](const progress& now) {
      CHECK((now.fraction >= 0 && now.fraction <= 1 && !now.stage.empty()));
      return ++calls < 3;
    };
    svd<T, Backend> solver({.method = method, .components = 2, .progress = third_call_stops}, backend);
    CHECK_THROWS_AS(solver.compute(ordinary<T>({70, 70})), cancelled);
  }
}

TEST_CASE("svd refuses options and questions that make no sense", "[svd]") {
  using solver = svd<double, cpu_backend>;
  const cpu_backend cpu = serial_cpu();
  CHECK_REFUSES(solver({.components = 0}, cpu), "at least 1");
  CHECK_REFUSES(solver({.vectors = svd_vectors::full, .components = 1}, cpu), "not both");
  CHECK_REFUSES(solver({.rank_tolerance = not_a_number}, cpu), "rank_tolerance");
  CHECK_REFUSES(solver({.max_sweeps = 0}, cpu), "max_sweeps");
  CHECK_REFUSES(solver({.method = svd_method::randomized}, cpu), "needs a number of components");
  CHECK_REFUSES(svd<std::complex<float>>({.method = svd_method::two_sided}), "real matrices only");
  CHECK_REFUSES(svd<long double>({.method = svd_method::randomized, .components = 1}), "float or double");

  const matrix a = random_matrix({5, 3});
  CHECK_FAILS(solver({}, cpu).singular_values(), not_fitted, "compute");
  CHECK_REFUSES(solver({.components = 4}, cpu).compute(a), "a 5 x 3 matrix has 3");
  CHECK_REFUSES(solver({.vectors = svd_vectors::none}, cpu).compute(a).u(), "asked for none");
  CHECK_REFUSES(solver({.components = 2}, cpu).compute(a).null_space(), "only 2 components");
  CHECK_REFUSES(solver({}, cpu).compute(a).approximation(4), "from 0 to 3");
  CHECK_REFUSES(solver({}, cpu).compute(a).solve(random_matrix({1, 5})), "pass it as a column");
  CHECK_FAILS(least_squares(cpu, a, filled({5, 1}, not_a_number)), non_finite_value,
              "the right-hand side has NaN or infinity at row 0");
  CHECK_REFUSES(least_squares(cpu, a, random_matrix({4, 1})), "has 4 rows, but the matrix has 5");
  matrix wrong(3, 3);
  CHECK_REFUSES(solver({}, cpu).compute(a).u(wrong), "must be 5 x 3");
}

TEST_CASE("a full U that cannot fit says how much it needs", "[svd]") {
  svd<double, cpu_backend> solver({.vectors = svd_vectors::full}, serial_cpu());
  CHECK_FAILS(solver.compute(filled({1'000'000, 1}, 1)), out_of_memory, "8 TB");
}

}  // namespace
}  // namespace paraxis::test
