#include <cstdint>
#include <vector>

#include "paraxis/cluster_counts.hpp"
#include "paraxis/cluster_scores.hpp"
#include "paraxis/kmeans/assignment.hpp"
#include "paraxis/primitives/reductions/column_moments.hpp"
#include "paraxis/scalers.hpp"
#include "support/kmeans_rig.hpp"
#include "support/narrow_table.hpp"
#include "support/pca_rig.hpp"
#include "support/sources.hpp"

// Tables of 16-bit and 8-bit numbers, which k-means and PCA read as floats.
namespace paraxis::test {
namespace {

/// Calls `body(narrow, x)` with a view of a narrow table, and its values. Only calls in float take one.
template <class T, class Backend, class Space, class Body>
void with_narrow(const rig<T, Backend, Space>& /*on*/, index_t turn, const matrix& unit_values, Body body) {
  if constexpr (std::same_as<T, float>) {
    const layout how = every_layout[(turn + turn / 4) % 6];
    CAPTURE(turn, how);
    with_narrow_type(turn, [&]<class Stored>(Stored /*type*/) {
      const matrix x = narrowed<Stored>(unit_values);
      body(narrow_table<Stored, Space>(x, how).view(), x);
    });
  }
}

template <class Backend, class Stored>
void check_every_value(const Backend& backend, const Eigen::MatrixX<Stored>& row) {
  const matrix expected = row.template cast<float>().template cast<double>();
  const Eigen::MatrixXf origin = Eigen::MatrixXf::Zero(1, row.cols());
  CHECK(equal(update_centroids(backend, row, std::vector{0}, origin).centroids, expected));
}

template <class Half>
Eigen::MatrixX<Half> every_finite_value() {
  std::vector<Half> values;
  for (unsigned bits = 0; bits <= 0xffffU; ++bits) {
    const auto value = Eigen::numext::bit_cast<Half>(static_cast<std::uint16_t>(bits));
    if (detail::is_finite(static_cast<float>(value))) values.push_back(value);
  }
  return Eigen::MatrixX<Half>::Map(values.data(), 1, std::ssize(values));
}

RESIDENT_TEST("every narrow value is read exactly, the subnormal ones too", "[narrow]") {
  static const auto halves = every_finite_value<Eigen::half>();
  static const auto brain_floats = every_finite_value<Eigen::bfloat16>();
  check_every_value(on.backend, halves);
  check_every_value(on.backend, brain_floats);
  const Eigen::MatrixXi bytes = Eigen::RowVectorXi::LinSpaced(256, 0, 255);
  check_every_value<Backend, std::uint8_t>(on.backend, bytes.cast<std::uint8_t>());
  check_every_value<Backend, std::int8_t>(on.backend, (bytes.array() - 128).cast<std::int8_t>());
}

BACKEND_TEST("a step over a narrow table gives the exact labels, means and distances",
             "[narrow][assignment]") {
  index_t turn = 0;
  for (const clustering_shape& problem : clustering_shapes) {
    CAPTURE(problem);
    with_narrow(on, turn++, random_matrix(problem.size), [&](const auto& narrow, const matrix& x) {
      const matrix centroids = x.topRows(problem.clusters);
      const vector weights = turn % 3 == 0 ? random_weights(x.rows()) : vector();
      const auto points = on.table(centroids);
      const Eigen::VectorXi expected = plain_labels(x, centroids);
      Eigen::VectorXi labels(x.rows());
      const auto update = assign_and_update(on.backend, narrow, points, labels, weights_or_none(weights));
      CHECK(equal(labels, expected));
      CHECK(near(update.centroids, plain_centroids(x, expected, centroids, weights), 1e-12, epsilon<T>));
      const matrix distances = plain_distances(x, centroids);
      CHECK(near(centroid_distances(on.backend, narrow, points), distances, 0.0, 2 * epsilon<T>));
      CHECK(near(assign_rows(on.backend, narrow, points).distances, distances.rowwise().minCoeff(), 0.0,
                 2 * epsilon<T>));
    });
  }
}

BACKEND_TEST("k-means of a narrow table is that of its floats, whole or in parts", "[narrow][kmeans]") {
  index_t turn = 0;
  for (const centroid_kind kind : {centroid_kind::mean, centroid_kind::spherical, centroid_kind::geometric}) {
    for (const clustering_shape& problem : {clustering_shape{{403, 3}, 5}, {{250, 70}, 31}, {{300, 17}, 4}}) {
      CAPTURE(name_of(kind), problem);
      const matrix values = affine(blobs(problem.size, problem.clusters, 0.4), 0.4, 0.6);
      with_narrow(on, turn++, values, [&](const auto& narrow, const matrix& x) {
        const vector weights = turn % 2 == 0 ? random_weights(x.rows()) : vector();
        const kmeans_options options{.clusters = problem.clusters, .starts = 1, .centroid = kind};
        const auto expected = clustered(on, x, options, weights, {narrow.order()});
        kmeans<T, Backend> model(options, on.backend);
        model.fit(narrow, weights_or_none(weights));
        if (kind == centroid_kind::mean) check_agreement(model, x, weights);
        CHECK(equal(model.labels(), expected.labels()));
        CHECK(near(model.centroids(), expected.centroids(), 0.0, 2 * epsilon<T>));
        CHECK(near(model.transform(narrow), model.transform(on.table(x)), 0.0, 2 * epsilon<T>));
        if (problem.clusters > 16) return;  // So many seeds are drawn another way in parts.

        kmeans<T, Backend> parted(options, budgeted(on.backend, 10'000));
        parted.fit(narrow, weights_or_none(weights));
        CHECK_REFUSES(parted.labels(), "use predict");
        CHECK(near(parted.centroids(), expected.centroids(), 0.0, 2 * epsilon<T>));
        CHECK(equal(parted.predict(narrow), expected.labels()));
      });
    }
  }
}

LARGE_TEST("the scores of a narrow table's clusters are those of its floats", "[narrow][scores]") {
  for (index_t turn = 0; turn < 4; ++turn) {
    with_narrow(on, turn, blobs({120, 19}, 3, 0.2), [&](const auto& narrow, const matrix& x) {
      const Eigen::VectorXi labels = random_labels(x.rows(), 3);
      const auto scores_of = [&](const auto& table) {
        return std::vector{silhouette(on.backend, table, labels),
                           calinski_harabasz(on.backend, table, labels),
                           davies_bouldin(on.backend, table, labels),
                           score_cluster_counts(on.backend, table, 3, 3).front().inertia};
      };
      CHECK(near(scores_of(narrow), scores_of(on.table(x).view()), 0.0, 1e-12));
    });
  }
}

template <class Backend>
void check_same_axes(const pca<float, Backend>& found, const pca<float, Backend>& expected) {
  CHECK(found.method() == expected.method());
  CHECK(near(found.mean(), expected.mean(), 0.0, 2 * epsilon<float>));
  CHECK(near(found.variances(), expected.variances(), 0.0, 4 * epsilon<float>));
  CHECK(near(found.components(), expected.components(), 1e-6));
}

BACKEND_TEST("PCA of a narrow table takes the route of its floats, to the same axes", "[narrow][pca]") {
  index_t turn = 0;
  for (const pca_method method : {pca_method::automatic, pca_method::qr, pca_method::randomized}) {
    for (const shape size : {shape{301, 5}, {290, 37}, {23, 150}}) {
      CAPTURE(name_of(method), size);
      with_narrow(on, turn++, blobs(size, 6, 0.2), [&](const auto& narrow, const matrix& x) {
        const vector weights = turn % 2 == 0 ? random_weights(x.rows()) : vector();
        const pca_options options{.components = 3, .standardize = turn % 3 == 0, .method = method};
        const auto floats = on.table(x, {narrow.order()});
        pca<T, Backend> model(options, on.backend);
        const auto scores = model.fit_transform(narrow, weights_or_none(weights));
        check_same_axes(model, pca<T, Backend>(options, on.backend).fit(floats, weights_or_none(weights)));
        CHECK(near(scores, model.transform(floats), 1e-9, 2 * epsilon<T>));
        if (method == pca_method::randomized) return;
        CHECK(reference_pca::of(x, options, weights).confirms(report_of(model)));

        // The weights alone exceed this budget, if there are any.
        const auto tight = budgeted(on.backend, size.cols == 5 ? 4000 : 0);
        pca<T, Backend> parted(options, tight);
        parted.partial_fit(narrow, weights_or_none(weights));
        CHECK(reference_pca::of(x, options, weights).confirms(report_of(parted)));
      });
    }
  }
}

LARGE_TEST("a large narrow table is multiplied in float, as its floats are", "[narrow][pca]") {
  for (index_t turn = 0; turn < 2; ++turn) {
    with_narrow(on, 3 * turn, blobs({1100, 250}, 6, 0.2), [&](const auto& narrow, const matrix& x) {
      pca<T, Backend> model({.components = 3}, on.backend);
      const auto expected = pca(model).fit(on.table(x, {narrow.order()}));
      check_same_axes(model.fit(narrow), expected);
    });
  }
}

template <class Half, class Backend, class Space>
void check_non_finite(const Backend& backend, double bad) {
  matrix x = narrowed<Half>(random_matrix({200, 20}));
  kmeans<float, Backend> clusters({.clusters = 3}, backend);
  pca<float, Backend> axes({}, backend);
  x(131, 17) = bad;
  const narrow_table<Half, Space> table(x);
  CHECK_FAILS(clusters.fit(table.view()), non_finite_value, "row 131, column 17");
  CHECK_FAILS(axes.fit(table.view()), non_finite_value, "row 131, column 17");

  vector weights = filled({x.rows(), 1}, 1);
  weights[131] = 0;
  CHECK_FAILS(clusters.fit(table.view(), weights).predict(table.view()), non_finite_value,
              "row 131, column 17");
  CHECK_FAILS(axes.fit(table.view(), weights).transform(table.view()), non_finite_value,
              "row 131, column 17");
}

BACKEND_TEST("NaN and infinity in 16 bits are refused, except in a row of weight 0", "[narrow]") {
  if constexpr (std::same_as<T, float>) {
    for (const double bad : {not_a_number, -infinity}) {
      check_non_finite<Eigen::half, Backend, Space>(on.backend, bad);
      check_non_finite<Eigen::bfloat16, Backend, Space>(on.backend, bad);
    }
  }
}

TEST_CASE("Eigen's narrow matrices, blocks and expressions are tables", "[narrow]") {
  const Eigen::MatrixXf x = narrowed<Eigen::half>(blobs({60, 4}, 3, 0.1)).cast<float>();
  const Eigen::MatrixX<Eigen::half> halves = x.cast<Eigen::half>();
  const auto model = kmeans<float>({.clusters = 3}).fit(halves);
  CHECK(finds_blobs(model.labels(), 3));
  CHECK(equal(model.predict(x.cast<Eigen::half>()), model.labels()));
  CHECK(equal(model.predict(halves.middleRows(7, 20)), model.labels().segment(7, 20)));
  const widening_view erased(host_view(halves.data(), 60, 4, column_major));
  CHECK(equal(kmeans<float>({.clusters = 3}).fit(erased).centroids(), model.centroids()));
  CHECK(equal(reduce_columns(default_backend{}, erased).maximum(), x.colwise().maxCoeff().transpose()));
  using strided =
      Eigen::Map<const Eigen::MatrixX<Eigen::half>, 0, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>;
  CHECK(equal(model.predict(strided(&halves(59, 0), 60, 4, {60, -1})), model.labels().reverse()));

  Eigen::MatrixXf memory = Eigen::MatrixXf::Ones(60, 3);
  const auto bytes = host_view(reinterpret_cast<const std::uint8_t*>(&memory(0, 1)), 60, 4, row_major);
  CHECK_REFUSES(model.transform(bytes, memory), "the output overlaps the input");
}

BACKEND_TEST("a scaler reads a narrow table", "[narrow][scalers]") {
  for (index_t turn = 0; turn < 8; ++turn) {
    with_narrow(on, turn, random_matrix({70, 19}), [&](const auto& narrow, const matrix& x) {
      const matrix centred = x.rowwise() - x.colwise().mean();
      standard_scaler<T, Backend> scaler({.scale = false}, on.backend);
      CHECK(near(scaler.fit_transform(narrow), centred, 1e-12, epsilon<T>));
    });
  }
}

RESIDENT_TEST("the rows of a narrow table may overlap, as sliding windows do", "[narrow][assignment]") {
  const Eigen::MatrixX<std::uint8_t> signal =
      narrowed<std::uint8_t>(random_matrix({206, 1})).cast<std::uint8_t>();
  using strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  const Eigen::Map<const Eigen::MatrixX<std::uint8_t>, 0, strides> windows(signal.data(), 200, 7, {1, 1});
  const matrix x = windows.cast<double>();
  const matrix centroids = x.topRows(3);
  const Eigen::VectorXi labels = plain_labels(x, centroids);
  const auto update = update_centroids(on.backend, windows, labels, centroids.cast<float>());
  CHECK(near(update.centroids, plain_centroids(x, labels, centroids, {}), 0.0, epsilon<float>));
}

}  // namespace
}  // namespace paraxis::test
