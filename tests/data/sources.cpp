#include "support/sources.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "paraxis/scalers.hpp"
#include "paraxis/stats/describe.hpp"
#include "support/hard_tables.hpp"
#include "support/rig.hpp"

// How sources are read, and the statistics and scalers that take them.
namespace paraxis::test {
namespace {

LARGE_TEST("a source has its table's statistics, with exact quartiles", "[stats][parts]") {
  std::vector<hard_table> tables = hard_tables<T>();
  tables.push_back({"ties", whole_numbers({300, 17}, -2, 2)});
  tables.push_back({"weighted", ordinary_table<T>({301, 3}), random_weights(301)});
  for (const hard_table& table : tables) {
    INFO(table.name);
    const column_statistics whole =
        describe(on.backend, on.table(table.x), {.weights = weights_or_none(table.weights)});
    const index_t budget = std::max(8 * table.x.cols() * table.x.cols(), 4 * table.x.size());
    const column_statistics found =
        describe(budgeted(on.backend, budget), table_source<T>(table.x, table.weights));
    const reference_moments expected(table.x, table.weights);
    const double error = 4 * moment_error(table.x.rows());
    CHECK(found.rows == whole.rows);
    CHECK(near(found.mean, expected.mean, affine(expected.deviation, error), 2 * epsilon<double>));
    CHECK(near(found.deviation, expected.deviation, 0.0, error));
    CHECK(near(found.correlation, expected.correlation(), error));
    CHECK(equal(found.minimum, whole.minimum));
    CHECK(equal(found.lower_quartile, whole.lower_quartile));
    CHECK(equal(found.median, whole.median));
    CHECK(equal(found.upper_quartile, whole.upper_quartile));
  }
}

BACKEND_TEST("quantiles and covariances of a matrix beyond the budget are the same", "[stats][parts]") {
  const matrix x = ordinary_table<T>({500, 3});
  const vector weights = random_weights(x.rows());
  const std::vector<double> many{0, 0.013, 0.1, 0.31, 0.5, 0.77, 0.9, 1};
  const Backend cramped = budgeted(on.backend, 6000);
  for (const layout how : layouts_in_turn(2)) {
    CHECK(equal(quantiles(cramped, on.table(x, how), many), quantiles(on.backend, on.table(x), many)));
    CHECK(near(covariance(cramped, on.table(x, how), {.weights = weights}),
               reference_moments(x, weights).covariance(), 1e-12, 4 * epsilon<T>));
  }
  CHECK_REFUSES(describe(cramped, table_source<T>(x).once()), "more than once");
  CHECK(describe(on.backend, table_source<T>(x).once()).rows == 500);
}

BACKEND_TEST("scalers fit a source, and stream their results", "[scalers][parts]") {
  const matrix x = ordinary_table<T>({211, 4});
  const reference_moments expected(x);
  const Backend cramped = budgeted(on.backend, budget_for(50, 4));
  matrix scaled;
  standard_scaler<T, Backend>({}, cramped)
      .fit(table_source<T>(x))
      .transform(table_source<T>(x), gather_into<T>(scaled));
  const matrix centred = x.rowwise() - expected.mean.transpose();
  CHECK(near(scaled, centred * expected.deviation.cwiseInverse().asDiagonal(), 1e-13, epsilon<T>));
  minmax_scaler<T, Backend>({}, cramped)
      .fit(table_source<T>(x))
      .transform(table_source<T>(x), gather_into<T>(scaled));
  CHECK(equal(scaled.colwise().minCoeff(), 0.0));
  CHECK(near(scaled.colwise().maxCoeff(), 1.0, epsilon<T>));
}

BACKEND_TEST("a fault in a source is named by its place in the whole table", "[parts]") {
  const Backend cramped = budgeted(on.backend, budget_for(20, 3));
  matrix x = random_matrix({200, 3});
  vector weights = vector::Ones(200);
  weights[150] = infinity;
  CHECK_REFUSES(reduce_columns(cramped, table_source<T>(x, weights)), "the weight of row 150 ");
  CHECK_REFUSES(reduce_columns(cramped, table_source<T>(x, vector::Zero(200))),
                "every row has a weight of zero");
  CHECK_REFUSES(reduce_columns(cramped, table_source<T>(matrix(0, 3))), "it has 0 rows and 3 columns");
  CHECK_REFUSES(reduce_columns(cramped, row_source<T>{.cols = 3}), "no function to read with");
  CHECK_REFUSES(reduce_columns(budgeted(on.backend, -1), on.table(x)), "cannot be negative");

  x(171, 0) = x(133, 2) = not_a_number;
  try {
    reduce_columns(cramped, table_source<T>(x));
    FAIL("a NaN was accepted");
  } catch (const non_finite_value& fault) {
    CHECK((fault.row() == 133 && fault.column() == 2));
    CHECK_THAT(fault.what(), contains("row 133, column 2"));
  }
}

BACKEND_TEST("a source that misbehaves ends the call", "[parts]") {
  const Backend cramped = budgeted(on.backend, budget_for(20, 3));
  const matrix x = random_matrix({200, 3});
  const table_source<T> good(x);
  table_source<T> source = good;
  source.read = [&](const row_buffer<T>& room) {
    return *good.reads < 90 ? good.read(room) : throw std::out_of_range("lost");
  };
  CHECK_FAILS(reduce_columns(cramped, source), std::out_of_range, "lost");

  source.read = [](const row_buffer<T>& room) { return room.rows.rows() + 1; };
  CHECK_REFUSES(reduce_columns(cramped, source), "rows into room for");

  for (const index_t change : {-1, 1}) {
    index_t passes = 0;
    const table_source<T> changed(random_matrix({200 + change, 3}));
    source.expected_rows = 200;
    source.rewind = [&] { (++passes > 1 ? changed : good).rewind(); };
    source.read = [&](const row_buffer<T>& room) { return (passes > 1 ? changed : good).read(room); };
    CHECK_REFUSES(describe(cramped, source),
                  "gave 200 rows at first, and then " + std::to_string(200 + change));
  }
}

BACKEND_TEST("a pass over a source reports its progress, and stops soon after it is cancelled", "[parts]") {
  const Backend cramped = budgeted(on.backend, budget_for(20, 3));
  table_source<T> source(random_matrix({2000, 3}));
  source.expected_rows = 2000;
  std::vector<double> fractions;
  reduce_columns(cramped, source, [&](const progress& state) {
    fractions.push_back(state.fraction);
    return true;
  });
  CHECK((fractions.size() > 50 && std::ranges::is_sorted(fractions) && fractions.back() == 1));

  *source.reads = 0;
  CHECK_THROWS_AS(reduce_columns(cramped, source, [](const progress& state) { return state.fraction < 0.1; }),
                  cancelled);
  CHECK(*source.reads < 300);
}

}  // namespace
}  // namespace paraxis::test
