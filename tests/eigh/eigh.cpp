#include <array>
#include <cmath>
#include <numbers>

#include "support/scalar_rig.hpp"

namespace paraxis::test {
namespace {

constexpr std::array every_eigh_method{eigh_method::automatic, eigh_method::jacobi, eigh_method::tridiagonal};

template <class T, class Backend>
exact checked_eigenvalues(const Backend& backend, const Eigen::MatrixX<T>& a, eigh_options options) {
  CAPTURE(a.rows(), name_of(options.method));
  const long double tolerance = promised_error<T>({a.rows(), a.cols()});
  eigh<T, Backend> solver(options, backend);
  exact values = solver.compute(a).eigenvalues();
  CHECK(factorizes(a, solver.eigenvectors(), values.as_diagonal(), solver.eigenvectors(), tolerance));
  CHECK(descending(values));
  CHECK(follows_sign_rule(solver.eigenvectors()));
  options.vectors = false;
  CHECK(close(eigh<T, Backend>(options, backend).compute(a).eigenvalues(), values, tolerance));
  return values;
}

SCALAR_TEST(all, "every eigh method factorises hard matrices", "[eigh]") {
  eigh_options options;
  for (const index_t size : {0, 1, 2, 3, 8, 17, 33, 50}) {
    for (const hardness kind : kinds_for({size, size}, turn)) {
      CAPTURE(kind);
      const auto a = hermitian<T>(kind, size, turn + size);
      next_ordering(options.ordering);
      for (const eigh_method method : every_eigh_method) {
        options.method = method;
        checked_eigenvalues(backend, a, options);
      }
    }
  }
}

LARGE_SCALAR_TEST(portable, "eigh factorises a matrix that is shared among threads", "[eigh]") {
  const exact half = ordinary<T>({381, 381});
  checked_eigenvalues(backend, (half + half.adjoint()).as<T>(), {});
}

SCALAR_TEST(real, "eigh finds the second difference's known eigenvalues", "[eigh]") {
  const index_t size = 107;
  exact a({size, size});
  exact expected({size, 1});
  for (index_t i = 0; i < size; ++i) {
    a(i, i) = 2;
    if (i > 0) a(i, i - 1) = a(i - 1, i) = -1;
    expected(i) = 2 + 2 * std::cos(std::numbers::pi_v<long double> * (i + 1) / (size + 1));
  }
  const eigh_options options{.method = every_eigh_method[turn / 3 % 3]};
  CHECK(close(checked_eigenvalues(backend, a.as<T>(), options), expected, promised_error<T>({size, size})));
}

SCALAR_TEST(real, "tridiagonal separates the nearly equal eigenvalues of glued Wilkinson matrices",
            "[eigh]") {
  const index_t size = 5 * index_t{21};
  const long double glue = std::pow(1e-3L, turn % 7);
  exact a({size, size});
  for (index_t i = 0; i < size; ++i) {
    a(i, i) = std::abs(i % 21 - 10);
    if (i > 0) a(i, i - 1) = a(i - 1, i) = i % 21 == 0 ? -glue : 1;
  }
  const exact values = checked_eigenvalues(backend, a.as<T>(), {.method = eigh_method::tridiagonal});
  CHECK(std::abs(values(0).real() - 10.7461941829034L) <= glue + 1e-6);
}

SCALAR_TEST(only_double, "jacobi keeps the small eigenvalues of a graded positive definite matrix",
            "[eigh]") {
  const exact factor = exact(whole_numbers({90, 37}, -9, 9)) * shuffled_grading(37, 300);
  exact expected = reference_svd(factor).values;
  for (index_t i = 0; i < expected.rows(); ++i) expected(i) *= expected(i);
  eigh<T, Backend> solver({.method = eigh_method::jacobi}, backend);
  CHECK(each_close(solver.compute((factor.adjoint() * factor).as<T>()).eigenvalues(), expected, 1e-13));
  CHECK((solver.sweeps() > 1 && solver.off_norm() < 1e-15));
}

SCALAR_TEST(all, "eigh refuses a matrix that is not Hermitian, but not one that rounding left so", "[eigh]") {
  eigh<T, Backend> solver({}, backend);
  const exact a = hermitian<T>(hardness::random, 9);
  exact rounded = a;
  rounded(2, 7) *= 1 + 2 * static_cast<long double>(detail::epsilon_of<T>);
  const exact before = solver.compute(rounded.as<T>()).eigenvalues();

  exact lopsided = a;
  lopsided(7, 2) += 1e-3;
  CHECK_FAILS(solver.compute(lopsided.as<T>()), asymmetric_matrix, "entry (2, 7)");
  lopsided(4, 4) = not_a_number;
  CHECK_FAILS(solver.compute(lopsided.as<T>()), non_finite_value, "row 4, column 4");
  CHECK_REFUSES(solver.compute(ordinary<T>({3, 4})), "must be square");
  if constexpr (detail::is_complex<T>) {
    CHECK_FAILS(solver.compute(exact::by_rows({{1, {0, 1}}, {{0, 1}, 1}}).as<T>()), asymmetric_matrix,
                "Hermitian");
    CHECK_FAILS(solver.compute(exact::by_rows({{1, 0}, {0, {1, 1}}}).as<T>()), asymmetric_matrix,
                "entry (1, 1)");
  }
  CHECK(close(solver.eigenvalues(), before, 0));

  using other = eigh<T, Backend>;
  CHECK_FAILS(other({.method = eigh_method::jacobi, .max_sweeps = 1}, backend).compute(a.as<T>()),
              not_converged, "max_sweeps");
  CHECK_REFUSES(other({.vectors = false}, backend).compute(a.as<T>()).eigenvectors(), "asked for none");
  CHECK_FAILS(other({}, backend).eigenvalues(), not_fitted, "compute");
}

SCALAR_TEST(all, "eigh reads one triangle on request, whatever the other holds", "[eigh]") {
  const exact a = hermitian<T>(hardness::random, 9);
  const auto whole = eigh<T, Backend>({}, backend).compute(a.as<T>());
  exact lower = a;
  lower(2, 7) = not_a_number;
  lower(0, 1) = 1e30;
  lower(3, 3).imag(not_a_number);
  using solver = eigh<T, Backend>;
  CHECK(close(solver({.triangle = triangle::lower}, backend).compute(lower.as<T>()).eigenvectors(),
              whole.eigenvectors(), 0));
  CHECK(close(solver({.triangle = triangle::upper}, backend).compute(lower.adjoint().as<T>()).eigenvectors(),
              whole.eigenvectors(), 0));
  CHECK_FAILS(solver({.triangle = triangle::upper}, backend).compute(lower.as<T>()), non_finite_value,
              "row 2, column 7");
  CHECK_FAILS(solver({.triangle = triangle::lower}, backend).compute(lower.adjoint().as<T>()),
              non_finite_value, "row 7, column 2");
}

SCALAR_TEST(only_double, "a tolerance stops the Jacobi methods early, and near it", "[eigh][svd]") {
  const auto a = hermitian<T>(hardness::random, 40, 2);
  const auto check = [&](auto make) {
    const auto rough = make(1e-3).compute(a);
    CHECK(rough.sweeps() < make(std::nullopt).compute(a).sweeps());
    CHECK((rough.off_norm() > 1e-9 && rough.off_norm() < 1e-2));
  };
  check([&](std::optional<double> tol) {
    return eigh<T, Backend>({.method = eigh_method::jacobi, .tol = tol}, backend);
  });
  for (const svd_method method : {svd_method::jacobi, svd_method::two_sided})
    check(
        [&](std::optional<double> tol) { return svd<T, Backend>({.method = method, .tol = tol}, backend); });
}

LARGE_SCALAR_TEST(only_double, "every eigh method factorises the STCollection", "[eigh]") {
  for (const collected_matrix& item : st_collection()) {
    if (!item.is_symmetric) continue;
    CAPTURE(item.name);
    for (const eigh_method method : every_eigh_method) {
      const exact values = checked_eigenvalues(backend, item.values, {.method = method});
      if (!item.eigenvalues.empty()) CHECK(close(values, numbers(item.eigenvalues).values, 1e-13));
    }
  }
}

LARGE_SCALAR_TEST(only_double, "pca finds the axes of columns that are tiny beside a constant one",
                  "[eigh][pca]") {
  matrix x = random_matrix({300, 200});
  x.col(0).setZero();
  const vector expected = pca<T, Backend>({.components = 5}, backend).fit(x).variances();
  x.col(0).setConstant(1e100);
  CHECK(each_close(pca<T, Backend>({.components = 5}, backend).fit(x).variances(), expected, 1e-10));
}

BACKEND_TEST("pca gives the same axes with every eigensolver", "[eigh][pca]") {
  for (const shape size : {shape{90, 37}, {20, 50}}) {
    const auto table = on.table(ordinary_table<T>(size));
    pca<T, Backend> usual({.components = 5}, on.backend);
    usual.fit(table);
    for (const eigh_method method : {eigh_method::jacobi, eigh_method::tridiagonal}) {
      bool has_swept = false;
      const auto watch = [&](const progress& now) {
        has_swept |= now.stage == "Jacobi sweep";
        return true;
      };
      pca<T, Backend> other({.components = 5, .eigensolver = method, .progress = watch}, on.backend);
      CHECK(each_close(other.fit(table).variances(), usual.variances(), 100 * epsilon<T>));
      CHECK(close(other.components(), usual.components(), 1e3 * epsilon<T>));
      CHECK(has_swept == (method == eigh_method::jacobi));
    }
  }
}

}  // namespace
}  // namespace paraxis::test
