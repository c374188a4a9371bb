#include <Eigen/SparseCore>

#include "paraxis/device_matrix.hpp"
#include "paraxis/primitives/sparse/column_moments.hpp"
#include "paraxis/stats/describe.hpp"
#include "paraxis/stats/interpret.hpp"
#include "support/rig.hpp"
#include "support/sources.hpp"

namespace paraxis::test {
namespace {

/// Counts, among columns that are far from zero, constant, negative, and about a quarter full.
matrix mixed_columns() {
  matrix x = skewed_counts({61, 40}, 0.2);
  x.col(1).array() += 1e7;
  x.col(2).setConstant(3);
  x.col(3) *= -1;
  x.middleCols(6, 4).setZero();
  for (index_t col = 6; col < 10; ++col) x.col(col).head(col + 8).setConstant(col % 2 == 0 ? 2 : -2);
  return x;
}

BACKEND_TEST("a sparse table's statistics count its zeros", "[sparse][describe]") {
  const matrix x = mixed_columns();
  int turn = 0;
  for (const sparse_layout how : every_sparse_layout) {
    const vector weights = ++turn % 2 == 0 ? random_weights(x.rows()) : vector();
    const Backend backend = budgeted(on.backend, turn > 3 ? 20000 : 0);
    CAPTURE(how);
    const auto table = on.sparse(with_skipped_rows(x, weights, not_a_number), how);
    const describe_options options{.weights = weights_or_none(weights)};
    const reference_moments expected(x, weights);
    const column_statistics found = describe(backend, table, options);
    CHECK(near(found.mean, expected.mean, 1e-13, 1e-15));
    CHECK(near(found.deviation, expected.deviation, 0.0, 1e-13));
    CHECK(near(found.correlation, expected.correlation(), 1e-12));

    const column_statistics dense = describe(on.backend, on.table(x), options);
    CHECK(equal(found.minimum, dense.minimum));
    CHECK(equal(found.lower_quartile, dense.lower_quartile));
    CHECK(equal(found.median, dense.median));
    CHECK(equal(found.upper_quartile, dense.upper_quartile));
    CHECK(equal(found.maximum, dense.maximum));
    CHECK(found.warnings.size() == dense.warnings.size());
    CHECK(near(reduce_columns(backend, table, options.weights).deviation(), expected.deviation, 0.0,
               1e-13 + epsilon<T>));
  }
}

BACKEND_TEST("a malformed sparse table is refused, with the place", "[sparse]") {
  const matrix x = skewed_counts({30, 12}, 0.4);
  for (const sparse_layout how : every_sparse_layout) {
    CAPTURE(how);
    const auto spoilt = [&](const auto& spoil) {
      sparse_arrays arrays(x, how);
      spoil(arrays);
      return reduce_columns(on.backend, place_sparse<T, Space>(arrays));
    };
    const index_t length = how.order == row_major ? x.cols() : x.rows();
    CHECK_THROWS_WITH(spoilt([&](sparse_arrays& a) { a.indices[a.offsets[3]] = length; }),
                      contains(detail::concat("3 has the index ", length)));
    CHECK_THROWS_WITH(spoilt([](sparse_arrays& a) { a.indices[9] = -1; }), contains("has the index -1"));
    CHECK_THROWS_WITH(spoilt([](sparse_arrays& a) { a.offsets[4] = a.offsets[3] - 1; }),
                      contains("offset 4 "));
    CHECK_THROWS_AS(spoilt([](sparse_arrays& a) { a.offsets[2] = 1 << 30; }), invalid_input);
    CHECK_THROWS_AS(spoilt([](sparse_arrays& a) { a.offsets[0] = -1; }), invalid_input);
    CHECK_THROWS_AS(spoilt([](sparse_arrays& a) { a.offsets.back() += 2; }), invalid_input);

    matrix holed = x;
    holed(17, 4) = not_a_number;
    CHECK_THROWS_WITH(reduce_columns(on.backend, on.sparse(holed, how)), non_finite_value(17, 4).what());
  }
  CHECK_THROWS_AS(describe(on.backend, on.sparse(x), {.skip_missing = true}), invalid_input);
  CHECK_THROWS_AS(reduce_columns(on.backend, on.sparse(matrix(0, 3))), invalid_input);
}

TEST_CASE("Eigen's sparse matrices, blocks and expressions are tables", "[sparse]") {
  const matrix x = skewed_counts({30, 12}, 0.3);
  const auto check = [](const auto& table, const matrix& dense) {
    CHECK(near(reduce_columns(serial_backend{}, table).sum(), dense.colwise().sum().transpose(), 1e-12));
  };
  Eigen::SparseMatrix<double> columns = x.sparseView();
  const Eigen::SparseMatrix<double, Eigen::RowMajor, std::int64_t> rows = x.sparseView();
  check(columns, x);
  check(rows, x);
  check(columns.transpose(), x.transpose());
  check(rows.middleRows(7, 9), x.middleRows(7, 9));
  check(columns.middleRows(7, 9), x.middleRows(7, 9));
  check(2 * columns, 2 * x);
  check(Eigen::SparseVector<double>(columns.col(3)), x.col(3));
  columns.reserve(Eigen::VectorXi::Constant(12, 3));
  check(columns, x);
}

#ifdef PARAXIS_TEST_CUDA
TEST_CASE("a sparse table stays on the device for as long as a view of it", "[sparse][cuda]") {
  require_gpu();
  const matrix x = skewed_counts({30, 12}, 0.3);
  const auto turned = device_sparse(Eigen::SparseMatrix<double>(x.sparseView())).transpose();
  CHECK(near(reduce_columns(cuda_backend{}, turned).sum(), x.rowwise().sum(), 1e-12));
}
#endif

BACKEND_TEST("a sparse table is interpreted as a dense one is", "[sparse][interpret]") {
  const matrix x = mixed_columns();
  categorical_variable parity{"parity", {"even", "odd"}, std::vector<int>(x.rows())};
  for (int row = 0; row < x.rows(); ++row) parity.labels[row] = row % 2;
  for (const bool standardize : {false, true}) {
    const vector weights = standardize ? random_weights(x.rows()) : vector::Ones(x.rows());
    const auto model =
        pca<T, Backend>({.components = 3, .standardize = standardize}, on.backend).fit(on.table(x), weights);
    const interpret_options options{
        .weights = weights, .supplementary_rows = {x.topRows(2)}, .categorical_variables = {parity}};
    const pca_interpretation expected = interpret(model, on.table(x), options);
    const pca_interpretation found = interpret(model, on.sparse(x), options);
    CHECK(near(found.rows.coordinates, expected.rows.coordinates, 1e-7, 1e-7));
    CHECK(near(found.rows.distances, expected.rows.distances, 0.0, 1e-7));
    CHECK(near(found.rows.q_residual, expected.rows.q_residual, 0.0, 1e-7 + 8 * epsilon<T>));
    CHECK(near(found.categories.coordinates, expected.categories.coordinates, 1e-5, 1e-5));
    CHECK(near(found.supplementary_rows.q_residual_limit, expected.supplementary_rows.q_residual_limit, 0.0,
               1e-4));
  }
}

}  // namespace
}  // namespace paraxis::test
