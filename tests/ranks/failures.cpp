#include <numeric>
#include <stdexcept>

#include "ranks/world.hpp"
#include "support/kmeans_rig.hpp"
#include "support/pca_rig.hpp"

#include "paraxis/paraxis.hpp"
#include "paraxis/stats.hpp"

// Whatever goes wrong on one rank is raised on all, after which they can go on.
namespace paraxis::test {
namespace {

RANKS_TEST("a NaN on any rank is named on all, by its row of the whole table") {
  const distributed ranks(world(), on.backend);
  const matrix x = ordinary_table<T>({60, 3});
  for (const deal how : every_deal) {
    const own_rows own(x.rows(), how);
    pca<T, distributed<Backend>> axes({}, ranks);
    kmeans<T, distributed<Backend>> clusters({.clusters = 2}, ranks);
    const Eigen::MatrixX<T> before = axes.fit(on.table(own.of(x))).components();
    clusters.fit(on.table(own.of(x)));
    for (const index_t row : {0, 31, 58}) {
      matrix bad = x;
      bad(row, 1) = bad(59, 0) = not_a_number;
      const auto part = on.table(own.of(bad));
      const std::string place = detail::concat("row ", row, ", column 1");
      CHECK_FAILS(axes.fit(part), non_finite_value, place);
      CHECK_FAILS(axes.fit(table_source<T>(own.of(bad))), non_finite_value, place);
      CHECK_FAILS(axes.transform(part), non_finite_value, place);
      CHECK_FAILS(clusters.fit(part), non_finite_value, place);
      CHECK_FAILS(clusters.predict(part), non_finite_value, place);
    }
    CHECK(equal(axes.components(), before));
  }
}

RANKS_TEST("one rank's cancellation stops all, at whatever stage") {
  const distributed ranks(world(), on.backend);
  const matrix x = rounded<T>(blobs({300, 2}, 3, 0.5));
  const auto part = on.table(own_rows(x.rows(), deal::evenly).of(x));
  for (const std::string_view stage : {"moments", "seeding", "steps", "starts"}) {
    const auto goes_on = [&](const progress& state) {
      return state.stage != stage || ranks.rank() < ranks.size() - 1;
    };
    kmeans<T, distributed<Backend>> model({.clusters = 3, .progress = goes_on}, ranks);
    CHECK_THROWS_AS(model.fit(part), cancelled);
    CHECK(!model.is_fitted());
  }
}

TEST_CASE("ranks that disagree are told so", "[.][mpi]") {
  const distributed ranks(world(), serial_cpu());
  using model = kmeans<double, distributed<cpu_backend>>;
  const matrix x = random_matrix({20, 3});
  CHECK_REFUSES(model({.clusters = 2}, ranks).fit(matrix(0, 3)), "the table is empty");
  CHECK_FAILS(model({.clusters = 2}, ranks).fit(filled({4, 3}, 1)), too_few_distinct_rows, "only 1");
  CHECK(model({.clusters = 2}, ranks).fit(ranks.rank() == 0 ? x : matrix()).sizes().sum() == 20);
  if (ranks.size() == 1) return;

  CHECK(ranks.share().threads >= 1);
  CHECK(ranks.share().memory <= static_cast<index_t>(detail::usable_memory()) / ranks.size());

  const bool is_last = ranks.rank() == ranks.size() - 1;
  CHECK_REFUSES(model({.clusters = is_last ? 3 : 2}, ranks).fit(x), "different options");
  CHECK_REFUSES(covariance(ranks, x, {.ddof = is_last ? 0.0 : 1.0}), "different options");
  CHECK_REFUSES(describe(ranks, x, {.ddof = is_last ? 0.0 : 1.0}), "different options");
  CHECK_REFUSES(model({.clusters = 2}, ranks).fit(x.leftCols(is_last ? 2 : 3)),
                "3 columns, and another's has 2");
  CHECK_REFUSES(model({.clusters = 2}, ranks).fit(x, vector::Ones(is_last ? 7 : 20)),
                "7 weights for 20 rows");
  const auto skip_on_last = [&] {
    if (!is_last) model({.clusters = 2}, ranks).fit(x);
  };
  CHECK_REFUSES(ranks.together(skip_on_last), "did not all make the same call");
}

TEST_CASE("a user's own exception reaches ranks that are deep in another call", "[.][mpi]") {
  const distributed ranks(world(), serial_cpu());
  const matrix x = random_matrix({20, 3});
  for (int failing = 0; failing < ranks.size(); ++failing) {
    const auto open_and_fit = [&] {
      if (ranks.rank() == failing) throw std::out_of_range("no such file");
      ranks.together([&] { pca<double, distributed<cpu_backend>>({}, ranks).fit(x); });
    };
    if (ranks.rank() == 0 && failing == 0) {
      CHECK_FAILS(ranks.together(open_and_fit), std::out_of_range, "no such file");
    } else {
      CHECK_FAILS(ranks.together(open_and_fit), std::exception, "no such file");
    }
  }
  CHECK(ranks.together([&] { return ranks.rank(); }) == ranks.rank());
}

TEST_CASE("a message longer than MPI can count goes in pieces", "[.][mpi]") {
  const detail::rank_group ranks(std::make_shared<detail::mpi::link>(world(), 16));
  for (index_t size = 0; size < 40; ++size) {
    std::vector<char> own(size);
    std::iota(own.begin(), own.end(), static_cast<char>(size * ranks.rank()));
    std::vector<char> all(size * ranks.size());
    std::iota(all.begin(), all.end(), char{0});
    CHECK(ranks.all_gather(own) == all);
  }
}

TEST_CASE("a back end keeps to its communicator, and shares the machine's cores", "[.][mpi]") {
  const distributed<> all(world());
  // mpirun binds each of one or two ranks to a core, unasked.
  const int cores = detail::within_quota(detail::core_set::of_process(getppid()).count());
  const int share = std::max(cores / all.size(), 1);
  if (detail::threads_in_environment() == 0)
    CHECK((all.size() <= 2 ? all.local().threads == share : all.local().threads <= share));
  CHECK(distributed(world(), openmp_backend{.threads = 5}).local().threads == 5);
  CHECK_REFUSES(distributed<>(MPI_COMM_NULL), "MPI_COMM_NULL");

  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(world(), all.rank() % 2, 0, &half);
  const distributed ranks(half, serial_cpu());
  MPI_Comm_free(&half);
  const matrix x = affine(random_matrix({10, 2}), 0.01, all.rank() % 2);
  CHECK(near(pca<double, distributed<cpu_backend>>({}, ranks).fit(x).mean(), all.rank() % 2, 0.01));
}

}  // namespace
}  // namespace paraxis::test
