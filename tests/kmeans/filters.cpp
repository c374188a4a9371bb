#include <cmath>

#include "paraxis/kmeans/assignment.hpp"
#include "paraxis/kmeans/cluster_rows.hpp"
#include "support/kmeans_rig.hpp"
#include "support/narrow_table.hpp"

// Tables made to mislead the filters of a search, and the bounds that it keeps between steps.
namespace paraxis::test {
namespace {

template <class T, class Backend, class Space>
void check_assignment(const rig<T, Backend, Space>& on, const matrix& x, const matrix& centroids) {
  const auto found = assign_rows(on.backend, on.table(x, {row_major}).view(), on.table(centroids).view());
  CHECK(equal(found.labels, plain_labels(rounded<T>(x), rounded<T>(centroids))));
}

/// The rows of `half`, and then their opposites, so that the mean is 0.
matrix with_opposites(const matrix& half) {
  matrix whole(2 * half.rows(), half.cols());
  whole << half, -half;
  return whole;
}

/// Entries of +1 and -1.
matrix signs(shape size) {
  return 2 * whole_numbers(size, 0, 1).array() - 1;
}

/// Nearly at right angles to `direction`, whose entries are +1 and -1, and on its side. Rounded to whole
/// numbers, which is how bytes hold it, it is on the other side by nearly all that rounding can explain.
vector misleading(const vector& direction, index_t lean) {
  const index_t cols = direction.size();
  vector along = vector::Constant(cols, 0.49);
  along.head(2) << 127, -127;
  along.tail(cols * 2 / 5 - lean).array() -= 1;
  return along.cwiseProduct(direction);
}

BACKEND_TEST("labels are right where rounding to bytes errs all one way", "[assignment]") {
  const matrix directions = signs({140, 96});
  matrix leaning(directions.rows(), directions.cols());
  for (index_t row = 0; row < leaning.rows(); ++row)
    leaning.row(row) = misleading(directions.row(row), row % 9);
  for (index_t row = 0; row < 4; ++row) {
    // All but one pair of centroids are long, and so out of the running.
    matrix half = 1000 * directions;
    half.row(row) = directions.row(row);
    check_assignment(on, leaning.row(row), with_opposites(half));
    half.row(row) = leaning.row(row);
    check_assignment(on, directions.row(row), with_opposites(half));
  }
}

BACKEND_TEST("labels are right where bytes cannot tell the centroids apart", "[assignment]") {
  constexpr shape size{70, 64};
  constexpr shape points{370, 64};
  for (const index_t groups : {1, 4, 30}) {
    CAPTURE(groups);
    const matrix centroids = blobs(points, groups, 1e-3);
    check_assignment(on, centroids.topRows(size.rows) + affine(random_matrix(size), 1e-3), centroids);
  }
  matrix x = random_matrix(size);
  matrix centroids = random_matrix(points, 2);
  x.col(7) = 1000 * signs({size.rows, 1});
  centroids.col(7) = 1000 * signs({points.rows, 1});
  check_assignment(on, x, centroids);
}

BACKEND_TEST("labels are right among thousands of centroids of all lengths", "[assignment]") {
  const auto spread = [](shape size, std::uint64_t seed) {
    const auto length = [](index_t row) { return std::ldexp(1.0, static_cast<int>(row % 5 * -9)); };
    return matrix(vector::NullaryExpr(size.rows, length).asDiagonal() * random_matrix(size, seed));
  };
  matrix x = spread({40, 19}, 1);
  matrix half = spread({1075, 19}, 2);
  x.row(3).setZero();
  half.row(1000).setZero();
  check_assignment(on, x, with_opposites(half));
}

BACKEND_TEST("many clusters of long rows are summed, with weights and in any layout", "[assignment]") {
  const matrix centroids = rounded<T>(random_matrix({260, 107}, 2));
  const vector weights = random_weights(75);
  const matrix x = with_skipped_rows(rounded<T>(random_matrix({75, 107})), weights, not_a_number);
  const Eigen::VectorXi expected = plain_labels(x, centroids);
  for (const layout how : layouts_in_turn(0)) {
    CAPTURE(how);
    Eigen::VectorXi labels(x.rows());
    const auto update = assign_and_update(on.backend, on.table(x, how).view(), on.table(centroids).view(),
                                          labels, weights_or_none(weights));
    CHECK(equal(labels, expected));
    CHECK(near(update.centroids, plain_centroids(x, expected, centroids, weights), sum_error(x.rows()),
               epsilon<T>));
  }
}

LARGE_TEST("a filter in bytes reads narrow tables", "[assignment][narrow]") {
  if constexpr (std::same_as<T, float>) {
    const matrix values = random_matrix({270, 107});
    for (index_t turn = 0; turn < 4; ++turn) {
      with_narrow_type(turn, [&]<class Stored>(Stored /*type*/) {
        CAPTURE(turn);
        const matrix x = narrowed<Stored>(values);
        const matrix centroids = x.topRows(260);
        const Eigen::VectorXi expected = plain_labels(x, centroids);
        Eigen::VectorXi labels(x.rows());
        const auto update =
            assign_and_update(on.backend, narrow_table<Stored, Space>(x, every_layout[turn]).view(),
                              on.table(centroids), labels);
        CHECK(equal(labels, expected));
        CHECK(near(update.centroids, plain_centroids(x, expected, centroids), 1e-12, epsilon<T>));
      });
    }
  }
}

LARGE_TEST("a filter in bytes reads rows by their directions", "[kmeans]") {
  const matrix x = rounded<T>(random_matrix({400, 107}));
  const matrix start = rounded<T>(unit_rows(x.topRows(260)));
  const kmeans_options options{
      .clusters = 260, .initial_centroids = start, .centroid = centroid_kind::spherical};
  for (const layout how : layouts_in_turn(0)) {
    const auto model = clustered(on, x, options, {}, how);
    const matrix expected = plain_centroids(unit_rows(x), model.labels(), start);
    CHECK(equal(model.labels(), plain_labels(unit_rows(x), centroids_of(model))));
    CHECK(near(model.centroids(), unit_rows(expected), 4 * epsilon<T>));
  }
}

/// Moves every `nth` centroid by up to `reach` in each column.
struct centroid_moves {
  index_t nth;
  double reach;
};

BACKEND_TEST("a repeated search follows centroids that move, rest and jump", "[assignment]") {
  const auto k = on.executor();
  for (const auto& [size, clusters] : {clustering_shape{{200, 3}, 290}, {{70, 77}, 325}}) {
    for (const storage_order order : {row_major, column_major}) {
      const matrix x = rounded<T>(random_matrix(size));
      const auto table = on.table(x, {order});
      detail::cluster_rows<T> rows(k, detail::widening_ref<T>(detail::input<T, Backend>(table.view()).ref()));
      rows.frame_by_columns(k);
      const auto search = search_nearest(k, rows.table(), clusters, true);
      const auto labels = k.template allocate<int>(size.rows, 1);
      const auto sums = k.template allocate<double>(clusters, size.cols + 1);
      const auto fresh_sums = k.template allocate<double>(clusters, size.cols + 1);
      matrix centroids = random_matrix({clusters, size.cols}, 2);
      index_t step = 0;
      for (const auto [nth, reach] :
           {centroid_moves{1, 0}, {1, 1e-3}, {5, 0.2}, {1, 0}, {3, 0.01}, {40, 0.7}, {9, 0.1}}) {
        CAPTURE(size, order == row_major, ++step);
        const matrix moves = random_matrix({clusters, size.cols}, 2 + step);
        for (index_t j = step % nth; j < clusters; j += nth) centroids.row(j) += reach * moves.row(j);
        // One lands on a row, and one on a later centroid, which loses the tie.
        if (step == 6) centroids.row(4) = x.row(11);
        if (step == 7) centroids.row(2) = centroids.row(4);
        const auto given = on.table(centroids);
        const auto points = detail::packed_copy(k, detail::input<T, Backend>(given.view()).ref());
        search->run({points.cref(), labels.data(), sums.data()}, {});
        const std::vector<int> found = detail::fetch(k, labels);
        CHECK(equal(Eigen::VectorXi::Map(found.data(), size.rows), plain_labels(x, rounded<T>(centroids))));
        search_nearest(k, rows.table(), clusters, false)
            ->run({points.cref(), labels.data(), fresh_sums.data()}, {});
        // A GPU's running sums are exact, and so may differ from fresh ones by rounding.
        CHECK(near(detail::fetch(k, sums), detail::fetch(k, fresh_sums), k.on_device ? 1e-14 : 0));
      }
    }
  }
}

BACKEND_TEST("steps keep the digits of tiny rows beside a huge one", "[kmeans]") {
  for (const double far : {1e3, 1e24}) {
    CAPTURE(far);
    matrix x = 1e-6 * random_matrix({300, 70});
    x.row(0) *= far;
    x = rounded<T>(x);
    const matrix start = x.topRows(260);
    const auto model =
        clustered(on, x, {.clusters = 260, .initial_centroids = start, .tol = 0}, {}, {row_major});
    CHECK(near(model.centroids(), plain_centroids(x, model.labels(), start), 1e-21, epsilon<T>));
  }
}

}  // namespace
}  // namespace paraxis::test
