#include "paraxis/svd.hpp"
#include "support/pca_rig.hpp"
#include "support/sources.hpp"

namespace paraxis::test {
namespace {

BACKEND_TEST("sparse rows have the scores of dense ones", "[sparse][pca]") {
  matrix x = skewed_counts({70, 31}, 0.2);
  x.col(1).array() += std::same_as<T, float> ? 1e7 : 1e15;
  x.col(2).setConstant(1e6);
  // New rows need not store what the fitted ones all did.
  matrix fresh = x.topRows(20);
  fresh(3, 1) = 0;
  int turn = 0;
  for (const sparse_layout how : every_sparse_layout) {
    ++turn;
    CAPTURE(how);
    const pca_options options{.components = 5 * turn, .standardize = turn % 2 == 0, .whiten = turn == 3};
    const auto model = pca<T, Backend>(options, budgeted(on.backend, turn == 4 ? 30000 : 0)).fit(on.table(x));
    for (const matrix& rows : {x, fresh}) {
      const matrix expected = numbers(model.transform(on.table(rows))).values;
      const auto scores = on.output({rows.rows(), 5 * turn});
      model.transform(on.sparse(rows, how), scores.view());
      CHECK(near(scores.read(), expected, vector(1e-12 * expected.rowwise().norm()), 2 * epsilon<T>));
    }
  }
}

BACKEND_TEST("an SVD transforms sparse rows", "[sparse][svd]") {
  const matrix x = skewed_counts({40, 21}, 0.3);
  const auto model = svd<T, Backend>({}, on.backend).compute(on.table(x));
  const matrix expected = x * numbers(model.v()).values;
  for (const sparse_layout how : every_sparse_layout)
    CHECK(near(model.transform(on.sparse(x, how)), expected, 1e-13, epsilon<T>));
  CHECK_THROWS_AS(model.transform(on.sparse(x.leftCols(20))), invalid_input);
}

BACKEND_TEST("scores of sparse rows refuse what dense ones do", "[sparse][pca]") {
  matrix x = skewed_counts({30, 12}, 0.3);
  const auto model = pca<T, Backend>({.components = 3}, on.backend).fit(on.table(x));
  CHECK(model.transform(on.sparse(matrix(0, 12))).rows() == 0);
  CHECK_THROWS_AS(model.transform(on.sparse(x.leftCols(11))), invalid_input);
  CHECK_THROWS_AS(model.transform(on.sparse(x), on.output({30, 4}).view()), invalid_input);
  x(17, 5) = not_a_number;
  CHECK_THROWS_WITH(model.transform(on.sparse(x)), non_finite_value(17, 5).what());
}

}  // namespace
}  // namespace paraxis::test
