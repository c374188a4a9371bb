#include "paraxis/cluster_scores.hpp"
#include "paraxis/kmeans/cluster_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "paraxis/cluster_counts.hpp"
#include "paraxis/kmeans.hpp"
#include "support/iris.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

using point = std::vector<long double>;
using cluster = std::vector<point>;

long double distance(const point& a, const point& b) {
  long double square = 0;
  for (std::size_t col = 0; col < a.size(); ++col) square += (a[col] - b[col]) * (a[col] - b[col]);
  return std::sqrt(square);
}

long double sum_of_distances(const cluster& rows, const point& from, int power = 1) {
  long double sum = 0;
  for (const point& row : rows) sum += std::pow(distance(row, from), power);
  return sum;
}

point mean_of(const cluster& rows) {
  point mean(rows.front().size());
  for (const point& row : rows) {
    for (std::size_t col = 0; col < row.size(); ++col) mean[col] += row[col] / rows.size();
  }
  return mean;
}

long double naive_silhouette(const std::vector<cluster>& clusters, const cluster& own, const point& row) {
  if (own.size() == 1) return 0;
  const long double inside = sum_of_distances(own, row) / (own.size() - 1);
  long double outside = infinity;
  for (const cluster& other : clusters) {
    if (&other != &own) outside = std::min(outside, sum_of_distances(other, row) / other.size());
  }
  return (outside - inside) / std::max(inside, outside);
}

long double naive_overlap(const std::vector<cluster>& clusters, const cluster& own) {
  const auto radius = [](const cluster& rows) { return sum_of_distances(rows, mean_of(rows)) / rows.size(); };
  long double worst = 0;
  for (const cluster& other : clusters) {
    if (&other != &own)
      worst = std::max(worst, (radius(own) + radius(other)) / distance(mean_of(own), mean_of(other)));
  }
  return worst;
}

/// The silhouette, Calinski-Harabasz and Davies-Bouldin scores, by their definitions.
std::vector<double> naive_scores(const matrix& x, const Eigen::VectorXi& labels) {
  cluster all;
  std::map<int, cluster> by_label;
  for (index_t row = 0; row < x.rows(); ++row)
    by_label[labels[row]].push_back(all.emplace_back(x.row(row).begin(), x.row(row).end()));
  std::vector<cluster> clusters;
  clusters.reserve(by_label.size());
  for (const auto& [label, rows] : by_label) clusters.push_back(rows);

  long double silhouettes = 0;
  long double between = 0;
  long double within = 0;
  long double overlaps = 0;
  for (const cluster& own : clusters) {
    for (const point& row : own) silhouettes += naive_silhouette(clusters, own, row);
    between += own.size() * std::pow(distance(mean_of(own), mean_of(all)), 2);
    within += sum_of_distances(own, mean_of(own), 2);
    overlaps += naive_overlap(clusters, own);
  }
  const std::size_t k = clusters.size();
  return {static_cast<double>(silhouettes / all.size()),
          static_cast<double>(between / (k - 1) / (within / (all.size() - k))),
          static_cast<double>(overlaps / k)};
}

template <class Backend, class X>
std::vector<double> scores_of(const Backend& backend, const X& x, const detail::label_list& labels,
                              const row_weights& weights = {}) {
  return {silhouette(backend, x, labels, {.weights = weights}),
          calinski_harabasz(backend, x, labels, weights), davies_bouldin(backend, x, labels, weights)};
}

std::vector<double> scores_in(const cluster_count_score& row) {
  return {row.silhouette.value_or(not_a_number), row.calinski_harabasz.value_or(not_a_number),
          row.davies_bouldin.value_or(not_a_number)};
}

/// The scores are worked out in double whatever the table's type.
verdict agree(const numbers& actual, const numbers& expected) {
  return near(actual, expected, 1e-13, 1e-11);
}

/// Clusters that overlap, and are exact in `T`.
template <class T>
matrix table_around(const Eigen::VectorXi& labels, index_t cols) {
  matrix x = random_matrix({labels.size(), cols});
  x.col(0) += labels.cast<double>();
  return rounded<T>(x);
}

