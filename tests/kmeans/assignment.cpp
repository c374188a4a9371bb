#include "paraxis/kmeans/assignment.hpp"

#include "support/kmeans_rig.hpp"

namespace paraxis::test {
namespace {

template <class T, class Backend, class Space>
void check_labels(const rig<T, Backend, Space>& on, const matrix& x, const matrix& centroids,
                  layout how = {}) {
  const auto found = assign_rows(on.backend, on.table(x, how).view(), on.table(centroids, how).view());
  CHECK(equal(found.labels, plain_labels(x, centroids)));
}

/// From the first rows as centroids.
template <class T, class Backend, class Space>
void check_step(const rig<T, Backend, Space>& on, const matrix& x, index_t clusters, layout how) {
  CAPTURE(clusters, how);
  const matrix centroids = x.topRows(clusters);
  const Eigen::VectorXi expected = plain_labels(x, centroids);
  Eigen::VectorXi labels(x.rows());
  const auto update =
      assign_and_update(on.backend, on.table(x, how).view(), on.table(centroids).view(), labels);
  CHECK(equal(labels, expected));
  CHECK(near(update.centroids, plain_centroids(x, expected, centroids), sum_error(x.rows()), epsilon<T>));
}

// A few centroids in few columns, many in few, many in many, and enough for a filter in bytes.
constexpr clustering_shape one_of_each[] = {
    {{333, 3}, 6}, {{300, 7}, 290}, {{290, 40}, 75}, {{205, 131}, 225}};

BACKEND_TEST("rows get the nearest centroid, and the distance to it", "[assignment]") {
  index_t turn = 0;
  for (const clustering_shape& problem : clustering_shapes) {
    const matrix x = rounded<T>(random_matrix(problem.size));
    const matrix centroids = rounded<T>(random_matrix({problem.clusters, x.cols()}, 2));
    const matrix distances = plain_distances(x, centroids);
    const Eigen::VectorXi labels = plain_labels(x, centroids);
    const double error = epsilon<T> + sum_error(x.cols());
    for (const layout how : layouts_in_turn(turn++)) {
      CAPTURE(problem, how);
      const auto table = on.table(x, how);
      const auto points = on.table(centroids, how);
      const assignment<T> found = assign_rows(on.backend, table.view(), points.view());
      CHECK(equal(found.labels, labels));
      CHECK(near(found.distances, distances.rowwise().minCoeff(), 0.0, error));
      const auto out = on.output({x.rows(), problem.clusters}, how);
      centroid_distances(on.backend, table.view(), points.view(), out.view());
      CHECK(near(out.read(), distances, 0.0, error));
    }
  }
}

BACKEND_TEST("centroids move to their rows' weighted means, in one pass or two", "[assignment]") {
  index_t turn = 0;
  for (const clustering_shape& problem : clustering_shapes) {
    const matrix centroids = rounded<T>(random_matrix({problem.clusters, problem.size.cols}, 2));
    for (const layout how : layouts_in_turn(turn++)) {
      const bool is_weighted = problem.size.rows > 1 && (turn + (how.order == row_major ? 1 : 0)) % 2 == 0;
      CAPTURE(problem, how, is_weighted);
      const vector weights = is_weighted ? random_weights(problem.size.rows) : vector();
      matrix x = rounded<T>(random_matrix(problem.size));
      if (is_weighted) x = with_skipped_rows(x, weights, not_a_number);
      const Eigen::VectorXi expected = plain_labels(x, centroids);
      const auto table = on.table(x, how);
      const auto points = on.table(centroids, how);
      Eigen::VectorXi labels(x.rows());
      const auto fused =
          assign_and_update(on.backend, table.view(), points.view(), labels, weights_or_none(weights));
      CHECK(equal(labels, expected));
      const auto apart =
          update_centroids(on.backend, table.view(), expected, points.view(), weights_or_none(weights));
      for (const centroid_update<T>& update : {fused, apart}) {
        CHECK(near(update.centroids, plain_centroids(x, expected, centroids, weights), sum_error(x.rows()),
                   epsilon<T>));
        CHECK(near(update.weights, plain_cluster_weights(expected, problem.clusters, weights), 0.0,
                   sum_error(x.rows())));
      }
    }
  }
}

BACKEND_TEST("packed tables of every width are labelled and summed", "[assignment]") {
  for (const index_t cols : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 20, 34}) {
    const matrix x = rounded<T>(random_matrix({411, cols}));
    CAPTURE(cols);
    check_step(on, x, 3, {row_major});
    check_step(on, x, 13, {row_major});
    check_step(on, x, 1 + cols % 8, {column_major});
  }
}

BACKEND_TEST("packed rows need not start on a vector's boundary", "[assignment]") {
  const matrix x = rounded<T>(random_matrix({100, 17}));
  const auto whole = on.table(x, {row_major});
  const matrix_view<const T, Space> rest(whole.view().data() + 17, 99, 17, row_major);
  const matrix centroids = x.topRows(3);
  Eigen::VectorXi labels(99);
  assign_and_update(on.backend, rest, on.table(centroids).view(), labels);
  CHECK(equal(labels, plain_labels(x.bottomRows(99), centroids)));
}

LARGE_TEST("labels are right where dozens of centroids crowd some of the rows, or all", "[assignment]") {
  for (const index_t crowded : {3, 1500}) {
    CAPTURE(crowded);
    matrix x = random_matrix({1500, 37});
    matrix centroids = random_matrix({700, 37}, 2);
    x.topRows(crowded) = affine(x.topRows(crowded), 1e-4, 3);
    centroids.bottomRows(600) = affine(centroids.bottomRows(600), 1e-4, 3);
    check_labels(on, rounded<T>(x), rounded<T>(centroids), {row_major});
  }
}

#ifdef PARAXIS_TEST_CUDA
TEST_CASE("a GPU labels as a CPU does, with several panels of rows for each block",
          "[assignment][cuda][large]") {
  require_gpu();
  for (const auto& [cols, clusters] : {std::pair{8, 300}, {48, 70}, {100, 1030}, {128, 520}, {330, 260}}) {
    CAPTURE(cols, clusters);
    const Eigen::MatrixXf x = blobs({60'001, cols}, 50, 0.4).cast<float>();
    CHECK(equal(assign_rows(cuda_backend{}, x, x.topRows(clusters)).labels,
                assign_rows(openmp_backend{}, x, x.topRows(clusters)).labels));
  }
}

TEST_CASE("a GPU that skips resting centroids takes the same steps as one that does not",
          "[assignment][cuda][large]") {
  require_gpu();
  const Eigen::MatrixXf x = blobs({40'000, 24}, 3000, 0.3).cast<float>();
  const kmeans_options options{.clusters = 2100, .initial_centroids = x.topRows(2100), .tol = 0};
  const auto skipping = kmeans<float, cuda_backend>(options).fit(x);
  const auto plain = kmeans<float, cuda_backend>(options, {.fp64_tensor_cores = false}).fit(x);
  CHECK(skipping.converged());
  CHECK(skipping.iterations() == plain.iterations());
  CHECK(equal(skipping.centroids(), plain.centroids()));
  CHECK(equal(skipping.labels(), assign_rows(openmp_backend{}, x, skipping.centroids()).labels));
}
#endif

BACKEND_TEST("the first of equally near centroids wins", "[assignment]") {
  for (const auto& [size, clusters] : one_of_each) {
    CAPTURE(size, clusters);
    matrix centroids = whole_numbers({clusters, size.cols}, -1, 1, 2);
    centroids.row(clusters - 1) = centroids.row(0);
    check_labels(on, whole_numbers(size, -1, 1), centroids);
    check_labels(on, whole_numbers(size, -1, 1), filled({clusters, size.cols}, 1));
  }
}

BACKEND_TEST("rows a rounding away from a boundary fall on the right side", "[assignment]") {
  for (const auto& [size, clusters] : one_of_each) {
    CAPTURE(size, clusters);
    // Lengths differ, as do the errors of their products.
    const vector lengths = vector::NullaryExpr(clusters, [](index_t j) { return j % 7 == 5 ? 8.0 : 1.0; });
    const matrix centroids = lengths.asDiagonal() * rounded<T>(random_matrix({clusters, size.cols}, 2));
    const matrix gaps = plain_distances(centroids, centroids) + 1000 * matrix::Identity(clusters, clusters);
    matrix x = affine(random_matrix(size), std::same_as<T, float> ? 1e-7 : 1e-9);
    for (index_t row = 0; row < size.rows; ++row) {
      index_t neighbour = 0;
      gaps.row(row % clusters).minCoeff(&neighbour);
      x.row(row) += (centroids.row(row % clusters) + centroids.row(neighbour)) / 2;
    }
    check_labels(on, rounded<T>(x), centroids);
  }
}

BACKEND_TEST("labels are right far from the origin, and at either end of the type's range", "[assignment]") {
  const double extreme = std::same_as<T, float> ? 1e30 : 1e250;
  for (const auto& [size, clusters] : one_of_each) {
    for (const auto& [factor, offset] :
         {std::pair{1.0, 1e-2 / epsilon<T>}, {extreme, 0.0}, {1 / extreme, 0.0}}) {
      CAPTURE(size, clusters, factor, offset);
      check_labels(on, rounded<T>(affine(random_matrix(size), factor, offset)),
                   rounded<T>(affine(random_matrix({clusters, size.cols}, 2), factor, offset)));
    }
  }
}

BACKEND_TEST("a wild row or centroid does not disturb the others", "[assignment]") {
  for (const auto& [size, clusters] : one_of_each) {
    CAPTURE(size, clusters);
    const matrix x = rounded<T>(random_matrix(size));
    const matrix centroids = rounded<T>(random_matrix({clusters, size.cols}, 2));
    matrix far_rows = x;
    far_rows.row(5) *= 0x1p20;
    far_rows.row(size.rows - 1) *= 0x1p9;
    check_labels(on, far_rows, centroids);
    matrix far_centroids = centroids;
    far_centroids.row(1) *= 0x1p70;
    check_labels(on, x, far_centroids);
  }
}

BACKEND_TEST("the primitives name what is wrong with their arguments", "[assignment][errors]") {
  for (const auto& [size, clusters] : one_of_each) {
    const auto centroids = on.table(random_matrix({clusters, size.cols}));
    Eigen::VectorXi labels = Eigen::VectorXi::Zero(size.rows);
    for (const double bad : {not_a_number, infinity}) {
      matrix x = random_matrix(size);
      x(200, 2) = bad;
      const auto table = on.table(x);
      CHECK_REFUSES(
          update_centroids(on.backend, table.view(), Eigen::VectorXi::Zero(size.rows), centroids.view()),
          "row 200, column 2");
      CHECK_REFUSES(assign_rows(on.backend, table.view(), centroids.view()), "row 200, column 2");
      CHECK_REFUSES(assign_and_update(on.backend, table.view(), centroids.view(), labels),
                    "row 200, column 2");
      CHECK_REFUSES(centroid_distances(on.backend, table.view(), centroids.view()), "row 200, column 2");
      CHECK_REFUSES(assign_rows(on.backend, centroids.view(), table.view()), "the centroids hold a value");
    }
  }

  const auto x = on.table(random_matrix({4, 3}));
  CHECK_REFUSES(assign_rows(on.backend, x.view(), on.table(filled({2, 2}, 0)).view()),
                "the table has 3 columns, but the centroids have 2");
  CHECK_REFUSES(update_centroids(on.backend, x.view(), std::vector{0, 1, 4, 0}, x.view()),
                "the label of row 2 (counting from 0) is not between 0 and 3");
  CHECK_REFUSES(update_centroids(on.backend, x.view(), Eigen::Vector3i(0, 1, 2), x.view()), "the labels");
}

LARGE_TEST("long tables are labelled and summed whole", "[assignment]") {
  for (const auto& [size, clusters] : {clustering_shape{{500'003, 3}, 7},
                                       {{40'001, 2}, 1100},
                                       {{9001, 70}, 300},
                                       {{70'001, 38}, 40},
                                       {{135'001, 46}, 5}}) {
    CAPTURE(size);
    check_step(on, rounded<T>(blobs(size, 5, 0.3)), clusters, {});
  }
}

}  // namespace
}  // namespace paraxis::test
