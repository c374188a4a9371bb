#include "support/kmeans_rig.hpp"

// When a start comes to rest.
namespace paraxis::test {
namespace {

BACKEND_TEST("far rows do not end the steps while other clusters still move", "[kmeans]") {
  const matrix near_rows = rounded<T>(blobs({120, 2}, 4, 0.25, 3));
  const matrix start = near_rows.topRows(4) * 0.05;
  const auto settled_inertia = [&](const matrix& x, const matrix& from) {
    const matrix centroids = plain_lloyd<T>(x, rounded<T>(from), 100);
    return plain_inertia(x, centroids, plain_labels(x, centroids));
  };
  // From one stray row to half of the table, which would set a median too.
  for (const index_t far_rows : {1, 10, 120}) {
    CAPTURE(far_rows);
    matrix x(120 + far_rows, 2);
    x << near_rows, filled({far_rows, 2}, 1e5);
    matrix from(5, 2);
    from << start, filled({1, 2}, 1e5);
    const auto model = clustered(on, x, {.clusters = 5, .initial_centroids = rounded<T>(from)});
    CHECK(model.converged());
    CHECK(model.iterations() > 1);
    CHECK(near(model.inertia(), settled_inertia(x, from), 0.0, 1e-3));
  }
}

BACKEND_TEST("a tolerance still ends the steps early", "[kmeans]") {
  const matrix x = rounded<T>(random_matrix({3000, 2}));
  const auto steps = [&](double tol) {
    return clustered(on, x, {.clusters = 9, .initial_centroids = x.topRows(9), .tol = tol}).iterations();
  };
  CHECK(steps(1e-1) < steps(1e-3));
  CHECK(steps(1e-3) < steps(0));
}

LARGE_TEST("mini-batches meet a few heavy rows, however small they are", "[kmeans][variants]") {
  for (const index_t rows : {300, 20'000}) {
    const matrix x = rounded<T>(random_matrix({rows, 2}, 4));
    vector weights = vector::Ones(rows);
    for (const index_t row : {6, 77, 150, 290}) weights[row] = 50.0 * static_cast<double>(rows);
    const double best = clustered(on, x, {.clusters = 5}, weights).inertia();
    for (const std::uint64_t seed : {0, 1, 2}) {
      CAPTURE(rows, seed);
      const auto model =
          clustered(on, x, {.clusters = 5, .passes = 4, .batch_size = 16, .seed = seed}, weights);
      CHECK(model.inertia() < 1.15 * best);
      check_agreement(model, x, weights);
    }
  }
}

LARGE_TEST("mini-batches give far rows of any distance their own clusters", "[kmeans][variants]") {
  matrix x = rounded<T>(blobs({30'000, 2}, 3, 0.1, 5));
  x.row(123).setConstant(1e4);
  x.row(20'000).setConstant(-1e9);
  const double best = clustered(on, x, {.clusters = 5, .starts = 2}).inertia();
  for (const std::uint64_t seed : {0, 1}) {
    CAPTURE(seed);
    const kmeans_options options{
        .clusters = 5, .starts = 2, .max_iterations = 30, .batch_size = 64, .seed = seed};
    const auto model = clustered(on, x, options);
    CHECK(model.inertia() < 1.1 * best);
    check_agreement(model, x);
  }
}

BACKEND_TEST("mini-batches leave no centroid far from its rows", "[kmeans][variants]") {
  matrix x = rounded<T>(random_matrix({2000, 1}));
  x(7, 0) = 1e5;
  const auto model = clustered(
      on, x,
      {.clusters = 2, .initial_centroids = matrix{{-0.5}, {0.5}}, .max_iterations = 20, .batch_size = 32});
  CHECK(near(centroids_of(model)(1, 0), 1e5, 1.0));
}

BACKEND_TEST("mini-batches count rare rows, however small the batches", "[kmeans][variants]") {
  // Nearly every batch holds only rows that lie on their centroids already.
  matrix x = filled({400, 1}, 0);
  x.bottomRows(200).setConstant(10);
  x.topRows(8).setConstant(-4);
  const auto model =
      clustered(on, x, {.clusters = 2, .initial_centroids = matrix{{0}, {10}}, .batch_size = 4});
  CHECK(near(centroids_of(model)(0, 0), -0.16, 1e-6));
}

}  // namespace
}  // namespace paraxis::test
