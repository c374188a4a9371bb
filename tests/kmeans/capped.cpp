#include <algorithm>

#include "support/kmeans_rig.hpp"
#include "support/sources.hpp"

#include "paraxis/kmeans/capped/flow.hpp"

// k-means with a cap on the clusters' sizes.
namespace paraxis::test {
namespace {

/// Checks that the cap holds, and that the sizes, weights, centroids and inertia are those of the labels.
template <class T, class Backend>
void check_capped(const kmeans<T, Backend>& model, const matrix& x, const vector& weights = {}) {
  const matrix centroids = centroids_of(model);
  const Eigen::VectorXi& labels = model.labels();
  CHECK(model.sizes().maxCoeff() <= model.options().max_cluster_size.value_or(0));
  CHECK(model.cluster_weights().minCoeff() > 0);
  CHECK(equal(model.sizes(), plain_cluster_weights(labels, centroids.rows())));
  CHECK(near(model.cluster_weights(), plain_cluster_weights(labels, centroids.rows(), weights), 0.0,
             sum_error(x.rows())));
  CHECK(near(centroids, plain_centroids(x, labels, centroids, weights, model.options().centroid),
             4 * epsilon<T>, 4 * epsilon<T>));
  CHECK(near(model.inertia(), plain_inertia(x, centroids, labels, weights), 1e-20, 64 * epsilon<T>));
}

/// The most that two rows could gain by changing clusters with each other, as a share of the inertia.
double best_exchange(const matrix& x, const matrix& centroids, const Eigen::VectorXi& labels) {
  const matrix squares = plain_distances(x, centroids).array().square();
  matrix gains = filled({centroids.rows(), centroids.rows()}, -infinity);
  for (index_t row = 0; row < x.rows(); ++row)
    gains.row(labels[row]) =
        gains.row(labels[row]).array().max(squares(row, labels[row]) - squares.row(row).array());
  return (gains + gains.transpose()).maxCoeff() / plain_inertia(x, centroids, labels);
}

/// Three rows in four lie in the first of two distant groups.
matrix unequal_groups(shape size) {
  matrix x = random_matrix(size);
  x.bottomRows(size.rows / 4).array() += 40;
  return x;
}

/// Over every assignment of the rows that gives each cluster from 1 to `cap` of them.
double least_cost(const matrix& costs, index_t cap, std::vector<index_t>& sizes, index_t row = 0) {
  if (row == costs.rows()) return std::ranges::min(sizes) > 0 ? 0 : infinity;
  double least = infinity;
  for (index_t cluster = 0; cluster < costs.cols(); ++cluster) {
    if (++sizes[cluster] <= cap)
      least = std::min(least, costs(row, cluster) + least_cost(costs, cap, sizes, row + 1));
    --sizes[cluster];
  }
  return least;
}

TEST_CASE("the flow finds the cheapest capped assignment, from any prices", "[kmeans][capped]") {
  constexpr index_t rows = 7;
  constexpr index_t clusters = 4;
  for (std::uint64_t seed = 1; seed <= 24; ++seed) {
    const auto cap = static_cast<index_t>(2 + seed % 3);
    const matrix costs = whole_numbers({rows, clusters}, 0, seed % 2 == 0 ? 3 : 50, seed);
    vector prices = whole_numbers({clusters, 1}, 0, seed % 4 == 1 ? 0 : 9, seed + 100);
    prices.array() -= prices.minCoeff();
    std::vector<int> labels(rows);
    std::vector<detail::candidate> lists;
    std::vector<index_t> sizes(clusters);
    for (index_t row = 0; row < rows; ++row) {
      (costs.row(row) + prices.transpose()).minCoeff(&labels[row]);
      ++sizes[labels[row]];
      for (index_t cluster = 0; cluster < clusters; ++cluster)
        lists.push_back({costs(row, cluster), cluster});
    }
    detail::capped_flow flow(labels, lists, sizes, cap, {prices.begin(), prices.end()});
    CAPTURE(seed);
    REQUIRE(flow.solve());
    double cost = 0;
    std::vector<index_t> found(clusters);
    for (index_t row = 0; row < rows; ++row) {
      cost += costs(row, flow.labels()[row]);
      ++found[flow.labels()[row]];
    }
    CHECK((std::ranges::min(found) >= 1 && std::ranges::max(found) <= cap));
    std::ranges::fill(sizes, 0);
    CHECK(cost == least_cost(costs, cap, sizes));
  }
}

BACKEND_TEST("no cluster exceeds the cap, and no two rows would gain by changing places",
             "[kmeans][capped]") {
  index_t turn = 0;
  for (const auto& [size, clusters] : {clustering_shape{{60, 2}, 3}, {{71, 5}, 10}}) {
    const matrix x = rounded<T>(affine(random_matrix(size).array().cube(), 1, 1000));
    const index_t cap = detail::ceil_div(size.rows, clusters) + turn;
    CAPTURE(size, clusters, cap);
    const kmeans_options options{.clusters = clusters, .max_cluster_size = cap, .starts = 1};
    const auto model = clustered(on, x, options, {}, every_layout[4 + turn++]);
    check_capped(model, x);
    CHECK(model.converged());
    CHECK(best_exchange(x, centroids_of(model), model.labels()) < 1e-3);
    CHECK(equal(model.predict(on.table(x)), plain_labels(x, centroids_of(model))));
  }
}

LARGE_TEST("a cap that does not bind changes nothing, and one that does repeats its bits",
           "[kmeans][capped]") {
  const matrix x = rounded<T>(random_matrix({200, 3}));
  const auto plain = clustered(on, x, {.clusters = 9, .starts = 1});
  const auto loose =
      clustered(on, x, {.clusters = 9, .max_cluster_size = plain.sizes().maxCoeff(), .starts = 1});
  CHECK(equal(loose.centroids(), plain.centroids()));
  CHECK(equal(loose.labels(), plain.labels()));
  const kmeans_options tight{.clusters = 9, .max_cluster_size = 23, .starts = 1};
  CHECK(equal(clustered(on, x, tight).centroids(), clustered(on, x, tight).centroids()));
}

LARGE_TEST("centroids go where the cap needs them, however far", "[kmeans][capped]") {
  const matrix x = rounded<T>(unequal_groups({240, 2}));
  matrix start(20, 2);
  start << x.topRows(10), x.bottomRows(10);
  for (const index_t cap : {12, 14}) {
    CAPTURE(cap);
    const auto model =
        clustered(on, x, {.clusters = 20, .max_cluster_size = cap, .initial_centroids = start});
    check_capped(model, x);
    CHECK(model.inertia() < 30);  // A single row in the wrong group would add 100 times as much.
  }
}

LARGE_TEST("copies of a row are split among clusters, and a far row keeps its own", "[kmeans][capped]") {
  matrix x = rounded<T>(random_matrix({150, 2}));
  x.topRows(100).rowwise() = x.row(0).eval();
  check_capped(clustered(on, x, {.clusters = 10, .max_cluster_size = 15, .starts = 1}), x);
  x.row(149).setConstant(0x1p20);
  const auto model = clustered(on, x, {.clusters = 10, .max_cluster_size = 17, .starts = 1});
  check_capped(model, x);
  CHECK(model.sizes()[model.labels()[149]] == 1);
}

LARGE_TEST("the cap counts rows, and rows of weight 0 take the places that are left", "[kmeans][capped]") {
  const matrix x = rounded<T>(random_matrix({120, 3}));
  const vector weights = random_weights(x.rows());
  const kmeans_options options{.clusters = 10, .max_cluster_size = 12, .starts = 1};
  const auto model = clustered(on, x, options, weights);
  check_capped(model, x, weights);
  CHECK(equal(model.sizes(), 12.0));

  const kmeans_options tighter{
      .clusters = 10, .max_cluster_size = 12, .initial_centroids = model.centroids()};
  const auto holed = clustered(on, with_skipped_rows(x, weights, not_a_number), tighter, weights);
  CHECK(equal(holed.labels().array() < 0, weights.array() == 0));
  CHECK(holed.sizes().maxCoeff() <= 12);
}

LARGE_TEST("heavy rows get the scarce places", "[kmeans][capped]") {
  const matrix x = (matrix(6, 1) << 0, 0, 0, 1, 10, 10).finished();
  const vector weights = (vector(6) << 1, 9, 9, 9, 9, 9).finished();
  const auto model = clustered(on, x, {.clusters = 2, .max_cluster_size = 3}, weights);
  CHECK(model.labels()[0] == model.labels()[5]);
  CHECK(model.labels()[3] == model.labels()[1]);
}

LARGE_TEST("every kind of centroid and of step can be capped", "[kmeans][capped]") {
  const matrix x = rounded<T>(affine(random_matrix({130, 3}), 1, 1.5));
  kmeans_options options{
      .clusters = 9, .max_cluster_size = 15, .starts = 1, .centroid = centroid_kind::geometric};
  check_capped(clustered(on, x, options), x);
  options.centroid = centroid_kind::spherical;
  check_capped(clustered(on, x, options), unit_rows(x));
  options.centroid = centroid_kind::mean;
  options.max_iterations = 1;
  const auto hurried = clustered(on, x, options);
  check_capped(hurried, x);
  CHECK(hurried.warnings().at(0).kind == warning_kind::iteration_limit);
  options.max_iterations = 20;
  options.batch_size = 50;
  check_capped(clustered(on, x, options), x);
}

LARGE_TEST("a capped fit goes in parts, and keeps its labels", "[kmeans][capped][parts]") {
  const matrix x = rounded<T>(random_matrix({300, 3}));
  const vector weights = random_weights(x.rows());
  const kmeans_options options{
      .clusters = 10, .max_cluster_size = 31, .initial_centroids = x.topRows(10), .tol = 1e-3};
  const double inertia = clustered(on, x, options, weights).inertia();
  kmeans<T, Backend> model(options, budgeted(on.backend, 12'000));
  check_capped(model.fit(on.table(x), weights), x, weights);
  check_capped(model.fit(table_source<T>(x, weights)), x, weights);
  CHECK(near(model.inertia(), inertia, 0.0, 0.01));
  CHECK_REFUSES(model.fit(table_source<T>(x).once()), "can be read only once");
  check_capped(kmeans<T, Backend>(options, on.backend).fit(table_source<T>(x).once()), x);
}

LARGE_TEST("large clusters are settled among their marginal rows", "[kmeans][capped]") {
  const matrix x = rounded<T>(random_matrix({4500, 2}).array().cube());
  const auto model = clustered(on, x, {.clusters = 3, .max_cluster_size = 1500, .starts = 1, .tol = 1e-3});
  check_capped(model, x);
  CHECK(best_exchange(x, centroids_of(model), model.labels()) < 1e-4);
}

BACKEND_TEST("a cap that cannot hold the rows is refused at once", "[kmeans][capped][errors]") {
  const matrix x = random_matrix({31, 2});
  kmeans<T, Backend> model({.clusters = 3,
                            .max_cluster_size = 10,
                            .progress = [](const progress& now) { return now.stage != "seeding"; }},
                           on.backend);
  CHECK_REFUSES(model.fit(on.table(x)), "cannot hold 31 rows with k = 3; it must be at least 11");
  CHECK_REFUSES(model.fit(table_source<T>(x)), "cannot hold 31 rows");
}

}  // namespace
}  // namespace paraxis::test
