#include <algorithm>
#include <set>

#include "support/kmeans_rig.hpp"

// The ways to seed, the kinds of centroid, and mini-batches.
namespace paraxis::test {
namespace {

constexpr kmeans_init every_init[] = {kmeans_init::plus_plus, kmeans_init::scalable, kmeans_init::random};

BACKEND_TEST("one start of k-means++ finds each of many tight blobs", "[kmeans][seeding]") {
  for (const kmeans_init init : {kmeans_init::plus_plus, kmeans_init::scalable}) {
    for (const auto& [size, clusters] : {clustering_shape{{700, 3}, 12}, {{500, 37}, 60}}) {
      CAPTURE(name_of(init), size, clusters);
      const matrix x = rounded<T>(blobs(size, clusters, 1e-3));
      const auto model = clustered(on, x, {.clusters = clusters, .init = init, .starts = 1});
      CHECK(finds_blobs(model.labels(), clusters));
      check_agreement(model, x);
    }
  }
}

BACKEND_TEST("a row of weight 0 is never a seed", "[kmeans][seeding]") {
  vector weights = vector::Zero(450);
  for (const index_t row : {3, 200, 201, 449}) weights[row] = 0.5;
  for (const double skipped : {1e6, not_a_number}) {
    const matrix x = with_skipped_rows(rounded<T>(random_matrix({450, 2})), weights, skipped);
    for (const kmeans_init init : every_init) {
      CAPTURE(name_of(init), skipped);
      const auto model =
          clustered(on, x, {.clusters = 4, .init = init, .starts = 1, .max_iterations = 1}, weights);
      CHECK(model.converged());
      CHECK(near(model.inertia(), 0.0, epsilon<double> * epsilon<double>));
    }
  }
}

BACKEND_TEST("as many clusters as distinct rows gives each its own", "[kmeans][seeding]") {
  matrix x = filled({500, 2}, 0);
  for (index_t i = 1; i < 9; ++i) x(i * 50, 1) = static_cast<double>(i);
  for (const kmeans_init init : every_init) {
    CAPTURE(name_of(init));
    const auto model = clustered(on, x, {.clusters = 9, .init = init, .starts = 2});
    CHECK(model.inertia() == 0);
    check_agreement(model, x);
  }
}

LARGE_TEST("a first seed is drawn in proportion to its weight", "[kmeans][seeding]") {
  const matrix x{{0}, {1}};
  for (const kmeans_init init : {kmeans_init::plus_plus, kmeans_init::random}) {
    int heavy_first = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed)
      heavy_first +=
          clustered(on, x, {.clusters = 2, .init = init, .starts = 1, .seed = seed}, vector{{1, 3}})
              .labels()[0];
    CHECK(near(heavy_first, 150.0, 25.0));  // Four standard deviations.
  }
}

BACKEND_TEST("the best start is kept, and the seed chooses the starts", "[kmeans][seeding]") {
  const matrix x = rounded<T>(random_matrix({300, 2}));
  std::set<double> by_seed;
  for (std::uint64_t seed = 0; seed < 3; ++seed)
    by_seed.insert(clustered(on, x, {.clusters = 12, .starts = 1, .seed = seed}).inertia());
  CHECK(by_seed.size() == 3);

  std::vector<double> by_starts;
  for (const index_t starts : {1, 2, 5, 10}) {
    const auto model = clustered(on, x, {.clusters = 12, .init = kmeans_init::random, .starts = starts});
    check_agreement(model, x);
    by_starts.push_back(model.inertia());
  }
  CHECK(std::is_sorted(by_starts.rbegin(), by_starts.rend()));
  CHECK(by_starts.back() < by_starts.front());
}

constexpr clustering_shape few_and_many[] = {{{400, 3}, 5}, {{300, 12}, 4}, {{280, 40}, 60}};

BACKEND_TEST("geometric centroids are the exponentials of mean logarithms", "[kmeans][variants]") {
  for (const auto& [size, clusters] : few_and_many) {
    CAPTURE(size, clusters);
    const matrix x = rounded<T>(affine(random_matrix(size), 4.5, 5.5));
    const matrix start = x.topRows(clusters);
    const vector weights = size.cols == 12 ? vector(random_weights(size.rows).array() + 1) : vector();
    const auto model = clustered(on, x,
                                 {.clusters = clusters,
                                  .initial_centroids = start,
                                  .max_iterations = 3,
                                  .tol = 0,
                                  .centroid = centroid_kind::geometric},
                                 weights);
    CHECK(near(model.centroids(), plain_lloyd<T>(x, start, 3, weights, centroid_kind::geometric), 0.0,
               epsilon<T> + 4 * sum_error(size.rows)));
    check_agreement(model, x, weights);
  }
}

BACKEND_TEST("spherical centroids cluster by direction, whatever the rows' lengths", "[kmeans][variants]") {
  for (const auto& [size, clusters] : few_and_many) {
    CAPTURE(size, clusters);
    const vector lengths = (whole_numbers({size.rows, 1}, -20, 20).array() * 2).exp();
    const matrix x = rounded<T>(lengths.asDiagonal() * random_matrix(size));
    const auto model = clustered(on, x,
                                 {.clusters = clusters,
                                  .initial_centroids = x.topRows(clusters),
                                  .max_iterations = 3,
                                  .tol = 0,
                                  .centroid = centroid_kind::spherical},
                                 {}, {size.cols == 12 ? column_major : row_major});
    const matrix directions = unit_rows(x);
    const matrix expected =
        plain_lloyd<T>(directions, directions.topRows(clusters), 3, {}, centroid_kind::spherical);
    CHECK(near(model.centroids(), expected, 16 * epsilon<T>));
    CHECK(equal(model.labels(), plain_labels(directions, expected)));
    CHECK(equal(model.predict(on.table(affine(x, 4)).view()), model.labels()));
    CHECK(near(model.transform(on.table(x).view()), plain_distances(directions, expected), 32 * epsilon<T>));
  }
}

LARGE_TEST("mini-batches come close to the full fit, and then label every row", "[kmeans][variants]") {
  for (const auto& [size, clusters] : {clustering_shape{{20'000, 4}, 6}, {{6000, 40}, 55}}) {
    CAPTURE(size, clusters);
    const matrix x = rounded<T>(blobs(size, clusters, 0.05));
    const vector weights = clusters == 6 ? random_weights(size.rows) : vector();
    const auto model = clustered(on, x, {.clusters = clusters, .starts = 2, .batch_size = 512}, weights);
    CHECK(finds_blobs(model.labels(), clusters));
    check_agreement(model, x, weights);
    const matrix best = plain_centroids(x, model.labels(), centroids_of(model), weights);
    CHECK(model.inertia() < 1.02 * plain_inertia(x, best, model.labels(), weights));
  }
}

}  // namespace
}  // namespace paraxis::test
