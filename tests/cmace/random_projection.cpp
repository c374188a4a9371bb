#include "paraxis/random_projection.hpp"

#include "paraxis/cmace/pixel_tasks.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

TEST_CASE("the Johnson-Lindenstrauss size is the bound, rounded up", "[projection]") {
  // scikit-learn rounds these down, to 663 and 11841.
  CHECK(johnson_lindenstrauss_size(1'000'000, 0.5) == 664);
  CHECK(johnson_lindenstrauss_size(1'000'000, 0.1) == 11842);
  CHECK_REFUSES(johnson_lindenstrauss_size(1, 0.5), "at least 2 points");
  for (const double bad : {0.0, 1.0, not_a_number})
    CHECK_REFUSES(johnson_lindenstrauss_size(9, bad), "the distortion");
}

RESIDENT_TEST("a seed's draws are those of the C library's log and cos", "[projection]") {
  for (const shape size : {shape{1, 20'011}, shape{3001, 7}}) {
    random_projection<double, Backend> projection({.components = size.cols, .seed = 11}, on.backend);
    const matrix draws = projection.fit(filled({1, size.rows}, 0)).components().transpose();
    matrix expected(size.rows, size.cols);
    for (index_t i = 0; i < expected.size(); ++i)
      expected(i / size.cols, i % size.cols) = detail::standard_normal(detail::substream(11, 0), i);
    CHECK(near(draws * std::sqrt(static_cast<double>(size.cols)), expected, 4e-15));
  }
}

BACKEND_TEST("a random projection is its seeded matrix, and keeps distances", "[projection]") {
  const matrix x = rounded<T>(random_matrix({7, 131}));
  const index_t components = johnson_lindenstrauss_size(x.rows(), 0.4);
  random_projection<T, Backend> projection({.components = components, .seed = 5}, on.backend);
  CHECK_FAILS(projection.components(), not_fitted, "call fit first");
  const matrix draws = projection.fit(x).components().template cast<double>();
  CHECK(near(draws.array().square().mean() * static_cast<double>(components), 1.0, 0.04));
  CHECK(near(random_projection<>({components, 5}).fit(x).components(), draws, 1e-15, epsilon<T>));
  CHECK_FALSE(near(random_projection<>({components, 6}).fit(x).components(), draws, 0.01));

  for (const layout how : layouts_in_turn(2)) {
    const auto out = on.output({x.rows(), components}, how);
    projection.transform(on.table(x, how).view(), out.view());
    const matrix y = out.read();
    CHECK(near(y, x * draws.transpose(), 40 * epsilon<T>));
    for (index_t i = 1; i < x.rows(); ++i)
      CHECK(near((y.row(i) - y.row(0)).squaredNorm(), (x.row(i) - x.row(0)).squaredNorm(), 0.0, 0.4));
  }
  CHECK_REFUSES(projection.transform(on.table(filled({2, 9}, 0)).view()), "the fitted one had 131");
  CHECK_REFUSES(projection.transform(on.table(filled({2, 131}, infinity)).view()), "row 0, column 0");
  CHECK_REFUSES((random_projection<T, Backend>({.components = 0}, on.backend)), "at least 1");
}

}  // namespace
}  // namespace paraxis::test