BACKEND_TEST("cluster scores match their definitions", "[scores]") {
  for (const auto& [rows, cols, clusters] : {std::array{7, 1, 2}, {197, 3, 5}, {61, 35, 19}}) {
    Eigen::VectorXi labels = random_labels(rows, clusters);
    labels[rows / 2] = clusters + 1;  // A row alone, and a number that is not used.
    const matrix x = table_around<T>(labels, cols);
    const std::vector<double> expected = naive_scores(x, labels);
    for (const layout how : every_layout) {
      CAPTURE(rows, cols, how);
      CHECK(agree(scores_of(on.backend, on.table(x, how), labels), expected));
    }
  }
}

BACKEND_TEST("the scores of Iris's species are scikit-learn's", "[scores]") {
  const std::vector expected{0.5034774406932967, 487.33087637489984, 0.7513707094756737};
  CHECK(
      near(scores_of(on.backend, on.table(iris_table()), iris_species()), expected, 1e-13, 16 * epsilon<T>));
}

BACKEND_TEST("cluster scores depend on no offset, magnitude or numbering", "[scores]") {
  const Eigen::VectorXi labels = random_labels(53, 4);
  const matrix x = whole_numbers({53, 3}, -20, 20).colwise() + 10 * labels.cast<double>();
  const std::vector<double> expected = naive_scores(x, labels);
  const double huge = std::ldexp(1.0, std::numeric_limits<T>::max_exponent - 24);
  CHECK(agree(scores_of(on.backend, on.table(affine(x, huge)), labels), expected));
  CHECK(agree(scores_of(on.backend, on.table(affine(x, 1 / huge)), labels), expected));
  // Floats are summed with their offset, so their means have only the digits that double has beyond float.
  CHECK(near(scores_of(on.backend, on.table(affine(x, 1, 1 / epsilon<T>)), labels), expected, 1e-13,
             std::same_as<T, float> ? 1e-9 : 1e-11));
  CHECK(agree(scores_of(on.backend, on.table(x), labels.array() - 2), expected));
  CHECK(agree(scores_of(on.backend, on.table(x), labels * 700'000'000), expected));

  const auto resident = detail::packed_copy(on.executor(), detail::eigen_ref(labels));
  using resident_view = matrix_view<const int, typename rig<T, Backend, Space>::own_space>;
  CHECK(
      agree(scores_of(on.backend, on.table(x), resident_view(resident.data(), 53, 1, row_major)), expected));
}

BACKEND_TEST("cluster scores count weights as repeated rows", "[scores]") {
  Eigen::VectorXi labels = random_labels(47, 3);
  vector counts = whole_numbers({47, 1}, 0, 3, 9);
  labels.head(3) << 3, 4, 5;  // Clusters of no rows, one row, and two copies of a row.
  counts.head(3) << 0, 1, 2;
  const matrix x = table_around<T>(labels, 4);
  CHECK(agree(scores_of(on.backend, on.table(with_skipped_rows(x, counts, not_a_number)), labels, counts),
              naive_scores(repeat_rows(x, counts), repeat_rows(labels.cast<double>(), counts).cast<int>())));
}

BACKEND_TEST("degenerate clusters have defined scores", "[scores]") {
  const auto scores = [&](const matrix& row) {
    return scores_of(on.backend, on.table(row.transpose()), {0, 0, 1, 1});
  };
  CHECK(scores(matrix{{3, 3, 8, 8}}) == std::vector{1.0, infinity, 0.0});
  CHECK(scores(matrix{{3, 3, 3, 3}}) == std::vector{0.0, 0.0, infinity});
  CHECK(scores(matrix{{3, 5, 3, 5}}) == std::vector{-0.5, 0.0, infinity});
}

