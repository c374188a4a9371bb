#include <set>
#include <stdexcept>
#include <string>
#include <thread>

#include "support/pca_rig.hpp"

// What pca refuses, and what is left after a call that fails.
namespace paraxis::test {
namespace {

TEST_CASE("options that no table could meet are refused at once", "[pca][errors]") {
  const auto with = [](const pca_options& options) { return pca<>(options); };
  CHECK_REFUSES(with({.components = 2, .variance_share = 0.5}), "not both");
  CHECK_REFUSES(with({.components = 0}), "the number of components must be at least 1, not 0");
  CHECK_REFUSES(with({.method = pca_method::randomized}),
                "the randomized method needs a number of components");
  CHECK_REFUSES(with({.oversampling = -1}), "oversampling must be 0 or more");
  CHECK_REFUSES(with({.power_steps = -1}), "power_steps must be 0 or more");
  for (const double bad : {0.0, 1.5, not_a_number}) {
    CHECK_REFUSES(with({.variance_share = bad}), "the share of the variance must be above 0 and at most 1");
  }
  for (const double bad : {-1.0, infinity, not_a_number}) {
    CHECK_REFUSES(with({.ddof = bad}), "ddof must be 0 or more");
    CHECK_REFUSES(with({.rank_tolerance = bad}), "rank_tolerance must be at least 0 and below 1");
    CHECK_REFUSES(with({.column_weights = {1, bad}}), "column weights must be positive and finite");
  }
  CHECK_REFUSES(with({.column_weights = {1, 0}}), "column weights must be positive and finite, and one is 0");
}

TEST_CASE("a pca without a model has no results", "[pca][errors]") {
  const pca<> model;
  CHECK(!model.is_fitted());
  CHECK_FAILS(model.components(), not_fitted, "call fit first");
  CHECK_THROWS_AS(model.variances(), not_fitted);
  CHECK_THROWS_AS(model.rank(), not_fitted);
  CHECK_THROWS_AS(model.warnings(), not_fitted);
  CHECK_THROWS_AS(model.transform(filled({2, 2}, 1)), not_fitted);
  CHECK_THROWS_AS(model.inverse_transform(filled({2, 2}, 1)), not_fitted);
}

BACKEND_TEST("fit refuses a table that does not suit its options", "[pca][errors]") {
  const matrix x = random_matrix({4, 5});
  CHECK_REFUSES((pca<T, Backend>({}, on.backend).fit(Eigen::MatrixX<T>())), "the table is empty");
  CHECK_REFUSES(fit(on, random_matrix({1, 4})), "PCA needs at least 2 rows, and there is 1");
  CHECK_REFUSES(fit(on, x, {}, vector{{0, 9, 0, 0}}), "PCA needs at least 2 rows of positive weight");
  CHECK_REFUSES(fit(on, x, {}, vector{{1, 1, 1}}), "there are 3 weights for 4 rows");
  CHECK_REFUSES(fit(on, x, {}, filled({4, 1}, 0.25)), "the rows' total weight is 1 and ddof is 1");
  CHECK_REFUSES(fit(on, x, {.ddof = 4}), "the rows' total weight is 4 and ddof is 4");
  CHECK_REFUSES(fit(on, x, {.components = 4}),
                "4 components were asked for, but 4 rows of 5 columns have at most 3");
  CHECK_REFUSES(fit(on, x, {.column_weights = {1, 2}}), "there are 2 column weights for 5 columns");
}

BACKEND_TEST("every method names the first NaN or infinity", "[pca][errors]") {
  for (const pca_method method : every_method) {
    for (const double bad : {not_a_number, -infinity}) {
      CAPTURE(name_of(method), bad);
      matrix x = random_matrix({200, 9});
      x(131, 7) = bad;
      x(132, 2) = bad;
      CHECK_FAILS(fit(on, x, {.components = 2, .method = method}, {}, {column_major}), non_finite_value,
                  "at row 131, column 7 ");
    }
  }
}

BACKEND_TEST("transforms refuse what does not suit the model", "[pca][errors]") {
  matrix x = random_matrix({9, 3});
  const auto model = fit(on, affine(x, 0x1p-20), {.components = 2, .whiten = true});
  const auto table = on.table(x);
  const auto scores = on.table(filled({9, 2}, 1));
  CHECK_REFUSES(model.transform(scores), "the table has 2 columns, but the model was fitted to 3");
  CHECK_REFUSES(model.inverse_transform(table), "the scores have 3 columns, but the model has 2 axes");
  CHECK_REFUSES(model.transform(table, on.output({8, 2})), "the output must be 9 x 2, not 8 x 2");
  CHECK_REFUSES(model.inverse_transform(scores, on.output({9, 2})), "the output must be 9 x 3, not 9 x 2");
  CHECK_REFUSES(model.transform(table, matrix_view<T, Space>(table.data(), 9, 2, row_major)),
                "the output overlaps the input");
  CHECK_REFUSES(model.transform(on.table(affine(x, std::numeric_limits<T>::max()))), "the result overflows");
  x(8, 1) = not_a_number;
  CHECK_FAILS(model.transform(on.table(x)), non_finite_value, "at row 8, column 1 ");
  CHECK_FAILS(model.inverse_transform(on.table(x.rightCols(2))), non_finite_value, "at row 8, column 0 ");
}

LARGE_TEST("a fit that cannot fit in memory says how much it needed", "[pca][errors]") {
  const matrix x = random_matrix({2, 1'000'000});
  CHECK_FAILS(fit(on, x, {.method = pca_method::covariance}), out_of_memory, "memory: 8 TB needed");
  CHECK_FAILS(fit(on, transposed(x), {.method = pca_method::gram}), out_of_memory, "memory: 8 TB needed");
  const auto boundless = Eigen::MatrixX<T>::Ones(index_t{1} << 40, index_t{1} << 20);
  CHECK_FAILS((pca<T, Backend>({}, on.backend).fit(boundless)), out_of_memory, "EB needed");
}

BACKEND_TEST("a failed fit leaves the earlier model as it was", "[pca][errors]") {
  auto model = fit(on, random_matrix({20, 4}), {.components = 3});
  const auto earlier = fit(on, random_matrix({20, 4}), {.components = 3});
  matrix x = random_matrix({30, 5}, 2);
  x(2, 0) = not_a_number;
  CHECK_THROWS_AS(model.fit(on.table(x)), non_finite_value);
  CHECK_THROWS_AS(model.fit(on.table(random_matrix({30, 2}))), invalid_input);
  // This fit succeeds, but the skipped row has no scores.
  CHECK_THROWS_AS(model.fit_transform(on.table(x), random_weights(30)), non_finite_value);
  CHECK(same_bits(model, earlier));
  CHECK(model.fit(on.table(x), random_weights(30)).components().cols() == 5);
}

BACKEND_TEST("a fit can be cancelled at any report, and leaves the earlier model", "[pca][progress]") {
  const auto first = on.table(random_matrix({20, 4}));
  const auto second = on.table(with_deviations({30, 5}, falling(5, 1e6)));  // Takes `automatic` on to QR.
  for (const pca_method method : every_method) {
    CAPTURE(name_of(method));
    int reports_left = -1;
    const auto count_down = [&](const progress& /*now*/) { return reports_left-- != 0; };
    pca<T, Backend> model({.components = 4, .method = method, .power_steps = 1, .progress = count_down},
                          on.backend);
    const matrix earlier = numbers(model.fit(first).components()).values;
    int cancellations = 0;
    for (bool finished = false; !finished;) {
      CHECK(equal(model.components(), earlier));
      reports_left = cancellations;
      try {
        finished = model.fit_transform(second).rows() > 0;
      } catch (const cancelled&) {
        ++cancellations;
      }
    }
    CHECK(cancellations >= 2);
    CHECK(model.components().cols() == 5);
  }
}

TEST_CASE("a progress callback may return nothing, or be empty", "[pca][progress]") {
  const matrix x = random_matrix({20, 4});
  double latest = 0;
  CHECK(pca<>({.progress = [&](const progress& now) { latest = now.fraction; }}).fit(x).is_fitted());
  CHECK(latest == 1);
  CHECK((progress_callback(nullptr) == nullptr));
  CHECK(!progress_callback(std::function<bool(const progress&)>()));
  CHECK(!progress_callback(std::function<void(const progress&)>()));
}

BACKEND_TEST("progress comes on the caller's thread, and its exceptions pass through", "[pca][progress]") {
  const auto x = on.table(ordinary_table<T>({20000, 5}));
  std::set<std::thread::id> threads;
  std::set<std::string> finished_stages;
  const auto record = [&](const progress& now) {
    threads.insert(std::this_thread::get_id());
    if (now.fraction == 1) finished_stages.emplace(now.stage);
    return now.fraction >= 0 && now.fraction <= 1;
  };
  pca<T, Backend> model({.progress = record}, on.backend);
  CHECK(model.inverse_transform(model.fit_transform(x)).rows() == 20000);
  CHECK(threads == std::set{std::this_thread::get_id()});
  CHECK(finished_stages == std::set<std::string>{"covariance", "transform", "inverse transform"});

  const auto fail = [](const progress& /*now*/) -> bool { throw std::domain_error("the caller's own"); };
  CHECK_THROWS_AS((pca<T, Backend>({.progress = fail}, on.backend).fit(x)), std::domain_error);
}

}  // namespace
}  // namespace paraxis::test
