#include "paraxis/svd.hpp"
#include "support/operators.hpp"
#include "support/reference_leading.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

/// The values and V against the reference, and U against those.
template <class T, class Backend>
void check_leading_triplets(const svd<T, Backend>& found, const matrix& a) {
  const vector values = numbers(found.singular_values()).values;
  const matrix u = numbers(found.u()).values;
  const matrix v = numbers(found.v()).values;
  CHECK(reference_leading::of_gram(a).confirms<T>(values.cwiseAbs2(), v));
  CHECK(has_orthonormal_columns(u, 2 * epsilon<T> + 1e-13));
  CHECK(near(product(a, v), u * values.asDiagonal(), leading_accuracy<T> * values[0]));
}

BACKEND_TEST("Lanczos finds the leading singular triplets", "[svd][lanczos]") {
  svd<T, Backend> solver({.method = svd_method::lanczos, .components = 4}, on.backend);
  index_t turn = 0;
  for (const shape size : {shape{210, 180}, {180, 210}, {9, 4}}) {
    CAPTURE(size);
    const matrix a = rounded<T>(with_squared_values(size, harmonic(std::min(size.rows, size.cols))));
    check_leading_triplets(solver.compute(on.table(a, every_layout[turn++])), a);
    CHECK(near(solver.residuals(), filled({4, 1}, 0), leading_accuracy<T>));
    CHECK(solver.has_rank() == (size.cols == 4));
  }
}

LARGE_TEST("Lanczos finds the singular triplets of hard spectra", "[svd][lanczos]") {
  svd<T, Backend> solver({.method = svd_method::lanczos, .components = 20}, on.backend);
  index_t turn = 0;
  for (const named_spectrum& spectrum : hard_spectra(400)) {
    INFO(spectrum.name);
    const matrix a =
        rounded<T>(with_squared_values(++turn % 2 == 0 ? shape{420, 400} : shape{400, 420}, spectrum.values));
    check_leading_triplets(solver.compute(on.table(a)), a);
  }
}

RESIDENT_TEST("Lanczos keeps singular values whose squares are lost beside the first", "[svd][lanczos]") {
  const vector values = falling(6, 1e10);
  const matrix& a = with_squared_values({200, 190}, values.cwiseAbs2());
  const auto found =
      svd<T, Backend>({.method = svd_method::lanczos, .components = 8}, on.backend).compute(on.table(a));
  CHECK(near(found.singular_values().head(6), values, 10 * epsilon<T>, 1e-10));
  CHECK(found.rank() == 6);
}

LARGE_TEST("singular values of any scale are found", "[svd][lanczos]") {
  const double huge = std::sqrt(std::numeric_limits<T>::max()) * 1e6;
  const matrix a = rounded<T>(skewed_counts({190, 180}, 0.1));
  svd<T, Backend> solver({.method = svd_method::lanczos, .components = 3}, on.backend);
  const vector expected = reference_leading::of_gram(a).values.head(3).cwiseSqrt();
  for (const double scale : {std::exp2(std::ilogb(huge)), std::exp2(-std::ilogb(huge))}) {
    const matrix scaled = affine(a, scale);
    CHECK(
        near(solver.compute(on.table(scaled)).singular_values(), expected * scale, 0.0, leading_accuracy<T>));
    CHECK(near(solver.compute(on.sparse(scaled)).singular_values(), expected * scale, 0.0,
               leading_accuracy<T>));
    CHECK(near(solver.compute(operator_of<T>(scaled)).singular_values(), expected * scale, 0.0,
               leading_accuracy<T>));
  }
}

LARGE_TEST("a large matrix's SVD is truncated by default, and then has no rank", "[svd][lanczos]") {
  const matrix a = rounded<T>(with_squared_values({640, 600}, harmonic(600)));
  svd<T, Backend> solver({.components = 3}, on.backend);
  check_leading_triplets(solver.compute(on.table(a)), a);
  CHECK(solver.method() == svd_method::lanczos);
  CHECK_REFUSES(solver.rank(), "find_rank");
  CHECK(svd<T, Backend>({.components = 3, .find_rank = true}, on.backend).compute(on.table(a)).rank() == 600);
}

LARGE_TEST("an operator's values beneath an offset are as good as their residuals say", "[svd][lanczos]") {
  const double offset = std::same_as<T, float> ? 2e3 : 1e9;
  for (const index_t moved : {1, 180}) {
    matrix a = with_squared_values({210, 180}, harmonic(180));
    a.leftCols(moved).array() += offset;
    a = rounded<T>(a);
    const vector expected =
        numbers(svd<double>({.method = svd_method::jacobi}).compute(a).singular_values()).values.topRows(3);
    const auto found = svd<T, Backend>({.components = 3}, on.backend).compute(operator_of<T>(a));
    const double worst = found.residuals().maxCoeff();
    CAPTURE(moved, worst);
    CHECK(near(found.singular_values(), expected, 100 * epsilon<double> * expected[0], worst + epsilon<T>));
    CHECK(found.warnings().empty() == (worst <= 30 * leading_accuracy<T>));
  }
}

LARGE_TEST("the SVD takes a sparse matrix, or an operator", "[svd][lanczos]") {
  svd<T, Backend> solver({.components = 4}, on.backend);
  for (const shape size : {shape{260, 190}, {190, 260}}) {
    const matrix a = skewed_counts(size, 0.08);
    for (const sparse_layout how : every_sparse_layout) {
      CAPTURE(size, how);
      check_leading_triplets(solver.compute(on.sparse(a, how)), a);
    }
    with_each_operator(on, a, [&](const auto& given) { check_leading_triplets(solver.compute(given), a); });
  }
  const matrix small = skewed_counts({30, 12}, 0.4);
  const auto whole = svd<T, Backend>({}, on.backend).compute(on.sparse(small));
  check_leading_triplets(whole, small);
  CHECK(whole.rank() == 11);
  check_leading_triplets(solver.compute(on.sparse(filled({200, 190}, 0))), filled({200, 190}, 0));

  linear_operator<T> faulty = operator_of<T>(small);
  faulty.apply_adjoint = operator_of<T>(random_matrix({12, 30})).apply;
  CHECK_REFUSES(solver.compute(faulty), "not the adjoint");
  faulty.apply_adjoint = nullptr;
  CHECK_REFUSES(solver.compute(faulty), "no apply_adjoint");
  CHECK_REFUSES((svd<T, Backend>({.method = svd_method::jacobi}, on.backend).compute(on.sparse(small))),
                "needs a dense matrix");
}

}  // namespace
}  // namespace paraxis::test
