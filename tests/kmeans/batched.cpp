#include "paraxis/batched_kmeans.hpp"

#include <thread>
#include <vector>

#include "paraxis/device_matrix.hpp"
#include "support/kmeans_rig.hpp"
#include "support/narrow_table.hpp"

// Many fits at once.
namespace paraxis::test {
namespace {

template <class T, class Backend, class Space>
batched_kmeans<T, Backend> block_fits(const rig<T, Backend, Space>& on, const matrix& x, index_t count,
                                      const kmeans_options& options, layout how = {}) {
  return batched_kmeans<T, Backend>(options, on.backend).fit(column_blocks(on.table(x, how), count));
}

matrix table_among(const matrix& x, index_t count, index_t index) {
  return x.middleCols(index * (x.cols() / count), x.cols() / count);
}

/// The first rows of each block, one block below another.
matrix first_rows(const matrix& x, index_t count, index_t clusters) {
  matrix stacked(count * clusters, x.cols() / count);
  for (index_t i = 0; i < count; ++i)
    stacked.middleRows(i * clusters, clusters) = table_among(x, count, i).topRows(clusters);
  return stacked;
}

/// Checks that a fit's labels, inertia and sizes are those of its centroids, and that no cluster is empty.
template <class Model>
void check_fit(const Model& model, const matrix& x, index_t fit) {
  CAPTURE(fit);
  const matrix block = table_among(x, model.count(), fit);
  const matrix centroids = numbers(model.centroids(fit)).values;
  const Eigen::VectorXi labels = plain_labels(block, centroids);
  CHECK(model.statuses()[fit] == batch_status::done);
  CHECK(equal(model.labels().col(fit), labels));
  CHECK(near(model.inertias()[fit], plain_inertia(block, centroids, labels), 0.0, sum_error(block.size())));
  CHECK(equal(model.sizes().col(fit), plain_cluster_weights(labels, centroids.rows())));
  CHECK(model.sizes().col(fit).minCoeff() > 0);
}

/// Three blocks, each with an offset and a scale of its own.
template <class T>
matrix unlike_blocks(shape size) {
  matrix x(size.rows, 3 * size.cols);
  x << random_matrix(size, 1), affine(random_matrix(size, 2), 1, 1000), affine(random_matrix(size, 3), 1e-20);
  return rounded<T>(x);
}

LARGE_TEST("each fit of a batch takes the steps of plain Lloyd", "[kmeans][batched]") {
  index_t turn = 0;
  for (const auto& [size, clusters] : {clustering_shape{{1, 1}, 1},
                                       {{203, 1}, 5},
                                       {{389, 8}, 16},
                                       {{257, 16}, 65},
                                       {{131, 33}, 7},
                                       {{300, 3}, 256},
                                       {{270, 2}, 257},
                                       {{2100, 2}, 6},
                                       {{70, 130}, 9}}) {
    const layout how = every_layout[turn++ % every_layout.size()];
    CAPTURE(size, clusters, how);
    const matrix x = unlike_blocks<T>(size);
    const auto model = block_fits(on, x, 3,
                                  {.clusters = clusters,
                                   .initial_centroids = first_rows(x, 3, clusters),
                                   .max_iterations = 3,
                                   .tol = 0},
                                  how);
    for (index_t fit = 0; fit < 3; ++fit) {
      const matrix block = table_among(x, 3, fit);
      CHECK(near(model.centroids(fit), plain_lloyd<T>(block, block.topRows(clusters), 3),
                 sum_error(size.rows) * block.cwiseAbs().maxCoeff(), 2 * epsilon<T>));
      check_fit(model, x, fit);
    }
    CHECK(equal(model.predict(column_blocks(on.table(x, how), 3)), model.labels()));
  }
}

LARGE_TEST("a batch's labels are exact among ties, far rows and tiny values", "[kmeans][batched]") {
  matrix x(400, 12);
  x << whole_numbers({400, 3}, 0, 6), affine(random_matrix({400, 3}), 1e-3), random_matrix({400, 6}, 2);
  x.row(5).segment(3, 3).setConstant(50);
  x.col(7) *= 0x1p-40;
  x(9, 10) = 1e-35;
  x = rounded<T>(x);
  const auto model = block_fits(on, x, 4, {.clusters = 70, .starts = 1, .max_iterations = 2});
  for (index_t fit = 0; fit < 4; ++fit) check_fit(model, x, fit);
}

LARGE_TEST("a batch's labels are exact within tight groups far from the centre", "[kmeans][batched]") {
  for (const index_t cols : {16, 40}) {
    CAPTURE(cols);
    matrix x(200, 3 * cols);
    x << blobs({200, cols}, 3, 3e-2), blobs({200, cols}, 3, 3e-3), blobs({200, cols}, 3, 3e-4);
    x = rounded<T>(x);
    const auto model = block_fits(
        on, x, 3, {.clusters = 70, .initial_centroids = first_rows(x, 3, 70), .max_iterations = 1});
    for (index_t fit = 0; fit < 3; ++fit) check_fit(model, x, fit);
  }
}

LARGE_TEST("a batch of narrow tables is fitted as its floats are", "[kmeans][batched]") {
  if constexpr (std::same_as<T, float>) {
    for (index_t turn = 0; turn < 4; ++turn) {
      with_narrow_type(turn, [&]<class Stored>(Stored /*type*/) {
        const matrix x = narrowed<Stored>(random_matrix({90, 10}));
        const narrow_table<Stored, Space> table(x, every_layout[turn + 2]);
        const kmeans_options options{.clusters = 4, .starts = 1};
        const auto model =
            batched_kmeans<T, Backend>(options, on.backend).fit(column_blocks(table.view(), 2));
        CHECK(equal(model.centroids(), block_fits(on, x, 2, options).centroids()));
        CHECK(equal(model.predict(column_blocks(table.view(), 2)), model.labels()));
        check_fit(model, x, 1);
      });
    }
  }
}

BACKEND_TEST("each fit of a batch ends as it would alone", "[kmeans][batched]") {
  matrix x = unlike_blocks<T>({150, 2});
  x(77, 0) = 0x1p70;  // A far row.
  const std::vector<kmeans_options> every{
      {.clusters = 5, .starts = 2},
      {.clusters = 5, .init = kmeans_init::scalable, .starts = 1},
      {.clusters = 4, .starts = 1, .max_iterations = 2, .seed = 7},
      {.clusters = 5, .starts = 1, .tol = 0.1},
      {.clusters = 3, .initial_centroids = filled({3, 2}, 1e25)},
      {.clusters = 5, .initial_centroids = filled({5, 2}, 0), .max_iterations = 4},
      {.clusters = 3, .starts = 1, .max_iterations = 9, .batch_size = 50}};
  for (std::size_t choice = 0; choice < every.size(); ++choice) {
    const auto model = block_fits(on, x, 3, every[choice]);
    for (index_t fit = 0; fit < 3; ++fit) {
      CAPTURE(choice, fit);
      const auto alone = clustered(on, table_among(x, 3, fit), every[choice]);
      CHECK(equal(model.labels().col(fit), alone.labels()));
      CHECK(model.iterations()[fit] == alone.iterations());
      CHECK(model.converged(fit) == alone.converged());
      check_fit(model, x, fit);
    }
  }
}

LARGE_TEST("moving averages find each table's blobs from random rows", "[kmeans][batched]") {
  for (const index_t cols : {3, 40}) {
    CAPTURE(cols);
    matrix x(601, 4 * cols);
    for (index_t fit = 0; fit < 4; ++fit)
      x.middleCols(fit * cols, cols) = blobs({601, cols}, 9, 0.01, fit + 1);
    x(300, 2 * cols) = 500;  // It deserves a centroid of its own.
    x(7, 3 * cols) = not_a_number;
    x = rounded<T>(x);
    const auto model = block_fits(on, x, 4, {.clusters = 9, .passes = 6, .init = kmeans_init::random});
    for (index_t fit = 0; fit < 3; ++fit) check_fit(model, x, fit);
    for (index_t fit = 0; fit < 2; ++fit) CHECK(finds_blobs(model.labels().col(fit), 9));
    CHECK(model.sizes()(model.labels()(300, 2), 2) == 1);
    CHECK(model.iterations()[0] == 6);
    CHECK(model.statuses()[3] == batch_status::non_finite);
  }
}

LARGE_TEST("a bad table of a batch gets a status, and spoils no other", "[kmeans][batched]") {
  const matrix clean = rounded<T>(random_matrix({120, 10}));
  matrix x = clean;
  x(50, 3) = not_a_number;
  x.middleCols(4, 2) = whole_numbers({120, 2}, 0, 1);
  x.middleCols(6, 2).setConstant(3);
  for (const kmeans_options& options : {kmeans_options{.clusters = 6, .starts = 2},
                                        {.clusters = 6, .init = kmeans_init::random, .max_iterations = 5},
                                        {.clusters = 6, .initial_centroids = first_rows(clean, 5, 6)}}) {
    const auto model = block_fits(on, x, 5, options);
    using enum batch_status;
    CHECK(model.statuses() == std::vector{done, non_finite, too_few_rows, too_few_rows, done});
    CHECK(model.failures() == 3);
    const auto unspoilt = block_fits(on, clean, 5, options);
    for (const index_t fit : {0, 4}) CHECK(equal(model.centroids(fit), unspoilt.centroids(fit)));

    CHECK(model.centroids(1).array().isNaN().all());
    CHECK(equal(model.labels().col(1), -1));
    for (const index_t fit : {2, 3}) {
      CHECK(equal(model.centroids(fit)(model.labels().col(fit), Eigen::all), table_among(x, 5, fit)));
      CHECK(model.inertias()[fit] == 0);
      CHECK(model.sizes().col(fit).count() == (fit == 2 ? 4 : 1));
    }
    CHECK(equal(model.predict(column_blocks(on.table(x), 5)), model.labels()));
    CHECK_REFUSES(unspoilt.predict(column_blocks(on.table(x), 5)), "in table 1 of the batch: NaN");
  }
  CHECK(block_fits(on, clean.topRows(3), 5, {.clusters = 6}).failures() == 5);
}

LARGE_TEST("values that a fit of a batch cannot take are out of range", "[kmeans][batched]") {
  matrix x = rounded<T>(affine(random_matrix({40, 4}), 1, 2));
  x.row(9).head(2).setZero();
  const std::vector expected{batch_status::out_of_range, batch_status::done};
  for (const centroid_kind kind : {centroid_kind::geometric, centroid_kind::spherical})
    CHECK(block_fits(on, x, 2, {.clusters = 3, .starts = 1, .centroid = kind}).statuses() == expected);
  if constexpr (std::same_as<T, double>) {
    x(9, 0) = 1e308;
    CHECK(block_fits(on, x, 2, {.clusters = 3, .starts = 1}).statuses() == expected);
  }
}

LARGE_TEST("each fit of a batch honours a cap on its clusters' sizes", "[kmeans][batched]") {
  const matrix x = unlike_blocks<T>({60, 2});
  CHECK(equal(block_fits(on, x, 3, {.clusters = 4, .max_cluster_size = 15, .starts = 1}).sizes(), 15));
  CHECK_REFUSES(block_fits(on, x, 3, {.clusters = 4, .max_cluster_size = 14}), "cannot hold 60 rows");
}

LARGE_TEST("a batch keeps its labels under a memory budget, and fills any output", "[kmeans][batched]") {
  const matrix x = rounded<T>(random_matrix({300, 12}));
  for (const index_t budget : {8'000, 600'000}) {
    auto tight = on;
    tight.backend.memory_budget = budget;
    const auto model = block_fits(
        tight, x, 6, {.clusters = 4, .initial_centroids = first_rows(x, 6, 4), .max_iterations = 2});
    for (index_t fit = 0; fit < 6; ++fit) check_fit(model, x, fit);

    Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> codes(300, 6);
    model.predict(column_blocks(on.table(x), 6), codes);
    CHECK(equal(codes, model.labels()));
    model.labels(codes.setZero());
    CHECK(equal(codes, model.labels()));
  }
}

TEST_CASE("a batch has the same bits on any number of threads", "[kmeans][batched]") {
  const matrix x = random_matrix({8200, 4});
  const auto fitted = [&](const cpu_backend& backend) {
    return batched_kmeans<double, cpu_backend>({.clusters = 3, .starts = 1, .max_iterations = 2}, backend)
        .fit(column_blocks(x, 4));
  };
  const auto serial = fitted(serial_cpu());
  for (const int threads : {2, 3, 7}) {
    const auto threaded = fitted(openmp_cpu(threads));
    CHECK(equal(threaded.centroids(), serial.centroids()));
    CHECK(equal(threaded.inertias(), serial.inertias()));
  }
}

TEST_CASE("a batch refuses shapes that do not match, and can be cancelled", "[kmeans][batched]") {
  using model = batched_kmeans<double, cpu_backend>;
  const matrix x = random_matrix({30, 6});
  const cpu_backend cpu = openmp_cpu(2);
  CHECK_REFUSES(column_blocks(x, 4), "6 columns cannot be cut into 4 blocks");
  CHECK_REFUSES(column_blocks(x, 0), "into 0 blocks");
  CHECK_REFUSES(model({.clusters = 2, .initial_centroids = filled({5, 2}, 1)}, cpu), "not 2 for each fit");
  const auto from = [&](shape size) {
    return model({.clusters = 2, .initial_centroids = random_matrix(size)}, cpu).fit(column_blocks(x, 3));
  };
  CHECK_REFUSES(from({4, 2}), "starting centroids for 2 fits, but the batch has 3");
  CHECK_REFUSES(from({6, 3}), "have 3 columns, but the table has 2");
  CHECK_REFUSES(from({2, 2}).centroids(3), "no matrix 3 in a batch of 3");
  CHECK_REFUSES(from({2, 2}).predict(column_blocks(x, 2)), "has 2 tables, but 3 were fitted");
  CHECK_REFUSES(from({2, 2}).predict(column_blocks(x.leftCols(3), 3)), "have 1 columns");
  CHECK_REFUSES(model({}, cpu).fit(column_blocks(x.topRows(0), 3)), "cannot be 0 x 2");
  CHECK_FAILS(model({}, cpu).centroids(), not_fitted, "call fit first");
  CHECK(model({}, cpu).fit(host_batch(x.data(), 0, 30, 2, column_major)).count() == 0);

  const auto stop = [caller = std::this_thread::get_id()](const progress& /*now*/) {
    return std::this_thread::get_id() != caller;
  };
  CHECK_THROWS_AS(model({.progress = stop}, cpu).fit(column_blocks(x, 3)), cancelled);
}

}  // namespace
}  // namespace paraxis::test
