#include <set>
#include <string>

#include "support/kmeans_rig.hpp"

// What kmeans refuses, and what is left after a call that fails.
namespace paraxis::test {
namespace {

TEST_CASE("k-means options that no table could meet are refused at once", "[kmeans][errors]") {
  const auto with = [](const kmeans_options& options) {
    return kmeans<double, cpu_backend>(options, serial_cpu());
  };
  CHECK_REFUSES(with({.clusters = 0}), "the number of clusters must be at least 1, not 0");
  CHECK_REFUSES(with({.starts = 0}), "the number of starts must be at least 1");
  CHECK_REFUSES(with({.max_iterations = 0}), "max_iterations must be at least 1");
  CHECK_REFUSES(with({.batch_size = 0}), "the batch size must be at least 1");
  for (const double bad : {-1.0, infinity, not_a_number})
    CHECK_REFUSES(with({.tol = bad}), "tol must be 0 or more");
  CHECK_REFUSES(with({.clusters = 3, .initial_centroids = filled({2, 4}, 0)}),
                "the starting centroids have 2 rows, but 3 clusters are asked for");
  CHECK_REFUSES(with({.clusters = 2, .initial_centroids = filled({2, 4}, not_a_number)}),
                "the starting centroids hold a value");
  CHECK_FAILS(with({}).centroids(), not_fitted, "call fit first");
}

BACKEND_TEST("more clusters than distinct rows is an error, however the fit starts", "[kmeans][errors]") {
  const matrix three_rows = rounded<T>(blobs({500, 3}, 3, 0));
  for (const kmeans_init init : {kmeans_init::plus_plus, kmeans_init::scalable, kmeans_init::random}) {
    CAPTURE(name_of(init));
    CHECK_REFUSES(clustered(on, three_rows, {.clusters = 4, .init = init}), "has only 3");
    CHECK_REFUSES(clustered(on, three_rows, {.clusters = 4, .init = init, .batch_size = 50}), "has only 3");
  }
  CHECK_REFUSES(clustered(on, three_rows, {.clusters = 5, .initial_centroids = random_matrix({5, 3})}),
                "has only 3");
  CHECK_REFUSES(clustered(on, random_matrix({3, 2}), {.clusters = 3}, vector{{1, 0, 1}}), "has at most 2");
}

BACKEND_TEST("parallel rows are one direction, however their lengths round", "[kmeans][errors]") {
  const matrix directions{{1, 1, 1}, {1, 2, 7}};
  matrix x(60, 3);
  for (index_t row = 0; row < x.rows(); ++row) x.row(row) = directions.row(row % 2) * (1 + row);
  for (const kmeans_init init : {kmeans_init::plus_plus, kmeans_init::scalable, kmeans_init::random}) {
    CAPTURE(name_of(init));
    const auto spherical = [&](index_t clusters) {
      return clustered(on, x, {.clusters = clusters, .init = init, .centroid = centroid_kind::spherical});
    };
    CHECK(spherical(2).sizes()[0] == 30);
    CHECK_REFUSES(spherical(3), "has only 2");
  }
}

BACKEND_TEST("a table that cannot be clustered is refused with the cause", "[kmeans][errors]") {
  matrix x = affine(random_matrix({40, 3}), 1, 2);
  CHECK_REFUSES(clustered(on, x, {}, -vector::Ones(40)), "weights cannot be negative");
  CHECK_REFUSES(clustered(on, x, {}, vector::Zero(40)), "every row has a weight of zero");
  CHECK_REFUSES(clustered(on, x, {}, vector::Ones(39)), "there are 39 weights for 40 rows");
  CHECK_REFUSES(clustered(on, x, {.clusters = 2, .initial_centroids = random_matrix({2, 4})}),
                "the starting centroids have 4 columns, but the table has 3");
  CHECK_REFUSES(clustered(on, x, {}).predict(on.table(filled({5, 2}, 0)).view()),
                "the table has 2 columns, but the centroids have 3");
  x.row(17).setZero();
  CHECK_REFUSES(clustered(on, x, {.centroid = centroid_kind::geometric}), "0 or less at row 17, column 0");
  CHECK_REFUSES(clustered(on, x, {.centroid = centroid_kind::spherical}), "at row 17");
  x(30, 1) = not_a_number;
  for (const centroid_kind kind : {centroid_kind::mean, centroid_kind::geometric, centroid_kind::spherical})
    CHECK_REFUSES(clustered(on, x, {.centroid = kind}), "row 30, column 1");
}

BACKEND_TEST("a cancelled or failed k-means fit leaves the earlier model", "[kmeans][progress]") {
  std::set<std::string> stages;
  std::string stop_at;
  const auto watch = [&](const progress& now) {
    stages.emplace(now.stage);
    return now.stage != stop_at;
  };
  auto model = clustered(on, random_matrix({200, 3}), {.clusters = 4, .progress = watch});
  const matrix before = centroids_of(model);
  const auto other = on.table(random_matrix({90, 2}, 2));
  for (const char* stage : {"seeding", "steps", "starts"}) {
    CHECK(stages.contains(stage));
    stop_at = stage;
    CHECK_THROWS_AS(model.fit(other.view()), cancelled);
  }
  CHECK_THROWS_AS(model.fit(on.table(filled({9, 2}, not_a_number)).view()), invalid_input);
  CHECK(equal(model.centroids(), before));
  CHECK(model.labels().size() == 200);
}

}  // namespace
}  // namespace paraxis::test
