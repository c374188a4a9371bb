#include <algorithm>

#include "paraxis/device_matrix.hpp"
#include "paraxis/kmeans/assignment.hpp"
#include "support/iris.hpp"
#include "support/kmeans_rig.hpp"

// Lloyd's iteration, and what a fitted kmeans gives.
namespace paraxis::test {
namespace {

BACKEND_TEST("Iris falls into its three known clusters", "[kmeans]") {
  const matrix x = rounded<T>(iris_table());
  const auto model = clustered(on, x, {.clusters = 3});
  CHECK(near(model.inertia(), 78.8514414261, std::same_as<T, float> ? 1e-5 : 1e-10));
  Eigen::VectorX<index_t> sizes = model.sizes();
  std::sort(sizes.begin(), sizes.end());
  CHECK(equal(sizes, Eigen::Vector3d(38, 50, 62)));
  CHECK(model.converged());
  CHECK(model.warnings().empty());
  check_agreement(model, x);
}

BACKEND_TEST("fit_transform gives each row's distances to the centroids that it finds", "[kmeans]") {
  kmeans<T, Backend> model({.clusters = 2, .initial_centroids = matrix{{0}, {9}}}, on.backend);
  const matrix distances =
      numbers(model.fit_transform(on.table(matrix{{0}, {4}, {10}}), vector{{3, 1, 1}})).values;
  CHECK(equal(model.centroids(), matrix{{1}, {10}}));
  CHECK(equal(distances, matrix{{1, 10}, {3, 6}, {9, 0}}));
}

BACKEND_TEST("steps are those of plain Lloyd", "[kmeans]") {
  index_t turn = 0;
  for (const clustering_shape& problem : clustering_shapes) {
    const layout how = every_layout[turn++ % every_layout.size()];
    CAPTURE(problem, how);
    const matrix x = rounded<T>(affine(random_matrix(problem.size), 1, turn % 4 == 0 ? 1000 : 0));
    const matrix start = x.topRows(problem.clusters);
    const auto model = clustered(
        on, x, {.clusters = problem.clusters, .initial_centroids = start, .max_iterations = 3, .tol = 0}, {},
        how);
    CHECK(near(model.centroids(), plain_lloyd<T>(x, start, 3), sum_error(x.rows()), 2 * epsilon<T>));
    check_agreement(model, x);
  }
}

BACKEND_TEST("a whole weight counts as that many copies, and a row of weight 0 is not read", "[kmeans]") {
  for (const auto& [size, clusters] : {clustering_shape{{300, 3}, 4}, {{250, 40}, 60}}) {
    CAPTURE(size, clusters);
    vector counts = whole_numbers({size.rows, 1}, 0, 3);
    counts.head(clusters).setOnes();
    const matrix x = with_skipped_rows(rounded<T>(random_matrix(size)), counts, not_a_number);
    const kmeans_options options{.clusters = clusters, .initial_centroids = x.topRows(clusters)};
    const auto weighted = clustered(on, x, options, counts);
    const auto repeated = clustered(on, repeat_rows(x, counts), options);
    CHECK(near(weighted.centroids(), repeated.centroids(), sum_error(size.rows), epsilon<T>));
    CHECK(weighted.iterations() == repeated.iterations());
    CHECK(equal(weighted.cluster_weights(), repeated.sizes()));
    check_agreement(weighted, x, counts);
  }
}

BACKEND_TEST("a start ends once its centroids shift by little, or at the limit", "[kmeans]") {
  const matrix x = rounded<T>(random_matrix({600, 2}));
  const double variance = (x.rowwise() - x.colwise().mean()).squaredNorm() / static_cast<double>(x.size());
  for (const double tol : {0.1, 1e-3, 0.0}) {
    CAPTURE(tol);
    matrix centroids = x.topRows(6);
    index_t steps = 0;
    for (bool is_at_rest = false; !is_at_rest; ++steps) {
      const matrix before = std::exchange(centroids, plain_lloyd<T>(x, centroids, 1));
      const vector shifts = (centroids - before).rowwise().squaredNorm();
      is_at_rest = shifts.sum() <= tol * variance;
      for (index_t i = 0; i < 6; ++i) {
        vector gaps = (centroids.rowwise() - centroids.row(i)).rowwise().squaredNorm();
        gaps[i] = infinity;
        is_at_rest = is_at_rest && shifts[i] <= tol * gaps.minCoeff() / (4 * 2);
      }
    }
    const auto model = clustered(on, x, {.clusters = 6, .initial_centroids = x.topRows(6), .tol = tol});
    CHECK(model.iterations() == steps);
    CHECK(model.converged());
    check_agreement(model, x);
  }

  const auto cut_short =
      clustered(on, x, {.clusters = 6, .initial_centroids = x.topRows(6), .max_iterations = 2});
  CHECK(cut_short.iterations() == 2);
  CHECK(!cut_short.converged());
  REQUIRE(cut_short.warnings().size() == 1);
  CHECK(cut_short.warnings().front().kind == warning_kind::iteration_limit);
}

BACKEND_TEST("an empty cluster restarts at the farthest row", "[kmeans]") {
  const matrix line{{0}, {1}, {2}, {10}, {11}, {30}, {500}};
  const vector last_is_skipped{{1, 1, 1, 1, 1, 1, 0}};
  const auto model =
      clustered(on, line, {.clusters = 3, .initial_centroids = matrix{{1}, {-100}, {11}}}, last_is_skipped);
  CHECK(equal(model.centroids(), matrix{{1}, {30}, {10.5}}));

  for (const auto& [size, clusters] : {clustering_shape{{400, 3}, 9}, {{300, 40}, 60}}) {
    CAPTURE(size, clusters);
    const matrix x = rounded<T>(random_matrix(size));
    const matrix all_alike = filled({clusters, size.cols}, 1e25);
    for (const index_t limit : {1, 300})
      check_agreement(
          clustered(on, x, {.clusters = clusters, .initial_centroids = all_alike, .max_iterations = limit}),
          x);
  }
}

BACKEND_TEST("predict and transform measure new rows against the centroids", "[kmeans]") {
  const matrix x = rounded<T>(blobs({200, 5}, 4, 0.2));
  const matrix fresh = rounded<T>(random_matrix({77, 5}, 3));
  const auto model = clustered(on, x, {.clusters = 4});
  CHECK(equal(model.predict(on.table(x).view()), model.labels()));
  CHECK(
      equal(model.predict(on.table(fresh, {column_major}).view()), plain_labels(fresh, centroids_of(model))));
  CHECK(near(model.transform(on.table(fresh).view()), plain_distances(fresh, centroids_of(model)), 0.0,
             4 * epsilon<T>));
  CHECK(model.predict(Eigen::MatrixX<T>(0, 5)).size() == 0);

  Eigen::Matrix<int, Eigen::Dynamic, 2, Eigen::RowMajor> pairs = Eigen::MatrixXi::Constant(200, 2, -7);
  model.labels(pairs.col(1));
  CHECK(equal(pairs.col(0), -7));
  model.predict(on.table(x).view(), pairs.col(0));
  CHECK(equal(pairs, model.labels().replicate(1, 2)));
  Eigen::RowVectorXi in_a_row(200);
  model.labels(in_a_row);
  CHECK(equal(in_a_row.transpose(), model.labels()));
}

BACKEND_TEST("scaling a table by a power of two scales its centroids and nothing else", "[kmeans]") {
  const matrix x = rounded<T>(blobs({300, 4}, 5, 0.5));
  const auto plain = clustered(on, x, {.clusters = 5, .starts = 2});
  for (const int sign : {-1, 1}) {
    const double factor = std::ldexp(1.0, sign * (std::same_as<T, float> ? 90 : 800));
    CAPTURE(factor);
    const auto scaled = clustered(on, affine(x, factor), {.clusters = 5, .starts = 2});
    CHECK(equal(scaled.labels(), plain.labels()));
    CHECK(equal(scaled.centroids(), affine(centroids_of(plain), factor)));
    CHECK(scaled.warnings().size() == (std::same_as<T, float> ? 0 : 1));
  }
}

LARGE_TEST("a fit repeats to the bit", "[kmeans]") {
  for (const auto& [size, clusters] : {clustering_shape{{60'001, 3}, 7}, {{5001, 40}, 90}}) {
    const matrix x = rounded<T>(random_matrix(size));
    const kmeans_options options{.clusters = clusters, .starts = 2, .max_iterations = 10};
    const auto first = clustered(on, x, options);
    const auto second = clustered(on, x, options);
    CHECK(equal(first.centroids(), second.centroids()));
    CHECK(first.inertia() == second.inertia());
    check_agreement(first, x);
  }
}

TEST_CASE("the number of threads changes no bit of a fit", "[kmeans]") {
  for (const auto& [size, clusters] : {clustering_shape{{60'001, 3}, 7}, {{5001, 40}, 90}}) {
    const matrix x = random_matrix(size);
    const auto with = [&, clusters = clusters](const cpu_backend& backend) {
      return kmeans<double, cpu_backend>({.clusters = clusters, .starts = 2, .max_iterations = 10}, backend)
          .fit(x);
    };
    const auto serial = with(serial_cpu());
    for (const int threads : {2, 5}) {
      const auto threaded = with(openmp_cpu(threads));
      CHECK(equal(threaded.centroids(), serial.centroids()));
      CHECK(threaded.inertia() == serial.inertia());
    }
  }
}

#ifdef PARAXIS_TEST_CUDA
TEST_CASE("labels can stay on the GPU", "[kmeans][cuda]") {
  require_gpu();
  const matrix x = blobs({1000, 3}, 4, 0.1);
  const device_matrix<double> table(x);
  const auto model = kmeans<double, cuda_backend>({.clusters = 4}).fit(table);
  device_matrix<int> kept(1000, 1, row_major);
  device_matrix<int> predicted(1000, 1, row_major);
  model.labels(kept);
  model.predict(table, predicted);
  CHECK(equal(kept.to_host(), plain_labels(x, model.centroids())));
  CHECK(equal(predicted.to_host(), kept.to_host()));
  CHECK(near(update_centroids(cuda_backend{}, table, kept, model.centroids()).centroids, model.centroids(),
             1e-14));
}
#endif

BACKEND_TEST("labels can fill a std::vector or a span", "[kmeans]") {
  const matrix x = rounded<T>(blobs({60, 2}, 3, 0.5));
  const auto table = on.table(x);
  const auto model = clustered(on, x, {.clusters = 3});
  const Eigen::VectorXi plain = plain_labels(x, centroids_of(model));
  const std::vector<int> expected(plain.begin(), plain.end());

  std::vector<int> kept;
  model.labels(kept);
  CHECK(kept == expected);
  std::vector<int> predicted(100, -5);
  model.predict(table.view(), predicted);
  CHECK(predicted == expected);
  std::vector<int> assigned(60);
  static_cast<void>(assign_and_update(on.backend, table.view(), model.centroids(), std::span(assigned)));
  CHECK(assigned == expected);
  CHECK_REFUSES(model.labels(std::span(assigned).first(59)), "must be 60 x 1");
}

}  // namespace
}  // namespace paraxis::test
