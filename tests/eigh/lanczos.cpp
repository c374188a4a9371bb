#include <Eigen/SparseCore>
#include <stdexcept>

#include "paraxis/eigh.hpp"
#include "support/operators.hpp"
#include "support/reference_leading.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

// A smaller space would be decomposed whole.
constexpr index_t side_for_4 = 180;
constexpr index_t side_for_20 = 400;

template <class T, class Backend, class Space>
eigh<T, Backend> leading(const rig<T, Backend, Space>& on, index_t count, eigh_options options = {}) {
  options.method = eigh_method::lanczos;
  options.components = count;
  return eigh<T, Backend>(options, on.backend);
}

template <class T, class Backend>
verdict has_leading_pairs(const eigh<T, Backend>& found, const matrix& a) {
  return reference_leading::of_matrix(a).confirms<T>(found.eigenvalues(), found.eigenvectors());
}

BACKEND_TEST("Lanczos finds the largest eigenvalues, not the largest magnitudes", "[eigh][lanczos]") {
  const vector falling_values = harmonic(side_for_4);
  for (const vector& values : {falling_values, vector(falling_values.array() - 0.3),
                               vector(falling_values.array() - 5), vector(vector::Zero(side_for_4))}) {
    const matrix a = rounded<T>(with_eigenvalues(values));
    const auto found = leading(on, 4).compute(on.table(a));
    CHECK(has_leading_pairs(found, a));
    CHECK(found.method() == eigh_method::lanczos);
    CHECK(near(found.residuals(), filled({4, 1}, 0), leading_accuracy<T>));
  }
}

LARGE_TEST("Lanczos finds the leading eigenpairs of hard spectra", "[eigh][lanczos]") {
  for (const named_spectrum& spectrum : hard_spectra(side_for_20)) {
    INFO(spectrum.name);
    const matrix a = rounded<T>(with_eigenvalues(spectrum.values));
    CHECK(has_leading_pairs(leading(on, 20).compute(on.table(a)), a));
  }
}

LARGE_TEST("a number of components changes only how many eigenpairs there are", "[eigh][lanczos]") {
  const matrix a = rounded<T>(with_eigenvalues(harmonic(600)));
  const auto few = eigh<T, Backend>({.components = 3}, on.backend).compute(on.table(a));
  const auto most = eigh<T, Backend>({.components = 500}, on.backend).compute(on.table(a));
  CHECK(few.method() == eigh_method::lanczos);
  CHECK(most.method() != eigh_method::lanczos);
  CHECK(most.eigenvectors().cols() == 500);
  CHECK(has_leading_pairs(few, a));
  CHECK(near(few.eigenvectors(), most.eigenvectors().leftCols(3), 10 * leading_accuracy<T>));

  // Where the iteration fails, the dense route takes over.
  const auto hurried =
      eigh<T, Backend>({.components = 3, .max_iterations = 2}, on.backend).compute(on.table(a));
  CHECK(hurried.method() != eigh_method::lanczos);
  CHECK(has_leading_pairs(hurried, a));
}

BACKEND_TEST("the residuals that Lanczos reports are the true ones", "[eigh][lanczos]") {
  const matrix a = rounded<T>(with_eigenvalues(vector::LinSpaced(side_for_4, 2, 1)));
  const auto found = leading(on, 4, {.tol = 1e-2}).compute(on.table(a));
  const vector residuals =
      reference_leading::of_matrix(a).residuals(found.eigenvalues(), found.eigenvectors());
  CHECK(near(found.residuals(), residuals, 1e-6, 1e-3));
  CHECK(near(residuals, 0.0, 1e-2));
  CHECK(residuals.maxCoeff() > 1e-5);
  CHECK_FAILS(leading(on, 4, {.max_iterations = 3}).compute(on.table(a)), not_converged, "3 iterations");
}

LARGE_TEST("eigh takes a sparse matrix, or an operator", "[eigh][lanczos]") {
  // A ring's Laplacian has its eigenvalues in pairs, close together.
  constexpr index_t size = 200;
  matrix ring = 2 * matrix::Identity(size, size);
  for (index_t i = 0; i < size; ++i) ring(i, (i + 1) % size) = ring((i + 1) % size, i) = -1;
  eigh<T, Backend> solver({.components = 5}, on.backend);
  CHECK(has_leading_pairs(solver.compute(on.sparse(ring)), ring));
  CHECK(
      near(solver.eigenvalues()[2], 2 + 2 * std::cos(2 * std::numbers::pi / size), 4 * leading_accuracy<T>));
  CHECK(has_leading_pairs(solver.compute(Eigen::SparseMatrix<T>(ring.cast<T>().sparseView())), ring));
  const matrix a = rounded<T>(with_eigenvalues(harmonic(size)));
  with_each_operator(on, a,
                     [&](const auto& product) { CHECK(has_leading_pairs(solver.compute(product), a)); });
}

LARGE_TEST("a faulty operator is named, and leaves the earlier result", "[eigh][lanczos]") {
  using block = Eigen::MatrixX<T>;
  const matrix a = rounded<T>(with_eigenvalues(harmonic(side_for_4)));
  eigh<T, Backend> solver({.components = 2}, on.backend);
  solver.compute(operator_of<T>(a));
  const auto with = [&](auto apply) { solver.compute(linear_operator<T>{side_for_4, side_for_4, apply}); };
  CHECK_REFUSES(solver.compute(operator_of<T>(random_matrix({50, 50}))), "not symmetric");
  CHECK_REFUSES(solver.compute(on.sparse(random_matrix({50, 50}))), "not symmetric");
  CHECK_REFUSES(solver.compute(operator_of<T>(random_matrix({50, 40}))), "must be square");
  CHECK_REFUSES(with(nullptr), "no function");
  CHECK_REFUSES(with([](const block& x) { return block(x.topRows(3)); }), "returned 3 x");
  CHECK_REFUSES(with([](const block& x) { return block(x * std::numeric_limits<T>::infinity()); }), "NaN");
  CHECK_THROWS_AS(with([](const block&) -> block { throw std::domain_error("mine"); }), std::domain_error);
  CHECK(has_leading_pairs(solver, a));
}

}  // namespace
}  // namespace paraxis::test
