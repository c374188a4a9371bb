#include <cmath>
#include <limits>
#include <set>
#include <utility>
#include <vector>

#include "support/scalar_rig.hpp"

namespace paraxis::test {
namespace {

using pairs = std::vector<index_pair>;

TEST_CASE("each ordering visits every pair once, in steps of disjoint pairs", "[jacobi]") {
  for (const pair_ordering ordering : {pair_ordering::round_robin, pair_ordering::cyclic}) {
    for (index_t size = 0; size < 40; ++size) {
      std::set<std::pair<index_t, index_t>> seen;
      bool is_sound = true;
      for (const pairs& step : pair_steps(ordering, size)) {
        std::set<index_t> busy;
        for (const auto [first, second] : step) {
          is_sound &= 0 <= first && first < second && second < size && seen.emplace(first, second).second;
          is_sound &= busy.insert(first).second && busy.insert(second).second;
        }
      }
      CAPTURE(name_of(ordering), size);
      CHECK(is_sound);
      CHECK(std::ssize(seen) == size * (size - 1) / 2);
    }
  }
}

TEST_CASE("the round robin is Brent and Luk's, and the cyclic ordering keeps each index's order",
          "[jacobi]") {
  const auto steps = pair_steps(pair_ordering::round_robin, 8);
  REQUIRE(steps.size() == 7);
  CHECK(steps[0] == pairs{{0, 1}, {2, 3}, {4, 5}, {6, 7}});
  CHECK(steps[1] == pairs{{0, 3}, {1, 5}, {2, 7}, {4, 6}});
  CHECK(steps[2] == pairs{{0, 5}, {3, 7}, {1, 6}, {2, 4}});
  CHECK(pair_steps(pair_ordering::round_robin, 7).size() == 7);
  CHECK(pair_steps(pair_ordering::cyclic, 4) ==
        std::vector<pairs>{{{0, 1}}, {{0, 2}}, {{0, 3}, {1, 2}}, {{1, 3}}, {{2, 3}}});
}

TEMPLATE_TEST_CASE("single rotations are right where squares are out of range", "[givens]", float, double,
                   long double) {
  using limits = std::numeric_limits<TestType>;
  for (const TestType unit : {TestType{1}, limits::max() / 8, limits::denorm_min()}) {
    const givens<TestType> turn = make_givens(-3 * unit, 4 * unit);
    CHECK(turn.cosine == Approx(-0.6));
    CHECK(turn.sine == Approx(0.8));
  }
  CHECK(make_givens<TestType>(0, 0).cosine == 1);
  CHECK_REFUSES(make_givens<TestType>(1, limits::infinity()), "finite");
  for (const TestType unit : {TestType{1}, limits::max() / 8, limits::denorm_min()}) {
    // [5 2; 2 2] has the eigenvector (2, 1).
    const givens<TestType> turn = make_jacobi_rotation(5 * unit, 2 * unit, 2 * unit);
    CHECK(turn.cosine == Approx(2 / std::sqrt(5)));
    CHECK(turn.sine == Approx(1 / std::sqrt(5)));
  }
}

BACKEND_TEST("many rotations at once do what each would do alone", "[givens]") {
  const shape size{37, 141};
  const matrix a = rounded<T>(random_matrix(size));
  const pairs step = pair_steps(pair_ordering::round_robin, size.rows)[5];
  for (const layout how : every_layout) {
    CAPTURE(how);
    const auto rows = on.table(a, how);
    const std::vector<givens<T>> turns = make_givens(on.backend, rows, step, 2);
    matrix expected = a;
    for (index_t i = 0; i < std::ssize(step); ++i) {
      const auto [first, second] = step[i];
      for (index_t col = 0; col < size.cols; ++col) {
        expected(first, col) = turns[i].cosine * a(first, col) + turns[i].sine * a(second, col);
        expected(second, col) = turns[i].cosine * a(second, col) - turns[i].sine * a(first, col);
      }
      CHECK(std::abs(expected(second, 2)) <= 2 * epsilon<T>);
    }
    rotate_rows(on.backend, rows, step, turns);
    CHECK(near(rows.read(), expected, 2 * epsilon<T>));
    const auto columns = on.table(transposed(a), how);
    rotate_columns(on.backend, columns, step, turns);
    CHECK(near(transposed(columns.read()), expected, 2 * epsilon<T>));
  }

  const auto table = on.table(a);
  const std::vector<givens<T>> two(2);
  CHECK_REFUSES(rotate_rows(on.backend, table, {{0, 1}, {1, 2}}, two), "index 1 comes twice");
  CHECK_REFUSES(rotate_rows(on.backend, table, {{0, 1}, {2, 37}}, two), "there are 37 rows");
  CHECK_REFUSES(rotate_columns(on.backend, table, {{0, 1}}, two), "2 rotations for 1 pairs");
}

SCALAR_TEST(all, "the off-diagonal norm is right in any units", "[jacobi]") {
  for (const hardness kind : {hardness::random, hardness::tiny, hardness::huge}) {
    const auto a = hard<T>(kind, {150, 9});
    exact off = a;
    for (index_t i = 0; i < 9; ++i) off(i, i) = 0;
    CHECK(std::abs(off_diagonal_norm(backend, a) / off.norm() - 1) <= 8 * detail::epsilon_of<T>);
  }
}

SCALAR_TEST(only_double, "a sweep of a small matrix is the textbook's", "[jacobi]") {
  for (const pair_ordering ordering : {pair_ordering::round_robin, pair_ordering::cyclic}) {
    matrix swept = random_matrix({21, 7});
    matrix expected = swept;
    for (const pairs& step : pair_steps(ordering, 7)) {
      for (const auto [i, j] : step) {
        const vector x = expected.col(i);
        const vector y = expected.col(j);
        const double angle = std::atan(2 * x.dot(y) / (x.dot(x) - y.dot(y))) / 2;
        expected.col(i) = std::cos(angle) * x + std::sin(angle) * y;
        expected.col(j) = std::cos(angle) * y - std::sin(angle) * x;
      }
    }
    CHECK(jacobi_sweep(backend, swept, ordering));
    CHECK(close(swept, expected, 1e-12));
  }
}

SCALAR_TEST(all, "sweeps keep A V, and end with orthogonal columns", "[jacobi]") {
  const shape size{75, 51};
  const auto a = ordinary<T>(size);
  auto swept = a;
  auto v = exact::identity(size.cols).as<T>();
  int sweeps = 0;
  while (sweeps < 20 &&
         jacobi_sweep(backend, swept, v, turn % 2 == 0 ? pair_ordering::cyclic : pair_ordering::round_robin))
    ++sweeps;
  CHECK((sweeps > 2 && sweeps < 12));
  CHECK(factorizes(a, exact::identity(size.rows), swept, v, promised_error<T>(size)));
  exact unit_columns = swept;
  for (index_t col = 0; col < size.cols; ++col) {
    const long double norm = unit_columns.block(0, col, {size.rows, 1}).norm();
    for (index_t row = 0; row < size.rows; ++row) unit_columns(row, col) /= norm;
  }
  CHECK(orthonormal(unit_columns, promised_error<T>(size)));
  CHECK_REFUSES(jacobi_sweep(backend, swept, swept), "overlaps");
}

}  // namespace
}  // namespace paraxis::test