LARGE_TEST("cluster scores hold across blocks of distances", "[scores]") {
  // Pairs of rows 1 apart, with 3 from each pair to the next. The two outermost rows are further from others.
  const int pairs = on.on_device ? 4201 : 1051;
  const Eigen::VectorXi rows = Eigen::VectorXi::LinSpaced(index_t{2} * pairs, 0, 2 * pairs - 1);
  const Eigen::VectorXi labels = rows / 2;
  const double n = 2.0 * pairs;
  const double between = 2 * 9 * pairs * (pairs + 1.0) / 12;
  const std::vector expected{((n - 2) * (1 - 1 / 2.5) + 2 * (1 - 1 / 3.5)) / n, between / 0.5, 1.0 / 3};
  CHECK(agree(scores_of(on.backend, on.table((rows + labels).cast<double>()), labels), expected));
}

LARGE_TEST("a sampled silhouette is near the whole one, and sees small clusters", "[scores]") {
  Eigen::VectorXi labels = random_labels(1501, 3);
  matrix x = table_around<T>(3 * labels, 2);
  labels.head(3).setConstant(3);  // They lie within cluster 0, and are its nearest neighbour.
  x.topRows(3) = rounded<T>(random_matrix({3, 2}));
  const auto table = on.table(x);
  for (const vector& weights : {vector(), random_weights(x.rows())}) {
    const auto sampled = [&](std::optional<index_t> size, std::uint64_t seed) {
      return silhouette(on.backend, table, labels,
                        {.weights = weights_or_none(weights), .sample_size = size, .seed = seed});
    };
    const double whole = sampled(std::nullopt, 0);
    CHECK(sampled(x.rows(), 1) == whole);
    for (int seed = 0; seed < 8; ++seed) CHECK(near(sampled(300, seed), whole, 0.04));
    CHECK(sampled(300, 1) == sampled(300, 1));
    CHECK(sampled(300, 1) != sampled(300, 2));
    CHECK(near(sampled(1, 0), whole, 0.1));
  }
}

TEST_CASE("cluster scores repeat on any number of threads", "[scores]") {
  const Eigen::VectorXi labels = random_labels(601, 4);
  const matrix x = table_around<double>(labels, 3);
  CHECK(scores_of(openmp_cpu(3), x, labels) == scores_of(serial_cpu(), x, labels));
  CHECK(silhouette(openmp_cpu(3), x, labels, {.sample_size = 200}) ==
        silhouette(serial_cpu(), x, labels, {.sample_size = 200}));
}

BACKEND_TEST("cluster scores refuse what they cannot judge", "[scores]") {
  matrix values = random_matrix({4, 2});
  const auto x = on.table(values);
  const std::vector labels{0, 0, 1, 1};
  CHECK_REFUSES(silhouette(on.backend, x, {0, 1, 1}), "3 labels for 4 rows");
  CHECK_REFUSES(silhouette(on.backend, x, {2, 2, 2, 2}), "at least 2 clusters");
  CHECK_REFUSES(silhouette(on.backend, x, labels, {.sample_size = 0}), "sample size");
  CHECK_REFUSES(silhouette(on.backend, Eigen::MatrixX<T>(0, 2), {}), "the table is empty");
  CHECK_REFUSES(davies_bouldin(on.backend, x, labels, std::vector{1, 1, 0, 0}), "of positive weight");
  CHECK_REFUSES(davies_bouldin(on.backend, x, labels, std::vector{1, -1, 1, 1}), "negative");
  CHECK_REFUSES(calinski_harabasz(on.backend, x, {0, 1, 2, 3}), "more rows than clusters");
  if (!on.on_device)
    CHECK_REFUSES(silhouette(on.backend, x, device_view(labels.data(), 4, 1, row_major)), "device memory");
  const auto stop = [](const progress& at) { return at.stage != "silhouette"; };
  CHECK_THROWS_AS(silhouette(on.backend, x, labels, {.progress = stop}), cancelled);
  values(2, 1) = infinity;
  CHECK_FAILS(silhouette(on.backend, on.table(values), labels), non_finite_value, "row 2, column 1");
}

