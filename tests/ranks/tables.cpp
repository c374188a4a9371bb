#include "paraxis/primitives/correlation/covariance.hpp"
#include "paraxis/primitives/reductions/column_moments.hpp"
#include "paraxis/scalers.hpp"
#include "paraxis/stats/describe.hpp"
#include "ranks/world.hpp"
#include "support/hard_tables.hpp"
#include "support/kmeans_rig.hpp"
#include "support/narrow_table.hpp"
#include "support/pca_rig.hpp"

namespace paraxis::test {
namespace {

RANKS_TEST("ranks share a table's statistics") {
  const distributed ranks(world(), on.backend);
  const matrix x = ordinary_table<T>({203, 4});
  for (const deal how : every_deal) {
    const vector weights = how == deal::unevenly ? random_weights(x.rows()) : vector();
    const own_rows own(x.rows(), how);
    const auto part = on.table(own.of(x));
    const row_weights own_weights = weights_or_none(own.of(weights));
    const reference_moments expected(x, weights);
    const column_statistics whole = describe(on.backend, on.table(x), {.weights = weights_or_none(weights)});
    const column_statistics found = describe(ranks, part, {.weights = own_weights});
    CHECK(near(found.mean, expected.mean, 1e-13));
    CHECK(near(found.deviation, expected.deviation, 0.0, 1e-13));
    CHECK(near(found.correlation, expected.correlation(), 1e-13));
    CHECK(equal(found.median, whole.median));
    CHECK(equal(found.upper_quartile, whole.upper_quartile));
    CHECK(is_same_on_every_rank(found.correlation));
    CHECK(near(covariance(ranks, part, {.weights = own_weights}), expected.covariance(), 1e-12,
               4 * epsilon<T>));
    CHECK(equal(reduce_columns(ranks, part, own_weights).maximum(), whole.maximum));

    const matrix scaled =
        numbers(
            minmax_scaler<T, Backend>({}, on.backend).fit_transform(on.table(x), weights_or_none(weights)))
            .values;
    CHECK(equal(minmax_scaler<T, distributed<Backend>>({}, ranks).fit_transform(part, own_weights),
                own.of(scaled)));
  }
}

RANKS_TEST("ranks share a pca in a metric, and must agree on it") {
  const distributed ranks(world(), on.backend);
  const matrix x = ordinary_table<T>({61, 4});
  const pca_options options{.standardize = true, .metric = affine(matrix::Identity(4, 4), 1, 0.5)};
  const auto whole = fit(on, x, options);
  for (const deal how : every_deal) {
    const auto part = on.table(own_rows(x.rows(), how).of(x));
    const auto shared = pca<T, distributed<Backend>>(options, ranks).fit(part);
    CHECK(near(shared.variances(), whole.variances(), 0.0, 1e3 * epsilon<T>));
    CHECK(near(shared.components(), whole.components(), 1e3 * epsilon<T>));
    CHECK(is_same_on_every_rank(shared.components()));
  }
  const auto bytes = [](double entry) {
    return detail::serialize_options(pca_options{.metric = filled({1, 1}, entry)});
  };
  CHECK(bytes(1) != bytes(2));
}

RANKS_TEST("ranks share a sparse table's statistics and scores") {
  const distributed ranks(world(), on.backend);
  matrix x = skewed_counts({103, 19}, 0.3);
  x.col(1).array() += 1e6;
  for (const deal how : every_deal) {
    const vector weights = how == deal::unevenly ? random_weights(x.rows()) : vector();
    const own_rows own(x.rows(), how);
    const auto part = on.sparse(own.of(x));
    const column_statistics whole = describe(on.backend, on.table(x), {.weights = weights_or_none(weights)});
    const column_statistics found = describe(ranks, part, {.weights = weights_or_none(own.of(weights))});
    CHECK(near(found.deviation, whole.deviation, 0.0, 1e-13));
    CHECK(near(found.correlation, whole.correlation, 1e-12));
    CHECK(equal(found.upper_quartile, whole.upper_quartile));

    const auto model = pca<T, distributed<Backend>>({.components = 4}, ranks).fit(on.table(own.of(x)));
    CHECK(near(model.transform(part), model.transform(on.table(own.of(x))), 1e-12, 2 * epsilon<T>));
  }
}

RANKS_TEST("ranks share a PCA") {
  const distributed ranks(world(), on.backend);
  std::vector<hard_table> tables = hard_tables<T>();
  tables.push_back({"wide", ordinary_table<T>({7, 90})});
  tables.push_back({"ill-conditioned", rounded<T>(with_deviations({120, 6}, falling(6, 1e11)))});
  index_t turn = 0;
  for (const hard_table& table : tables) {
    const own_rows own(table.x.rows(), every_deal[++turn % 4]);
    CAPTURE(table.name, turn);
    pca<T, distributed<Backend>> model({.standardize = turn % 3 == 0}, ranks);
    model.fit(on.table(own.of(table.x)), weights_or_none(own.of(table.weights)));
    const reference_pca& reference = reference_pca::of(table.x, model.options(), table.weights);
    const pca_report report = report_of(model, on.products_for(table.x));
    CHECK(reference.confirms(report));
    CHECK(model.rank() == fit(on, table.x, model.options(), table.weights).rank());
    CHECK(is_same_on_every_rank(model.components()));
    const matrix rows = own.of(with_skipped_rows(table.x, table.weights, 0));
    CHECK(reference.confirms_scores(report, rows, model.transform(on.table(rows))));
  }
}

RANKS_TEST("ranks share a narrow table") {
  if constexpr (std::same_as<T, float>) {
    const distributed ranks(world(), on.backend);
    const matrix x = narrowed<Eigen::half>(blobs({203, 9}, 4, 0.3));
    const auto whole = clustered(on, x, {.clusters = 4});
    for (const deal how : every_deal) {
      const own_rows own(x.rows(), how);
      const narrow_table<Eigen::half, Space> part(own.of(x));
      const auto model = kmeans<T, distributed<Backend>>(whole.options(), ranks).fit(part.view());
      CHECK(near(model.centroids(), whole.centroids(), 0.0, 2 * epsilon<T>));
      CHECK(equal(model.predict(part.view()), own.of(whole.labels())));
      CHECK(
          reference_pca::of(x).confirms(report_of(pca<T, distributed<Backend>>({}, ranks).fit(part.view()))));
    }
  }
}

RANKS_TEST("ranks share a PCA of their sources and chunks") {
  const distributed ranks(world(), budgeted(on.backend, budget_for(30, 5)));
  const matrix x = ordinary_table<T>({400, 5});
  for (const deal how : every_deal) {
    pca<T, distributed<Backend>> model({}, ranks);
    for (const matrix& half : {matrix(x.topRows(150)), matrix(x.bottomRows(250))})
      model.partial_fit(on.table(own_rows(half.rows(), how).of(half)));
    CHECK(reference_pca::of(x).confirms(report_of(model)));
    CHECK(reference_pca::of(x).confirms(
        report_of(model.fit(table_source<T>(own_rows(400, how).of(x)).once()))));
  }
}

RANKS_TEST("ranks keep to one cap on cluster size, and serve their own rows") {
  const matrix x = rounded<T>(random_matrix({403, 3}));
  const kmeans_options options{.clusters = 12, .max_cluster_size = 34, .starts = 1};
  for (const deal how : every_deal) {
    const vector weights = how == deal::unevenly ? random_weights(x.rows()) : vector();
    const own_rows own(x.rows(), how);
    const auto part = on.table(own.of(x));
    kmeans<T, distributed<Backend>> model(options, distributed(world(), on.backend));
    model.fit(part, weights_or_none(own.of(weights)));
    vector sizes = plain_cluster_weights(model.labels(), 12);
    MPI_Allreduce(MPI_IN_PLACE, sizes.data(), 12, MPI_DOUBLE, MPI_SUM, world());
    CHECK(equal(model.sizes(), sizes));
    CHECK(sizes.sum() == 403);
    CHECK(sizes.maxCoeff() <= 34);
    CHECK(near(model.inertia(), clustered(on, x, options, weights).inertia(), 0.0, 0.03));
    CHECK(is_same_on_every_rank(model.centroids()));
    CHECK(equal(model.nearest(part, 2).labels.col(0), plain_labels(own.of(x), centroids_of(model))));
  }
}

RANKS_TEST("ranks find the k-means of one process, from the same seeds") {
  const matrix x = rounded<T>(affine(blobs({5000, 3}, 5, 0.6), 1, 2));
  matrix far_start = filled({4, 3}, 50);
  far_start.row(1).setOnes();
  const kmeans_options variants[] = {
      {.clusters = 6, .starts = 2},
      {.clusters = 6, .init = kmeans_init::scalable, .starts = 1, .centroid = centroid_kind::geometric},
      {.clusters = 3, .init = kmeans_init::random, .starts = 2, .centroid = centroid_kind::spherical},
      {.clusters = 4, .initial_centroids = far_start},
      {.clusters = 5, .starts = 1, .max_iterations = 4, .batch_size = 100},
      {.clusters = 9, .passes = 4, .init = kmeans_init::random}};
  index_t turn = 0;
  for (const kmeans_options& options : variants) {
    for (const bool is_streamed : {false, true}) {
      if (is_streamed && (options.batch_size || options.passes)) continue;
      const vector weights = ++turn % 3 == 0 ? random_weights(x.rows()) : vector();
      const own_rows own(x.rows(), every_deal[(turn + turn / 4) % 4]);
      CAPTURE(turn);
      const auto whole = clustered(on, x, options, weights);
      kmeans<T, distributed<Backend>> model(
          options, distributed(world(), budgeted(on.backend, is_streamed ? 300'000 : 0)));
      if (is_streamed) {
        model.fit(table_source<T>(own.of(x), own.of(weights)));
      } else {
        model.fit(on.table(own.of(x)), weights_or_none(own.of(weights)));
        CHECK(equal(model.labels(), own.of(whole.labels())));
      }
      CHECK(near(model.centroids(), whole.centroids(), 1e-12, 2 * epsilon<T>));
      CHECK(near(model.inertia(), whole.inertia(), 0.0, 1e3 * epsilon<T>));
      CHECK(equal(model.sizes(), whole.sizes()));
      CHECK(is_same_on_every_rank(model.centroids()));
      CHECK(equal(model.predict(on.table(own.of(x))), own.of(whole.labels())));
    }
  }
}

RANKS_TEST("ranks find the k-means of one process in a sparse table") {
  matrix x = rounded<T>(skewed_counts({600, 70}, 0.1).cwiseProduct(affine(random_matrix({600, 70}), 0.3, 1)));
  x(5, 1) = 1;
  x.col(0).setConstant(0.25);
  const kmeans_options variants[] = {{.clusters = 6, .starts = 2},
                                     {.clusters = 4, .init = kmeans_init::scalable, .starts = 1},
                                     {.clusters = 5, .starts = 1, .centroid = centroid_kind::spherical},
                                     {.clusters = 7, .passes = 4, .init = kmeans_init::random}};
  for (index_t turn = 0; turn < 8; ++turn) {
    CAPTURE(turn);
    const kmeans_options& options = variants[turn % 4];
    const vector weights = turn % 3 == 0 ? random_weights(x.rows()) : vector();
    const own_rows own(x.rows(), every_deal[(turn + turn / 4) % 4]);
    const auto part = on.sparse(own.of(x), every_sparse_layout[turn % 5]);
    const auto whole = kmeans<T, Backend>(options, on.backend).fit(on.sparse(x), weights_or_none(weights));
    kmeans<T, distributed<Backend>> model(options, distributed(world(), on.backend));
    model.fit(part, weights_or_none(own.of(weights)));
    CHECK(near(model.centroids(), whole.centroids(), 1e-12, 2 * epsilon<T>));
    CHECK(is_same_on_every_rank(model.centroids()));
    CHECK(equal(model.sizes(), whole.sizes()));
    CHECK(equal(model.labels(), own.of(whole.labels())));
    CHECK(equal(model.predict(part), model.labels()));
  }
  x(599, 3) = infinity;
  kmeans<T, distributed<Backend>> model({}, distributed(world(), on.backend));
  CHECK_FAILS(model.fit(on.sparse(own_rows(x.rows(), deal::evenly).of(x))), non_finite_value, "row 599");
}

RANKS_TEST("ranks share mini-batches over their pipes") {
  const matrix x = rounded<T>(blobs({12'000, 4}, 3, 0.1));
  for (const deal how : every_deal) {
    kmeans<T, distributed<Backend>> model({.clusters = 3},
                                          distributed(world(), budgeted(on.backend, 200'000)));
    model.fit(table_source<T>(own_rows(x.rows(), how).of(x)).once());
    CHECK(finds_blobs(plain_labels(x, centroids_of(model)), 3));
    CHECK(model.sizes().sum() == x.rows());
    CHECK(is_same_on_every_rank(model.centroids()));
  }
}

/// Counts the bytes that this rank sends.
struct counting_link : detail::mpi::link {
  using link::link;

  void send(int to, const detail::byte_buffer& bytes) override {
    sent += std::ssize(bytes);
    link::send(to, bytes);
  }

  index_t sent = 0;
};

TEST_CASE("a step of k-means sends its sums, however many rows there are", "[.][mpi]") {
  const auto bytes_for = [](index_t rows, index_t steps) {
    const auto link = std::make_shared<counting_link>(world());
    const matrix x = random_matrix({rows, 100});
    const kmeans_options options{.initial_centroids = x.topRows(8), .max_iterations = steps, .tol = 0};
    const detail::context<detail::cpu::executor> where{serial_cpu().executor, detail::rank_group(link)};
    CHECK(detail::fit_kmeans<double>(where, {detail::eigen_ref(x)}, options, {}).iterations == steps);
    return link->sent;
  };
  const index_t one_step = bytes_for(900, 3) - bytes_for(300, 2);
  const detail::mpi::place here = detail::mpi::place_in(world());
  if (here.rank % 2 == 1) CHECK(one_step == 8 * 8 * 101 + 64);
}

}  // namespace
}  // namespace paraxis::test
