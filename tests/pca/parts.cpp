#include <algorithm>
#include <cmath>
#include <thread>
#include <vector>

#include "support/hard_tables.hpp"
#include "support/pca_rig.hpp"
#include "support/sources.hpp"

// PCA of rows that come a few at a time.
namespace paraxis::test {
namespace {

template <class T, class Backend, class Space>
pca<T, Backend> fit_by(const rig<T, Backend, Space>& on, index_t step, const matrix& x,
                       const pca_options& options = {}, const vector& weights = {}) {
  pca<T, Backend> model(options, on.backend);
  for (index_t first = 0; first < x.rows(); first += step) {
    const index_t count = std::min(step, x.rows() - first);
    model.partial_fit(on.table(x.middleRows(first, count), every_layout[first % 5]),
                      weights_or_none(weights_among(weights, first, count)));
  }
  return model;
}

template <class T, class Backend>
verdict is_right(const pca<T, Backend>& model, const matrix& x, const vector& weights = {},
                 precision products = precision::full) {
  return reference_pca::of(x, model.options(), weights).confirms(report_of(model, products));
}

BACKEND_TEST("partial fits of any size give the whole table's model", "[pca][parts]") {
  const matrix x = ordinary_table<T>({101, 6});
  for (const vector& weights : {vector(), random_weights(x.rows())}) {
    for (const index_t step : {1, 2, 6, 7, 50, 101}) {
      const pca_method method = exact_methods[step % 4];
      CAPTURE(step, weights.size(), name_of(method));
      const auto model = fit_by(on, step, x, {.standardize = step > 6, .method = method}, weights);
      CHECK(is_right(model, x, weights));
      CHECK(model.rank() == 6);
    }
  }
}

LARGE_TEST("partial fits are right on tables that defeat simpler formulas", "[pca][parts]") {
  for (const hard_table& table : hard_tables<T>()) {
    for (const index_t parts : {2, 19}) {
      CAPTURE(table.name, parts);
      const auto model =
          fit_by(on, table.x.rows() / parts, table.x, {.standardize = parts > 2}, table.weights);
      CHECK(is_right(model, table.x, table.weights, on.products_for(table.x)));
      CHECK(model.rank() == fit(on, table.x, model.options(), table.weights).rank());
    }
  }
}

RESIDENT_TEST("partial fits keep the small variances of an ill-conditioned table", "[pca][parts]") {
  const vector deviations = falling(6, 1e12);
  const matrix x = with_deviations({240, 6}, deviations);
  for (const index_t step : {1, 5, 40, 240}) {
    CAPTURE(step);
    const auto model = fit_by(on, step, x);
    CHECK(model.method() == pca_method::qr);
    CHECK(near(model.deviations(), deviations, 1e-14));
  }
}

RESIDENT_TEST("a drift between chunks does not drown what varies within them", "[pca][parts]") {
  matrix x = random_matrix({400, 3});
  for (index_t row = 0; row < x.rows(); ++row)
    x.row(row).array() += 1e9 * std::floor(static_cast<double>(row) / 100);
  const vector expected = reference_pca::of(x).deviations;
  CHECK(near(fit_by(on, 100, x).deviations(), expected, 0.0, 1e-6));
}

LARGE_TEST("chunks that are large enough for quick products take them only where that is safe",
           "[pca][parts]") {
  for (const double condition : {10.0, 1e3, 1e5}) {
    CAPTURE(condition);
    const matrix x = rounded<T>(with_deviations({30'000, 20}, falling(20, condition)));
    const vector expected = reference_pca::of(x).deviations;
    CHECK(near(fit_by(on, 15'000, x).deviations(), expected, 0.0, std::max(20 * epsilon<T>, 1e-10)));
  }
}

BACKEND_TEST("partial fits find the rank of dependent and constant columns", "[pca][parts]") {
  matrix x = whole_numbers({90, 5}, -9, 9);
  x.col(2) = x.col(0) - x.col(1);
  x.col(3).setConstant(7);
  x.col(4).head(60).setZero();
  for (const index_t step : {4, 30}) {
    const auto model = fit_by(on, step, x);
    CHECK(model.rank() == 3);
    CHECK(is_right(model, x));
  }
}

LARGE_TEST("partial fits of a wide table never need a matrix of p x p", "[pca][parts]") {
  const matrix x = ordinary_table<T>({5, 200'000});
  for (const index_t step : {1, 3}) CHECK(is_right(fit_by(on, step, x), x));
}

BACKEND_TEST("two partial models merge, and neither copy nor source changes", "[pca][parts]") {
  const matrix x = ordinary_table<T>({120, 4});
  const auto top = fit_by(on, 9, x.topRows(30));
  const auto bottom = fit_by(on, 45, x.bottomRows(90), {.components = 1});
  auto both = top;
  CHECK(is_right(both.merge(bottom), x));
  CHECK(is_right(top, x.topRows(30)));
  CHECK(is_right(bottom, x.bottomRows(90)));
  CHECK(is_right(pca<T, Backend>({}, on.backend).merge(both).merge(pca<T, Backend>({}, on.backend)), x));
  CHECK_REFUSES(both.merge(fit_by(on, 9, x.leftCols(3))), "have 3 columns, but those before had 4");
  CHECK_REFUSES(both.merge(fit(on, x)), "keeps no summary");
  CHECK_REFUSES(fit(on, x).partial_fit(on.table(x)), "keeps no summary");
}

BACKEND_TEST("a refused chunk leaves a partial model as it was", "[pca][parts]") {
  const matrix x = ordinary_table<T>({40, 3});
  pca<T, Backend> model({.components = 2}, on.backend);
  model.partial_fit(on.table(x.topRows(2)));
  CHECK(!model.is_fitted());
  CHECK_FAILS(model.components(), not_fitted, "at least 3 rows, and partial_fit has seen 2");

  matrix bad = x;
  bad(17, 1) = not_a_number;
  CHECK_FAILS(model.partial_fit(on.table(bad)), non_finite_value, "row 17, column 1");
  CHECK_REFUSES(model.partial_fit(on.table(x.leftCols(2))), "have 2 columns, but those before had 3");
  model.partial_fit(Eigen::MatrixX<T>(0, 3)).partial_fit(on.table(bad), vector::Zero(40));
  model.partial_fit(on.table(x.bottomRows(38)));
  CHECK(model.is_fitted());
  CHECK(is_right(model, x));
  CHECK(is_right(model.fit(on.table(x.topRows(9))), x.topRows(9)));
}

TEST_CASE("several threads may ask a partial model for its axes at once", "[pca][parts]") {
  const matrix x = ordinary_table<double>({200, 30});
  const auto model = fit_by(rig<double, cpu_backend, host_space>{serial_cpu()}, 50, x);
  std::vector<const matrix*> seen(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(seen.size());
    for (const matrix*& axes : seen) threads.emplace_back([&] { axes = &model.components(); });
  }
  CHECK(std::ranges::count(seen, &model.components()) == 4);
}

BACKEND_TEST("a source is read once, and its scores stream out", "[pca][parts]") {
  const matrix x = ordinary_table<T>({333, 5});
  for (const vector& weights : {vector(), random_weights(x.rows())}) {
    pca<T, Backend> model({.components = 3, .whiten = true}, budgeted(on.backend, budget_for(60, 5)));
    const auto pipe = table_source<T>(with_skipped_rows(x, weights, not_a_number), weights).once();
    CHECK(is_right(model.fit(pipe), x, weights));
    CHECK(*pipe.reads == x.rows());

    matrix scores;
    model.transform(table_source<T>(x), gather_into<T>(scores));
    CHECK(reference_pca::of(x, model.options(), weights).confirms_scores(report_of(model), x, scores));
  }
}

BACKEND_TEST("a matrix beyond the budget gives the same model", "[pca][parts]") {
  for (const shape size : {shape{700, 5}, {9, 40}}) {
    const matrix x = ordinary_table<T>(size);
    const vector weights = random_weights(x.rows());
    for (const layout how : layouts_in_turn(size.rows)) {
      pca<T, Backend> model({}, budgeted(on.backend, 4000));
      CHECK(is_right(model.fit(on.table(x, how), weights), x, weights));
      CHECK(reference_pca::of(x, {}, weights)
                .confirms_scores(report_of(model), x, model.transform(on.table(x, how))));
    }
  }
  pca<T, Backend> cramped({}, budgeted(on.backend, 4000));
  CHECK_FAILS(cramped.fit(table_source<T>(ordinary_table<T>({99, 40}))), out_of_memory, "budgeted memory");
}

}  // namespace
}  // namespace paraxis::test
