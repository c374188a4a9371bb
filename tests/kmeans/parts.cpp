#include <algorithm>

#include "support/kmeans_rig.hpp"
#include "support/sources.hpp"

#include "paraxis/kmeans/fit.hpp"

// k-means of rows that are not all in memory at once.
namespace paraxis::test {
namespace {

template <class T, class Backend>
void check_same(const kmeans<T, Backend>& found, const kmeans<T, Backend>& expected) {
  CHECK(near(found.centroids(), expected.centroids(), 1e-13, 2 * epsilon<T>));
  CHECK(near(found.inertia(), expected.inertia(), 0.0, 1e3 * epsilon<T>));
  CHECK(near(found.cluster_weights(), expected.cluster_weights(), 0.0, 1e-13));
  CHECK(equal(found.sizes(), expected.sizes()));
  CHECK(found.iterations() == expected.iterations());
  CHECK(found.converged() == expected.converged());
}

BACKEND_TEST("steps over a source are Lloyd's, and its labels and distances stream out", "[kmeans][parts]") {
  for (const auto& [size, clusters] : {clustering_shape{{517, 2}, 3}, {{331, 33}, 40}}) {
    const matrix x = rounded<T>(affine(blobs(size, clusters, 0.8), 1, 100));
    const vector weights = size.cols == 2 ? random_weights(x.rows()) : vector();
    const matrix start = x.middleRows(1, clusters);
    kmeans<T, Backend> model(
        {.clusters = clusters, .initial_centroids = start, .max_iterations = 3, .tol = 0},
        budgeted(on.backend, budget_for(200, size.cols)));
    model.fit(table_source<T>(x, weights));
    const matrix centroids = centroids_of(model);
    const Eigen::VectorXi labels = plain_labels(x, centroids);
    CHECK(near(centroids, plain_lloyd<T>(x, start, 3, weights), 0.0, 4 * epsilon<T>));
    CHECK(near(model.inertia(), plain_inertia(x, centroids, labels, weights), 0.0, sum_error(x.size())));
    CHECK(equal(model.sizes(), plain_cluster_weights(labels, clusters)));
    CHECK_REFUSES(model.labels(), "use predict");

    matrix streamed;
    model.predict(table_source<T>(x).once(), gather_into<int>(streamed));
    CHECK(equal(streamed, labels));
    model.transform(table_source<T>(x), gather_into<T>(streamed));
    CHECK(near(streamed, plain_distances(x, centroids), 0.0, 40 * epsilon<T>));
  }
}

LARGE_TEST("the same seed gives the same model in memory, under a budget and from a source",
           "[kmeans][parts]") {
  const matrix x = rounded<T>(affine(blobs({900, 3}, 5, 0.6), 1, 2));
  index_t turn = 0;
  for (const kmeans_init init : {kmeans_init::plus_plus, kmeans_init::scalable, kmeans_init::random}) {
    for (const centroid_kind kind :
         {centroid_kind::mean, centroid_kind::geometric, centroid_kind::spherical}) {
      vector weights = ++turn % 2 == 0 ? random_weights(x.rows()) : vector();
      if (turn == 4) weights.segment(100, 400).setZero();
      CAPTURE(name_of(init), name_of(kind), weights.size());
      const kmeans_options options{.clusters = 6, .init = init, .starts = 2, .centroid = kind, .seed = 5};
      const auto whole = clustered(on, x, options, weights);
      kmeans<T, Backend> model(options, budgeted(on.backend, 40'000));
      table_source<T> source(x, weights);
      if (turn % 3 == 0) source.skip = {};
      check_same(model.fit(source), whole);
      check_same(model.fit(on.table(x, every_layout[turn % 6]), weights_or_none(weights)), whole);
      CHECK_REFUSES(model.labels(), "use predict");
      CHECK(equal(model.predict(on.table(x)), whole.labels()));
    }
  }
}

BACKEND_TEST("a matrix that the back end has no room for can keep its labels on the host",
             "[kmeans][parts]") {
  const matrix x = rounded<T>(blobs({700, 3}, 4, 0.5));
  const auto table = on.table(x);
  using executor = detail::executor_of<Backend>;
  const kmeans_options options{.clusters = 4, .starts = 2};
  detail::table_parts<T, executor> parts({on.executor(), {}, 20'000}, {table.cref()},
                                         detail::clustering_needs<executor>(3));
  REQUIRE(!parts.is_in_one_piece());
  const auto model =
      detail::fit_rows(detail::cluster_parts(parts, detail::row_reading::plain, {}), options, {true});
  Eigen::VectorXi copied(x.rows());
  detail::copy_result(model.labels, on.backend, copied);
  CHECK(equal(copied, plain_labels(x, numbers(detail::as_eigen(model.centroids)).values)));
  CHECK(equal(detail::as_eigen(model.labels, on.backend), copied));
}

BACKEND_TEST("a source that fits the budget is read once, and fitted exactly", "[kmeans][parts]") {
  const matrix x = rounded<T>(blobs({300, 4}, 3, 0.7));
  const auto pipe = table_source<T>(x).once();
  check_same(kmeans<T, Backend>({.clusters = 3}, on.backend).fit(pipe), clustered(on, x, {.clusters = 3}));
  CHECK(*pipe.reads == x.rows());
}

BACKEND_TEST("empty clusters take the farthest rows of any part", "[kmeans][parts]") {
  const matrix x = rounded<T>(blobs({400, 2}, 4, 0.3));
  matrix start = filled({4, 2}, 50);
  start.row(2).setZero();
  for (const index_t steps : {1, 30}) {
    const kmeans_options options{.clusters = 4, .initial_centroids = start, .max_iterations = steps};
    check_same(kmeans<T, Backend>(options, budgeted(on.backend, 20'000)).fit(table_source<T>(x)),
               clustered(on, x, options));
  }
  kmeans<T, Backend> model({.clusters = 3}, budgeted(on.backend, 20'000));
  CHECK_FAILS(model.fit(table_source<T>(whole_numbers({400, 1}, 0, 1))), too_few_distinct_rows, "only 2");
}

LARGE_TEST("mini-batches over a pipe find the clusters, even if the rows are sorted by them",
           "[kmeans][parts]") {
  constexpr index_t clusters = 4;
  const matrix mixed = rounded<T>(blobs({20'000, 5}, clusters, 0.15));
  matrix sorted = mixed;
  for (index_t row = 0; row < mixed.rows(); ++row)
    sorted.row(row % clusters * 5000 + row / clusters) = mixed.row(row);
  const double best = clustered(on, mixed, {.clusters = clusters}).inertia();
  for (const bool is_sorted : {false, true}) {
    CAPTURE(is_sorted);
    const auto pipe = table_source<T>(is_sorted ? sorted : mixed).once();
    kmeans<T, Backend> model({.clusters = clusters, .batch_size = 300}, budgeted(on.backend, 600'000));
    const matrix centroids = centroids_of(model.fit(pipe));
    const Eigen::VectorXi labels = plain_labels(mixed, centroids);
    CHECK(*pipe.reads == mixed.rows());
    CHECK(finds_blobs(labels, clusters));
    // Every row has moved the mini-batches' centroids, but only a sample those of sorted rows.
    CHECK(plain_inertia(mixed, centroids, labels) < best * (is_sorted ? 1.03 : 1.0001));
    CHECK(near(model.inertia(), best, 0.0, 0.1));
    CHECK(near(model.sizes(), 5000.0, 0.0, 0.3));
    CHECK(model.sizes().sum() == mixed.rows());
    CHECK(model.warnings().at(0).kind == warning_kind::estimated);
  }
}

LARGE_TEST("one pass loses neither a few heavy rows nor a far one", "[kmeans][parts]") {
  matrix x = rounded<T>(blobs({40'000, 2}, 3, 0.1, 5));
  x.row(31'000).setConstant(1e5);
  vector weights = vector::Ones(x.rows());
  for (const index_t row : {9'000, 17'002, 38'003}) weights[row] = 1e6;
  kmeans<T, Backend> model({.clusters = 4}, budgeted(on.backend, 1'500'000));
  const matrix centroids = centroids_of(model.fit(table_source<T>(x, weights).once()));
  const double inertia = plain_inertia(x, centroids, plain_labels(x, centroids), weights);
  CHECK(inertia < 1.05 * clustered(on, x, {.clusters = 4}, weights).inertia());
  CHECK(near(model.inertia(), inertia, 0.0, 0.15));
  CHECK(near(model.cluster_weights().sum(), weights.sum(), 0.0, 1e-6));
  CHECK(model.sizes().minCoeff() == 1);
  CHECK(model.warnings().at(0).kind == warning_kind::estimated);
}

LARGE_TEST("mini-batches honour weights and kinds of centroid, and wait for distinct rows",
           "[kmeans][parts]") {
  matrix x = rounded<T>(affine(blobs({6000, 3}, 2, 0.1), 1, 1.5));
  x.topRows(1000).rowwise() = x.row(0).eval();
  const vector weights = affine(random_weights(x.rows()), 1e6);
  for (const centroid_kind kind : {centroid_kind::mean, centroid_kind::geometric, centroid_kind::spherical}) {
    CAPTURE(name_of(kind));
    const kmeans_options options{.clusters = 2, .centroid = kind};
    kmeans<T, Backend> model(options, budgeted(on.backend, 200'000));
    model.fit(table_source<T>(with_skipped_rows(x, weights, not_a_number), weights).once());
    const matrix gaps =
        plain_distances(centroids_of(clustered(on, x, options, weights)), centroids_of(model));
    CHECK(near(gaps.rowwise().minCoeff(), 0.0, 0.05));
    CHECK(near(model.cluster_weights().sum(), weights.sum(), 0.0, 0.2));
  }
}

BACKEND_TEST("k-means names the source's row that it cannot take", "[kmeans][parts]") {
  matrix x = affine(random_matrix({500, 2}), 1, 2);
  x.row(321).setZero();
  const auto fit_as = [&](centroid_kind kind, const row_source<T>& source) {
    kmeans<T, Backend>({.clusters = 2, .centroid = kind}, budgeted(on.backend, 20'000)).fit(source);
  };
  for (const auto& source : {table_source<T>(x), table_source<T>(x).once()}) {
    CHECK_FAILS(fit_as(centroid_kind::geometric, source), invalid_entry, "0 or less at row 321, column 0");
  }
  CHECK_FAILS(fit_as(centroid_kind::spherical, table_source<T>(x)), invalid_entry, "at row 321");
}

}  // namespace
}  // namespace paraxis::test
