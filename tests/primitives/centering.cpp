#include "paraxis/primitives/reductions/centering.hpp"

#include <limits>

#include "support/rig.hpp"

namespace paraxis::test {
namespace {

matrix standardized(matrix x, const vector& mean, const vector& scale) {
  for (index_t col = 0; col < x.cols(); ++col) {
    for (index_t row = 0; row < x.rows(); ++row) {
      x(row, col) = static_cast<double>((static_cast<long double>(x(row, col)) - mean[col]) / scale[col]);
    }
  }
  return x;
}

/// A difference, a reciprocal and a product in double, then one rounding to T and one of the reference.
template <class T>
constexpr double mapping_error = 2 * epsilon<double> + epsilon<T> / 2;

BACKEND_TEST("center_and_scale fills a result, a view or the table itself", "[centering]") {
  index_t turn = 0;
  for (const shape size : {shape{1, 1}, {1, 9}, {9, 1}, {129, 33}, {700, 7}}) {
    const matrix x = rounded<T>(affine(random_matrix(size), 1, 3e4));
    const vector mean = affine(random_matrix({size.cols, 1}, 2), 0.1, 3e4);  // With more digits than a float.
    const vector scale = random_matrix({size.cols, 1}, 3);
    const matrix expected = standardized(x, mean, scale);
    for (const layout how : layouts_in_turn(turn++)) {
      CAPTURE(size, how);
      const auto table = on.table(x, how);
      CHECK(near(center_and_scale(on.backend, table, mean, scale), expected, 0.0, mapping_error<T>));
      const auto out = on.output(size, every_layout[turn]);
      center_and_scale(on.backend, table, mean, scale, out);
      CHECK(near(out.read(), expected, 0.0, mapping_error<T>));
      CHECK(equal(table.read(), x));
      center_and_scale(on.backend, table, mean, scale, table);
      CHECK(near(table.read(), expected, 0.0, mapping_error<T>));
    }
  }
}

BACKEND_TEST("center subtracts a mean given as any vector", "[centering]") {
  const auto x = on.table(matrix{{1, 20}, {3, 50}});
  const matrix expected{{-1, -15}, {1, 15}};
  CHECK(equal(center(on.backend, x, Eigen::RowVector2f(2, 35)), expected));
  const auto out = on.output({2, 2}, {column_major, spacing::padded});
  center(on.backend, x, Eigen::Array2i(2, 35), out);
  CHECK(equal(out.read(), expected));
  CHECK(equal(center(on.backend, x, matrix{{1, 20}, {3, 50}}.colwise().mean()), expected));
}

BACKEND_TEST("centring a table of no rows gives no rows", "[centering]") {
  CHECK(equal(center(on.backend, Eigen::MatrixX<T>(0, 2), vector{{1, 2}}), matrix(0, 2)));
}

BACKEND_TEST("center_and_scale gives any result that is in range", "[centering]") {
  using limits = std::numeric_limits<T>;
  const double huge = limits::max();
  const double tiny = limits::denorm_min();
  const matrix x =
      rounded<T>(matrix{{huge, 6 * tiny, huge, huge, huge, 0.6 * huge}, {-huge, 0, huge, 0, 0, 0}});
  const vector mean{{-huge, 2 * tiny, huge, -huge, -0.2 * huge, 0}};
  const vector scale{{huge, 2 * tiny, tiny, 4, -1.5, 0.75}};
  CHECK(near(center_and_scale(on.backend, on.table(x), mean, scale), standardized(x, mean, scale), 0.0,
             mapping_error<T>));
}

BACKEND_TEST("center_and_scale refuses what it cannot compute", "[centering]") {
  const auto x = on.table(matrix{{1, 2}, {3, 4}, {5, 6}});
  const auto with = [&](const vector& mean, const vector& scale) {
    return center_and_scale(on.backend, x, mean, scale);
  };
  const vector ones{{1, 1}};
  CHECK_REFUSES(with(vector{{1, 2, 3}}, ones), "the table has 2 columns, but the mean has 3 entries");
  CHECK_REFUSES(with(ones, vector{{1, 2, 3}}), "the table has 2 columns, but the scale has 3 entries");
  CHECK_REFUSES(with(ones, vector{{1, 0}}), "column 1 (counting from 0) has a mean of 1 and a scale of 0");
  CHECK_REFUSES(with(vector{{infinity, 1}}, ones), "column 0 (counting from 0) has a mean of inf");
  CHECK_REFUSES(with(ones, vector{{1, not_a_number}}), "both must be finite");
  CHECK_REFUSES(with(ones, vector{{1, std::numeric_limits<T>::min()}}),
                detail::concat("the result overflows ", detail::scalar_name<T>));
  CHECK_REFUSES(center(on.backend, x, ones, on.output({2, 3})), "the output must be 3 x 2, not 2 x 3");
  CHECK_REFUSES(center(on.backend, on.table(filled({1, 4}, 0)), filled({2, 2}, 1)), "must be vectors");

  const matrix_view<T, Space> top(x.data(), 2, 2, row_major);
  const matrix_view<T, Space> bottom(x.data() + 2, 2, 2, row_major);
  const matrix_view<T, Space> turned(x.data(), 2, 2, column_major);
  CHECK_REFUSES(center(on.backend, top, ones, bottom), "the output overlaps the input");
  CHECK_REFUSES(center(on.backend, top, ones, turned), "the output overlaps the input");
}

BACKEND_TEST("a table that cannot be centred in place is left as it was", "[centering]") {
  matrix x = rounded<T>(random_matrix({300, 3}));
  x(299, 1) = infinity;
  const auto infinite = on.table(x);
  const vector ones{{1, 1, 1}};
  CHECK_FAILS(center(on.backend, infinite, ones), non_finite_value, "at row 299, column 1 ");
  CHECK_FAILS(center(on.backend, infinite, ones, infinite), non_finite_value, "at row 299, column 1 ");
  CHECK(equal(infinite.read(), x));
  const auto undefined = on.table(matrix{{1, 1, 1}, {1, 1, not_a_number}, {1, 1, 1}});
  CHECK_FAILS(center(on.backend, undefined, ones, undefined), non_finite_value, "at row 1, column 2 ");
  CHECK(equal(undefined.read().row(0), 1));

  x(299, 1) = std::numeric_limits<T>::max();
  const auto huge = on.table(x);
  CHECK_REFUSES(center_and_scale(on.backend, huge, ones, vector{{1, 0.5, 1}}, huge), "the result overflows");
  CHECK(equal(huge.read(), x));
}

}  // namespace
}  // namespace paraxis::test
