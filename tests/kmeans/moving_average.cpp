#include "paraxis/kmeans/averaging_tasks.hpp"
#include "paraxis/kmeans/starts.hpp"
#include "support/kmeans_rig.hpp"
#include "support/sources.hpp"

namespace paraxis::test {
namespace {

/// As for a large table. A small one would be seeded by k-means++, which leaves relocation little to do.
kmeans_options from_random_seeds(index_t clusters, std::uint64_t seed = 0, index_t passes = 6) {
  return {.clusters = clusters, .passes = passes, .init = kmeans_init::random, .seed = seed};
}

/// Of the blobs' own means.
double planted_inertia(const matrix& x, index_t count, const vector& weights = {}) {
  const Eigen::VectorXi labels =
      Eigen::VectorXi::NullaryExpr(x.rows(), [&](index_t row) { return static_cast<int>(row % count); });
  return plain_inertia(x, plain_centroids(x, labels, x.topRows(count), weights), labels, weights);
}

TEST_CASE("a pass deals each row to one batch", "[kmeans]") {
  for (const index_t run : {index_t{1}, detail::batch_deal::longest_run}) {
    for (const index_t batches : {2, 7, 16}) {
      CAPTURE(run, batches);
      constexpr index_t rows = 1001;
      const detail::batch_deal deal{batches, run, 5};
      Eigen::VectorXi visits = Eigen::VectorXi::Zero(rows);
      index_t misplaced = 0;
      for (index_t batch = 0; batch < batches; ++batch) {
        for (index_t place = 0; place < deal.count_before(batch, rows); ++place) {
          ++visits[deal.row_at(batch, place)];
          misplaced += deal.count_before(batch, deal.row_at(batch, place)) == place ? 0 : 1;
        }
      }
      CHECK(equal(visits, 1));
      CHECK(misplaced == 0);
    }
  }
}

BACKEND_TEST("moving averages end with exact labels and no empty cluster", "[kmeans][moving_average]") {
  index_t turn = 0;
  for (const auto& [size, clusters] : {clustering_shape{{1, 1}, 1},
                                       {{203, 1}, 2},
                                       {{1031, 3}, 7},
                                       {{301, 9}, 33},
                                       {{90, 3}, 90},
                                       {{331, 33}, 100}}) {
    const layout how = every_layout[turn++ % 6];
    const vector weights = size.rows > 2 * clusters && turn % 2 == 1 ? random_weights(size.rows) : vector();
    CAPTURE(size, clusters, how, weights.size());
    matrix x = rounded<T>(random_matrix(size));
    if (weights.size() > 0) x = with_skipped_rows(x, weights, 1e30);
    const auto model =
        clustered(on, rounded<T>(x), from_random_seeds(clusters, 0, 1 + turn % 4), weights, how);
    check_agreement(model, rounded<T>(x), weights);
    CHECK(model.iterations() == 1 + turn % 4);
    CHECK(model.warnings().empty());
  }
}

LARGE_TEST("relocation gives every blob a centroid, in whatever order the rows come",
           "[kmeans][moving_average]") {
  constexpr index_t count = 48;  // The blobs take turns, in a period that the number of batches divides.
  const matrix periodic = rounded<T>(blobs({count * 100, 20}, count, 0.1));
  matrix sorted = periodic;
  for (index_t row = 0; row < periodic.rows(); ++row)
    sorted.row(row % count * 100 + row / count) = periodic.row(row);
  const double best = planted_inertia(periodic, count);
  for (const matrix& x : {periodic, sorted}) {
    const auto model = clustered(on, x, from_random_seeds(count));
    CHECK(near(model.inertia(), best, 0.0, 1e-5));
    CHECK(model.converged());
  }
  // Lloyd's steps cannot undo such seeds.
  const kmeans_options plain{.clusters = count, .init = kmeans_init::random, .starts = 1};
  CHECK(clustered(on, periodic, plain).inertia() > 2 * best);
}

LARGE_TEST("moving averages mind neither an offset nor a scale", "[kmeans][moving_average]") {
  const double extreme = std::same_as<T, float> ? 1e18 : 1e140;
  for (const auto& [factor, offset] :
       {std::pair{1.0, 1e-3 / epsilon<T>}, {extreme, 0.0}, {1 / extreme, 0.0}}) {
    CAPTURE(factor, offset);
    const matrix x = rounded<T>(affine(blobs({1500, 6}, 15, 0.05), factor, offset));
    const auto model = clustered(on, x, from_random_seeds(15));
    CHECK(finds_blobs(model.labels(), 15));
    check_agreement(model, x);
  }
}

LARGE_TEST("moving averages find every kind of centroid", "[kmeans][moving_average]") {
  const matrix x = rounded<T>(affine(blobs({1200, 5}, 12, 0.03), 1, 1.1));
  const vector weights = random_weights(x.rows());
  for (const centroid_kind kind : {centroid_kind::mean, centroid_kind::geometric, centroid_kind::spherical}) {
    CAPTURE(name_of(kind));
    kmeans_options options = from_random_seeds(12);
    options.centroid = kind;
    const auto model = clustered(on, x, options, weights);
    const matrix read = kind == centroid_kind::spherical ? unit_rows(x) : x;
    CHECK(finds_blobs(model.labels(), 12));
    CHECK(near(model.centroids(), plain_centroids(read, model.labels(), centroids_of(model), weights, kind),
               1e-6));
  }
}

LARGE_TEST("random seeds miss far rows, and yet each gets a cluster", "[kmeans][moving_average]") {
  const matrix near_rows = rounded<T>(blobs({6000, 8}, 10, 0.2));
  for (const double distance : {8.0, 1e3, 1e9}) {
    matrix x(6003, 8);
    x << near_rows, rounded<T>(matrix(matrix::Identity(3, 8) * distance));
    x(6002, 2) = -1e4;
    for (const std::uint64_t seed : {0, 1, 2}) {
      CAPTURE(distance, seed);
      const auto model = clustered(on, x, from_random_seeds(13, seed));
      CHECK(model.inertia() < 1.01 * planted_inertia(near_rows, 10));
      check_agreement(model, x);
    }
  }
}

TEST_CASE("a large job finds small far groups and heavy rows, as k-means++ does", "[kmeans][large]") {
  matrix x = random_matrix({9000, 16});
  const matrix centres = affine(random_matrix({40, 16}, 2), 8);
  for (index_t row = 0; row < 120; ++row) x.row(row * 70) += centres.row(row % 40);
  vector heavy = vector::Ones(x.rows());
  for (index_t row = 0; row < 90; ++row) heavy[row * 97 + 1] = 1e9;
  for (const vector& weights : {vector(), heavy}) {
    const auto inertia = [&](const kmeans_options& options) {
      return kmeans<>(options).fit(x, weights_or_none(weights)).inertia();
    };
    CHECK(inertia({.clusters = 512, .passes = 1}) <
          1.1 * inertia({.clusters = 512, .method = kmeans_method::lloyd, .starts = 1, .max_iterations = 5}));
  }
}

TEST_CASE("rows count as outliers only if centroids of their own would pay", "[kmeans]") {
  // A cluster has an inertia of 100, and a row of 0.1.
  const auto stand_out = [](index_t cols, std::size_t count, double inertia) {
    return detail::has_outliers({}, {100'000, cols, 100},
                                {.inertia = 1e4, .worst_rows = std::vector<double>(count, inertia)});
  };
  CHECK(stand_out(8, 1, 500));
  CHECK(stand_out(128, 50, 10));
  CHECK(!stand_out(8, 50, 10));
  CHECK(!stand_out(128, 100, 2));
}

LARGE_TEST("repeated rows leave moving averages no empty cluster, or else an error",
           "[kmeans][moving_average]") {
  vector counts = vector::Ones(40);
  counts.head(3).setConstant(700);
  const matrix x = repeat_rows(rounded<T>(random_matrix({40, 4})), counts);
  for (const index_t clusters : {25, 40}) check_agreement(clustered(on, x, from_random_seeds(clusters)), x);
  CHECK(near(clustered(on, x, from_random_seeds(40)).inertia(), 0.0, 1e-20));
  CHECK_FAILS(clustered(on, x, from_random_seeds(41)), too_few_distinct_rows, "only 40");
}

LARGE_TEST("more passes give less inertia, and a few beat Lloyd's steps to rest",
           "[kmeans][moving_average]") {
  const matrix x = rounded<T>(blobs({6000, 24}, 150, 0.8));
  const auto inertia = [&](index_t passes) {
    return clustered(on, x, from_random_seeds(100, 0, passes)).inertia();
  };
  const double usual = inertia(4);
  CHECK(inertia(16) < usual);
  CHECK(usual < inertia(1));
  CHECK(usual < clustered(on, x, {.clusters = 100, .starts = 1}).inertia());
  CHECK(usual == inertia(4));
}

LARGE_TEST("moving averages relocate centroids on rows that are read in parts",
           "[kmeans][moving_average][parts]") {
  const matrix x = rounded<T>(blobs({2000, 6}, 20, 0.05));
  kmeans<T, Backend> model(
      {.clusters = 20, .method = kmeans_method::moving_average, .init = kmeans_init::random},
      budgeted(on.backend, 150'000));
  CHECK(near(model.fit(table_source<T>(x)).inertia(), planted_inertia(x, 20), 0.0, 1e-5));
}

TEST_CASE("only a large job takes moving averages unasked", "[kmeans]") {
  const auto is_averaged = [](detail::clustering_size size, kmeans_options options = {}) {
    options.clusters = size.clusters;
    return detail::uses_moving_averages(options, size);
  };
  CHECK(!is_averaged({150, 4, 3}));
  CHECK(!is_averaged({100'000, 50, 8}));
  CHECK(is_averaged({50'000, 8, 256}));
  CHECK(is_averaged({1'000'000, 768, 8}));
  CHECK(!is_averaged({1'000'000, 128, 1024}, {.method = kmeans_method::lloyd}));
  CHECK(!is_averaged({1'000'000, 1, 1024}, {.initial_centroids = filled({1024, 1}, 0)}));
  CHECK(!is_averaged({1'000'000, 128, 1024}, {.tol = 0}));
  CHECK(is_averaged({150, 4, 3}, {.passes = 2}));
  CHECK_REFUSES(kmeans<>({.method = kmeans_method::lloyd, .passes = 2}), "not for the method lloyd");
  CHECK_REFUSES(kmeans<>({.passes = 0}), "the number of passes must be at least 1");
}

}  // namespace
}  // namespace paraxis::test