BACKEND_TEST("the table of Iris over k is scikit-learn's", "[scores]") {
  const std::vector<cluster_count_score> table =
      score_cluster_counts(on.backend, on.table(iris_table()), 1, 3, {.tol = 0}, {}, iris_species());
  const matrix expected{{681.3706, 50.0 / 150, 0},
                        {152.3479517603579, 100.0 / 150, 0.5399218294207123},
                        {78.851441426146, 134.0 / 150, 0.7302382722834697}};
  const double error = 1e-13 + 16 * epsilon<T>;
  REQUIRE(table.size() == 3);
  for (index_t i = 0; i < 3; ++i) {
    const cluster_count_score& row = table[i];
    CHECK(row.clusters == i + 1);
    CHECK(row.converged);
    CHECK(near(std::vector{row.inertia, row.accuracy.value_or(-1), row.adjusted_rand.value_or(-1)},
               expected.row(i).transpose(), 0.0, error));
  }
  CHECK_FALSE((table[0].silhouette || table[0].calinski_harabasz || table[0].davies_bouldin));
  CHECK(near(scores_in(table[1]), std::vector{0.6810461692117464, 513.9245459802768, 0.40429283717304343},
             0.0, error));
  CHECK(near(scores_in(table[2]), std::vector{0.5528190123564101, 561.62775662962, 0.6619715465007465}, 0.0,
             error));
}

BACKEND_TEST("each row of the table over k scores the fit that kmeans makes", "[scores]") {
  const matrix x = rounded<T>(affine(random_matrix({67, 3}), 1, 1.5));
  const vector counts = whole_numbers({67, 1}, 0, 2);
  const auto table =
      on.table(with_skipped_rows(x, counts, not_a_number), {column_major, spacing::misaligned});
  for (const centroid_kind kind : {centroid_kind::mean, centroid_kind::geometric, centroid_kind::spherical}) {
    kmeans_options options{.starts = 2, .centroid = kind, .seed = 3};
    const matrix scored = kind == centroid_kind::spherical ? matrix(x.rowwise().normalized()) : x;
    const std::vector<cluster_count_score> rows =
        score_cluster_counts(on.backend, table, 4, 5, options, counts);
    REQUIRE(rows.size() == 2);
    for (const cluster_count_score& row : rows) {
      CAPTURE(name_of(kind), row.clusters);
      options.clusters = row.clusters;
      kmeans<T, Backend> model(options, on.backend);
      const matrix labels = model.fit(table, counts).labels().template cast<double>();
      CHECK(row.inertia == model.inertia());
      CHECK(row.iterations == model.iterations());
      CHECK_FALSE((row.accuracy || row.adjusted_rand));
      CHECK(near(scores_in(row),
                 naive_scores(repeat_rows(scored, counts), repeat_rows(labels, counts).cast<int>()), 1e-13,
                 64 * epsilon<T>));
    }
  }
}

BACKEND_TEST("the table over k goes up to a cluster a row, and refuses other ranges", "[scores]") {
  const auto x = on.table(random_matrix({4, 2}));
  const cluster_count_score last = score_cluster_counts(on.backend, x, 4, 4).front();
  CHECK(last.silhouette == 0.0);
  CHECK_FALSE(last.calinski_harabasz);
  CHECK_FAILS(score_cluster_counts(on.backend, x, 2, 5), too_few_distinct_rows, "5 clusters");
  CHECK_REFUSES(score_cluster_counts(on.backend, x, 0, 2), "at least 1, not 0");
  CHECK_REFUSES(score_cluster_counts(on.backend, x, 3, 2), "from 3 up to 2");
  CHECK_REFUSES(score_cluster_counts(on.backend, x, 1, 2, {}, {}, {0, 1}), "2 classes for 4 rows");
  CHECK_REFUSES(score_cluster_counts(on.backend, x, 1, 2, {.initial_centroids = random_matrix({2, 2})}),
                "starting centroids");
}

}  // namespace
}  // namespace paraxis::test
