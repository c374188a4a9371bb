#include <Eigen/SparseCore>

#include "paraxis/kmeans/assignment.hpp"
#include "support/kmeans_rig.hpp"
#include "support/sources.hpp"

// k-means of sparse tables, against plain loops over the same values made dense.
namespace paraxis::test {
namespace {

/// Like weighted term counts. Every row has a direction, and distances do not tie.
template <class T>
matrix weighted_counts(shape size, double fill, std::uint64_t seed = 1) {
  matrix x = skewed_counts(size, fill, seed);
  for (index_t row = 0; row < size.rows; ++row) x(row, row % size.cols) += 1;
  return rounded<T>(x.cwiseProduct(affine(random_matrix(size, seed), 0.3, 1)));
}

template <class T, class Backend, class Space>
kmeans<T, Backend> sparsely_clustered(const rig<T, Backend, Space>& on, const matrix& x,
                                      const kmeans_options& options, const vector& weights = {},
                                      sparse_layout how = {}) {
  return kmeans<T, Backend>(options, on.backend).fit(on.sparse(x, how), weights_or_none(weights));
}

template <class T, class Backend, class Space>
void check_served(const rig<T, Backend, Space>& on, const matrix& rows, const matrix& points, index_t m,
                  sparse_layout how = {}) {
  const matrix x = rounded<T>(rows);
  const matrix centroids = rounded<T>(points);
  const auto model = model_with<T>(on.backend, centroids);
  const auto table = on.sparse(x, how);
  const nearest_centroids<double> expected = plain_nearest(x, centroids, m);
  const nearest_centroids<T> found = model.nearest(table, m);
  CHECK(equal(found.labels, expected.labels));
  CHECK(near(found.distances, expected.distances, 0.0, epsilon<T> + 16 * sum_error(x.cols())));
  CHECK(equal(model.predict(table), expected.labels.col(0)));
  CHECK(near(model.transform(table), plain_distances(x, centroids), 0.0,
             epsilon<T> + 32 * sum_error(x.cols())));
}

BACKEND_TEST("sparse rows get their nearest centroids and their distances", "[kmeans][sparse]") {
  index_t turn = 0;
  for (const auto& [size, clusters] :
       {clustering_shape{{1, 1}, 1}, {{70, 37}, 3}, {{45, 60}, 17}, {{33, 21}, 40}, {{21, 30}, 139}}) {
    CAPTURE(size, clusters);
    check_served(on, skewed_counts(size, 0.2), random_matrix({clusters, size.cols}),
                 std::min<index_t>(clusters, 3), every_sparse_layout[turn++]);
  }
  INFO("long rows, and rows with no entry");
  check_served(on, skewed_counts({9, 1300}, 3), random_matrix({5, 1300}), 5);
  check_served(on, filled({3, 4}, 0), random_matrix({5, 4}), 2);
  CHECK(model_with<T>(on.backend, random_matrix({5, 4})).predict(on.sparse(matrix(0, 4))).size() == 0);
}

BACKEND_TEST("sparse rows' labels are exact where products cannot tell", "[kmeans][sparse]") {
  const matrix x = weighted_counts<T>({40, 25}, 0.2);
  const matrix points = weighted_counts<T>({9, 25}, 0.3, 2);
  {
    INFO("ties, and rows that are centroids");
    const matrix counts = skewed_counts({40, 25}, 0.1);
    check_served(on, counts, counts.topRows(12), 12);
  }
  {
    INFO("centroids that differ in their last digits");
    const matrix shakes = affine(whole_numbers({9, 25}, -2, 2), 64 * epsilon<float>, 1);
    check_served(on, x, random_matrix({1, 25}).replicate(9, 1).cwiseProduct(shakes), 2);
  }
  {
    INFO("a column far from 0");
    matrix far = x;
    matrix far_points = points;
    far.col(3).array() += 1e6;
    far_points.col(3).array() += 1e6;
    check_served(on, far, far_points, 3);
  }
  for (const double scale : {1e-30, 1e30}) {
    CAPTURE(scale);
    const double factor = std::same_as<T, float> ? scale : std::pow(scale, 5);
    check_served(on, affine(x, factor), affine(points, factor), 3);
  }
  INFO("one huge row");
  matrix huge = x;
  huge(7, 2) = 1e5;
  check_served(on, huge, points, 1);
}

BACKEND_TEST("steps on a sparse table are Lloyd's", "[kmeans][sparse]") {
  index_t turn = 0;
  for (const sparse_layout how : every_sparse_layout) {
    CAPTURE(how);
    const bool by_direction = ++turn % 2 == 0;
    const centroid_kind kind = by_direction ? centroid_kind::spherical : centroid_kind::mean;
    matrix x = weighted_counts<T>({150, 43}, 0.15, turn);
    if (turn == 3) x.col(9) = rounded<T>(affine(x.col(9), 1, 1000));
    const vector weights = turn > 2 ? random_weights(x.rows()) : vector();
    const matrix read = by_direction ? unit_rows(x) : x;
    const matrix start =
        rounded<T>(plain_centroids(read, random_labels(x.rows(), 5), read.topRows(5), {}, kind));
    const auto model = sparsely_clustered(
        on, turn == 5 ? with_skipped_rows(x, weights, not_a_number) : x,
        {.clusters = 5, .initial_centroids = start, .max_iterations = 3, .tol = 0, .centroid = kind}, weights,
        how);
    const matrix centroids = centroids_of(model);
    const Eigen::VectorXi labels = plain_labels(read, centroids);
    CHECK(near(centroids, plain_lloyd<T>(read, start, 3, weights, kind), 0.0, 16 * epsilon<T>));
    CHECK(near(model.inertia(), plain_inertia(read, centroids, labels, weights), 0.0, 16 * epsilon<T>));
    CHECK(equal(model.predict(on.sparse(x)), labels));
    if (turn == 1 || turn == 3) check_agreement(model, x, weights);
  }
}

LARGE_TEST("a seed gives a sparse table the clusters of the dense one", "[kmeans][sparse]") {
  matrix x = weighted_counts<T>({500, 60}, 0.1);
  // Else rounding would decide among the seeds that are at right angles to a row.
  x.col(0) = rounded<T>(affine(random_matrix({500, 1}, 9), 0.1, 0.2));
  index_t turn = 0;
  for (const kmeans_init init : {kmeans_init::plus_plus, kmeans_init::scalable, kmeans_init::random}) {
    for (const centroid_kind kind : {centroid_kind::mean, centroid_kind::spherical}) {
      CAPTURE(name_of(init), name_of(kind));
      const vector weights = ++turn % 3 == 0 ? random_weights(x.rows()) : vector();
      const kmeans_options options{.clusters = 6, .init = init, .starts = 2, .centroid = kind, .seed = 3};
      const auto dense = clustered(on, x, options, weights);
      const auto model = sparsely_clustered(on, x, options, weights);
      CHECK(equal(model.labels(), dense.labels()));
      CHECK(near(model.centroids(), dense.centroids(), 1e-13, 4 * epsilon<T>));
      CHECK(equal(model.sizes(), dense.sizes()));

      kmeans<T, Backend> in_parts(options, budgeted(on.backend, 60'000));
      in_parts.fit(on.sparse(x), weights_or_none(weights));
      CHECK(near(in_parts.centroids(), dense.centroids(), 1e-13, 4 * epsilon<T>));
      CHECK(equal(in_parts.predict(on.sparse(x)), dense.labels()));
    }
  }
}

LARGE_TEST("moving averages find the topics of a sparse table", "[kmeans][sparse]") {
  constexpr index_t topics = 9;
  matrix x = weighted_counts<T>({900, 90}, 0.03).cwiseMin(1);
  for (index_t row = 0; row < x.rows(); ++row) x.row(row).segment(row % topics * 10, 6).setConstant(3);
  kmeans_options options{.clusters = topics, .passes = 6, .init = kmeans_init::random};
  const vector weights = random_weights(x.rows());
  const auto model = sparsely_clustered(on, x, options, weights);
  check_agreement(model, x, weights);
  CHECK(finds_blobs(model.labels(), topics));
  CHECK(equal(sparsely_clustered(on, x, options, weights).centroids(), model.centroids()));
  options.centroid = centroid_kind::spherical;
  CHECK(finds_blobs(sparsely_clustered(on, x, options).labels(), topics));
}

BACKEND_TEST("no cluster of a sparse table is empty", "[kmeans][sparse]") {
  const matrix x = weighted_counts<T>({60, 20}, 0.2);
  check_agreement(sparsely_clustered(on, x, {.clusters = 4, .initial_centroids = filled({4, 20}, 50)}), x);
  const matrix repeated = x.topRows(3).replicate(9, 1);
  CHECK(sparsely_clustered(on, repeated, {.clusters = 3, .starts = 1}).inertia() < 1e-25);
  CHECK_FAILS(sparsely_clustered(on, repeated, {.clusters = 4}), too_few_distinct_rows, "only 3");
  CHECK_FAILS(sparsely_clustered(on, filled({9, 4}, 0), {.clusters = 2}), too_few_distinct_rows, "only 1");
}

BACKEND_TEST("k-means refuses what a sparse table cannot give", "[kmeans][sparse]") {
  matrix x = skewed_counts({30, 12}, 2);
  const auto model = sparsely_clustered(on, x, {.clusters = 2, .starts = 1});
  CHECK_REFUSES(sparsely_clustered(on, x, {.centroid = centroid_kind::geometric}), "sparse");
  CHECK_REFUSES(sparsely_clustered(on, x, {.max_cluster_size = 9}), "max_cluster_size");
  CHECK_FAILS(sparsely_clustered(on, x, {.centroid = centroid_kind::spherical}), invalid_entry, "row 5");
  CHECK_REFUSES(model.predict(on.sparse(x.leftCols(11))), "columns");
  CHECK_REFUSES(sparsely_clustered(on, matrix(0, 12), {}), "rows");

  sparse_arrays beyond(x);
  beyond.indices[3] = 12;
  CHECK_REFUSES(model.predict(place_sparse<T, Space>(beyond)), "index 12");
  for (const double bad : {not_a_number, infinity}) {
    x(17, 4) = bad;
    CHECK_FAILS(sparsely_clustered(on, x, {}), non_finite_value, "row 17, column 4");
    CHECK_FAILS(model.predict(on.sparse(x)), non_finite_value, "row 17, column 4");
    CHECK_FAILS(model.nearest(on.sparse(x), 2), non_finite_value, "row 17, column 4");
    CHECK_FAILS(model.transform(on.sparse(x)), non_finite_value, "row 17, column 4");
  }
}

TEST_CASE("k-means of an Eigen sparse matrix has the same bits on any number of threads",
          "[kmeans][sparse]") {
  const matrix x = weighted_counts<double>({3000, 200}, 0.3);
  const Eigen::SparseMatrix<double> table = x.sparseView();
  for (const kmeans_method method : {kmeans_method::lloyd, kmeans_method::moving_average}) {
    const kmeans_options options{.clusters = 3, .method = method, .starts = 1, .max_iterations = 5};
    const auto serial = kmeans<double, cpu_backend>(options, serial_cpu()).fit(table);
    check_agreement(serial, x);
    for (const int threads : {2, 5}) {
      const auto threaded = kmeans<double, cpu_backend>(options, openmp_cpu(threads)).fit(table);
      CHECK(equal(threaded.centroids(), serial.centroids()));
      CHECK(threaded.inertia() == serial.inertia());
    }
  }
}

LARGE_TEST("k-means takes a table far too large to be dense, in several blocks", "[kmeans][sparse]") {
  constexpr int rows = 150'000;
  constexpr int cols = 100'000;
  std::vector<T> values;
  std::vector<int> indices;
  std::vector<int> offsets{0};
  for (int row = 0; row < rows; ++row) {
    values.insert(values.end(), {100, 1});
    indices.insert(indices.end(), {row % 3, 3 + row % (cols - 3)});
    offsets.push_back(2 * row + 2);
  }
  const auto x = host_csr(values.data(), indices.data(), offsets.data(), rows, cols, index_t{2} * rows);
  const auto model = kmeans<T, Backend>({.clusters = 3, .starts = 1}, on.backend).fit(x);
  CHECK(finds_blobs(model.labels(), 3));
  CHECK(near(model.inertia(), double{rows}, 0.0, 1e-4));
  CHECK(equal(model.nearest(x, 1).labels, model.labels()));
  CHECK(near(model.transform(x).rowwise().minCoeff(), 1.0, 1e-4));
}

BACKEND_TEST("empty columns change no cluster, and no error's place", "[sparse][kmeans]") {
  const matrix x = skewed_counts({90, 25}, 0.2);
  const auto own = Eigen::seqN(3, 25, 7);
  matrix wide = matrix::Zero(90, 200);
  wide(Eigen::indexing::all, own) = x;
  kmeans<T, Backend> model({.clusters = 4}, on.backend);
  for (const sparse_layout how : every_sparse_layout) {
    CAPTURE(how);
    const Eigen::VectorXi labels = model.fit(on.sparse(x, how)).labels();
    matrix expected = matrix::Zero(4, 200);
    expected(Eigen::indexing::all, own) = numbers(model.centroids()).values;
    CHECK(equal(model.fit(on.sparse(wide, how)).labels(), labels));
    CHECK(near(model.centroids(), expected, 4 * epsilon<T>, 4 * epsilon<T>));
    CHECK(equal(model.predict(on.sparse(wide, how)), labels));
  }
  wide(17, 150) = not_a_number;
  CHECK_THROWS_WITH(model.fit(on.sparse(wide)), non_finite_value(17, 150).what());
}

BACKEND_TEST("the single steps take sparse rows", "[sparse][kmeans]") {
  const matrix x = skewed_counts({90, 25}, 0.2);
  const matrix start = rounded<T>(affine(random_matrix({4, 25}), 0.3));
  const auto centroids = on.table(start);
  const Eigen::VectorXi labels = assign_rows(on.backend, on.sparse(x), centroids).labels;
  CHECK(equal(labels, plain_labels(x, start)));
  const auto expected = update_centroids(on.backend, on.table(x), labels, centroids).centroids;
  CHECK(near(update_centroids(on.backend, on.sparse(x), labels, centroids).centroids, expected, 1e-12,
             epsilon<T>));
  std::vector<int> found(x.rows());
  CHECK(near(assign_and_update(on.backend, on.sparse(x), centroids, found).centroids, expected, 1e-12,
             epsilon<T>));
}

}  // namespace
}  // namespace paraxis::test
