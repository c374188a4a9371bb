#include "support/kmeans_rig.hpp"
#include "support/sources.hpp"

// What a fitted model answers: each row's nearest centroids, and the labels and distances of a few rows.
namespace paraxis::test {
namespace {

template <class T, class Backend, class Space>
void check_nearest(const rig<T, Backend, Space>& on, const matrix& rows, const matrix& points, index_t m,
                   layout how = {}) {
  const matrix x = rounded<T>(rows);
  const matrix centroids = rounded<T>(points);
  const auto model = model_with<T>(on.backend, centroids);
  const auto table = on.table(x, how);
  const nearest_centroids<double> expected = plain_nearest(x, centroids, m);
  const nearest_centroids<T> found = model.nearest(table.view(), m);
  CHECK(equal(found.labels, expected.labels));
  CHECK(near(found.distances, expected.distances, 0.0, epsilon<T> + sum_error(x.cols())));
  CHECK(equal(model.predict(table.view()), expected.labels.col(0)));
}

BACKEND_TEST("rows get their m nearest centroids in order", "[kmeans][nearest]") {
  struct problem {
    shape size;
    index_t clusters;
    index_t m;
  };
  index_t turn = 0;
  for (const auto& [size, clusters, m] : {problem{{1, 1}, 1, 1},
                                          {{1, 17}, 130, 8},
                                          {{3, 8}, 64, 1},
                                          {{16, 7}, 65, 16},
                                          {{131, 3}, 9, 2},
                                          {{131, 3}, 9, 1},
                                          {{200, 21}, 70, 1},
                                          {{53, 33}, 7, 7},
                                          {{5, 2}, 300, 17},
                                          {{7, 5}, 200, 70},
                                          {{2, 4}, 100, 100}}) {
    const layout how = every_layout[turn++ % 6];
    CAPTURE(size, clusters, m, how);
    check_nearest(on, random_matrix(size), random_matrix({clusters, size.cols}, 2), m, how);
  }
}

BACKEND_TEST("equally near centroids come in the order of their labels", "[kmeans][nearest]") {
  const matrix x = whole_numbers({9, 5}, -1, 1);
  for (const index_t m : {3, 40}) {
    check_nearest(on, x, whole_numbers({150, 5}, -1, 1, 2), m);
    check_nearest(on, x, filled({70, 5}, 1), m);
  }
}

BACKEND_TEST("centroids that float cannot tell apart are still ranked exactly", "[kmeans][nearest]") {
  const matrix x = random_matrix({9, 12});
  matrix centroids = affine(random_matrix({90, 12}, 2), std::same_as<T, float> ? 3e-7 : 1e-9);
  centroids += random_matrix({3, 12}, 3).replicate(30, 1);
  check_nearest(on, x, centroids, 5);
  check_nearest(on, centroids.topRows(9), centroids, 5);
}

BACKEND_TEST("the nearest centroids survive offsets, extreme scales and wild values", "[kmeans][nearest]") {
  const matrix x = random_matrix({7, 9});
  const matrix centroids = random_matrix({70, 9}, 2);
  const double extreme = std::same_as<T, float> ? 1e30 : 1e250;
  for (const auto& [factor, offset] :
       {std::pair{1.0, 1e-2 / epsilon<T>}, {extreme, 0.0}, {1 / extreme, 0.0}}) {
    CAPTURE(factor, offset);
    check_nearest(on, affine(x, factor, offset), affine(centroids, factor, offset), 4);
    check_nearest(on, affine(random_matrix({80, 9}), factor, offset), affine(centroids, factor, offset), 1);
  }
  matrix far_rows = x;
  far_rows.row(2) *= 0x1p20;
  far_rows.row(5) *= 0x1p9;
  check_nearest(on, far_rows, centroids, 4);
  for (const double factor : {0x1p20, 0x1p70}) {
    matrix far_centroids = centroids;
    far_centroids.row(1) *= factor;
    check_nearest(on, x, far_centroids, 4);
  }
  // Its squared length is beyond float, and every centroid is equally near in double.
  const auto beyond = model_with<T>(on.backend, centroids).nearest(on.table(filled({1, 9}, 0x1p100)), 2);
  CHECK(equal(beyond.labels, Eigen::RowVector2i(0, 1)));
}

BACKEND_TEST("a row is answered alike, alone or among many", "[kmeans][nearest]") {
  const matrix x = rounded<T>(random_matrix({60, 11}));
  for (const centroid_kind kind : {centroid_kind::mean, centroid_kind::spherical}) {
    CAPTURE(name_of(kind));
    const matrix centroids = rounded<T>(unit_rows(random_matrix({21, 11}, 2)));
    const auto model = model_with<T>(on.backend, centroids, kind);
    const Eigen::MatrixX<T> distances = model.transform(on.table(x));
    const Eigen::VectorXi labels = model.predict(on.table(x));
    const auto expected = plain_nearest(kind == centroid_kind::mean ? x : unit_rows(x), centroids, 3);
    CHECK(near(model.nearest(on.table(x), 3).distances, expected.distances, 8 * epsilon<T>));
    for (const index_t rows : {1, 16}) {
      const auto few = on.table(x.topRows(rows), {column_major, spacing::misaligned});
      CHECK(equal(model.transform(few), distances.topRows(rows)));
      CHECK(equal(model.predict(few), labels.head(rows)));
      CHECK(equal(model.nearest(few, 3).labels, expected.labels.topRows(rows)));
    }
  }
}

BACKEND_TEST("the nearest centroids fill views, go in parts and stream out", "[kmeans][nearest][parts]") {
  const matrix x = rounded<T>(random_matrix({150, 3}));
  const matrix centroids = rounded<T>(random_matrix({20, 3}, 2));
  const auto expected = plain_nearest(x, centroids, 4);
  const auto model = model_with<T>(budgeted(on.backend, 500), centroids);
  Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> wider(150, 6);
  const auto distances = on.output({150, 4}, {column_major, spacing::misaligned});
  model.nearest(on.table(x), 4, wider.middleCols(1, 4), distances.view());
  CHECK(equal(wider.middleCols(1, 4), expected.labels));
  CHECK(near(distances.read(), expected.distances, 0.0, 4 * epsilon<T>));

  matrix streamed_labels;
  matrix streamed_distances;
  model_with<T>(budgeted(on.backend, 20'000), centroids)
      .nearest(table_source<T>(x).once(), 4, gather_into<int>(streamed_labels),
               gather_into<T>(streamed_distances));
  CHECK(equal(streamed_labels, expected.labels));
  CHECK(equal(streamed_distances, distances.read()));
}

BACKEND_TEST("nearest names what is wrong with its arguments", "[kmeans][nearest][errors]") {
  const auto model = model_with<T>(on.backend, random_matrix({20, 3}, 2));
  matrix x = random_matrix({5, 3});
  const auto table = on.table(x);
  CHECK_REFUSES(model.nearest(table, 21), "must be from 1 to the model's 20, not 21");
  CHECK_REFUSES(model.nearest(table, 0), "not 0");
  CHECK_REFUSES(model.nearest(table, -1), "not -1");
  CHECK_REFUSES(model.nearest(on.table(filled({5, 2}, 0)), 2), "the table has 2 columns");
  Eigen::MatrixXi labels(5, 2);
  Eigen::MatrixX<T> distances(5, 3);
  CHECK_REFUSES(model.nearest(table, 3, labels, distances), "the labels must be 5 x 3");
  CHECK_REFUSES(model.nearest(table, 2, labels, distances), "the distances must be 5 x 2");
  CHECK_FAILS((kmeans<T, Backend>().nearest(table, 1)), not_fitted, "call fit first");
  CHECK(model.nearest(Eigen::MatrixX<T>(0, 3), 2).labels.cols() == 2);
  for (const double bad : {not_a_number, infinity}) {
    x(3, 1) = bad;
    CHECK_FAILS(model.nearest(on.table(x), 2), invalid_entry, "row 3, column 1");
    CHECK_FAILS(model.predict(on.table(x)), invalid_entry, "row 3, column 1");
    CHECK_FAILS(model.transform(on.table(x)), invalid_entry, "row 3, column 1");
  }
}

LARGE_TEST("a long table's nearest centroids come from bounded blocks of rows", "[kmeans][nearest]") {
  const matrix x = rounded<T>(random_matrix({701, 19}));
  const matrix centroids = rounded<T>(random_matrix({260, 19}, 2));
  const auto model = model_with<T>(budgeted(on.backend, 3'000'000), centroids);
  CHECK(equal(model.nearest(on.table(x), 8).labels, plain_nearest(x, centroids, 8).labels));
}

}  // namespace
}  // namespace paraxis::test
