#include "paraxis/primitives/sparse/sparse_table.hpp"

#include "support/rig.hpp"

namespace paraxis::test {
namespace {

using long_block = Eigen::MatrixX<long double>;

/// Standardised, and weighted to a total of 1.
long_block standardized_exactly(const matrix& x, const vector& weights) {
  Eigen::VectorX<long double> shares = Eigen::VectorX<long double>::Ones(x.rows());
  if (weights.size() > 0) shares = weights.cast<long double>();
  shares /= shares.sum();
  long_block z = with_skipped_rows(x, shares.cast<double>(), 0).cast<long double>();
  index_t heaviest = 0;
  shares.maxCoeff(&heaviest);
  for (index_t col = 0; col < z.cols(); ++col) {
    z.col(col).array() -= static_cast<long double>(x(heaviest, col));
    z.col(col).array() -= shares.dot(z.col(col));
    z.col(col).array() *= shares.array().sqrt();
    if (z.col(col).norm() > 0) z.col(col).normalize();
  }
  return z;
}

/// Checks the moments and all three products at once: wrong moments would give another Z.
template <class T, class Backend, class Space>
void check_products(const rig<T, Backend, Space>& on, const matrix& x, const vector& weights,
                    sparse_layout how, index_t width, index_t budget = 0) {
  CAPTURE(how, width, budget);
  const auto view = on.sparse(x, how);
  const row_weights held = weights_or_none(weights);
  detail::sparse_table<T, detail::executor_of<Backend>> table({on.executor(), {}, budget},
                                                              {ref_of(view), detail::ref_of(held)});
  const detail::column_summary summary = table.moments({});
  std::vector<detail::column_map> maps;
  for (const detail::column_moment& column : summary.columns)
    maps.push_back(column.centred(column.mean_square > 0 ? 1 / std::sqrt(column.mean_square) : 1));
  const detail::table_operator z = table.mapped(maps, summary.weight);
  const long_block exact = standardized_exactly(x, weights);

  const auto check = [&](const detail::block_product& product, const matrix& in, const long_block& expected) {
    const auto out =
        on.resident(filled({expected.rows(), width}, not_a_number), {column_major, spacing::padded});
    product(on.resident(in, {column_major, spacing::misaligned}).cref(), out.ref());
    on.executor().finish();
    CHECK(near(out.read(), expected.cast<double>(),
               1e-13 * std::max(1.0, static_cast<double>(expected.col(0).norm()))));
  };
  const matrix v = random_matrix({x.cols(), width}, 2);
  const matrix y = random_matrix({x.rows(), width}, 3);
  const long_block scores = exact * v.cast<long double>();
  check(z.apply, v, scores);
  check(z.adjoint, y, exact.transpose() * y.cast<long double>());
  check(z.gram, v, exact.transpose() * scores);

  const auto formed = on.resident(filled({x.cols(), x.cols()}, not_a_number));
  on.executor().copy(z.gram_matrix.form({}).cref(), formed.ref());
  on.executor().finish();
  CHECK(near(formed.read(), exact.cast<double>().transpose() * exact.cast<double>(), z.gram_matrix.rounding));
}

BACKEND_TEST("a sparse table's products are those of the dense one, however it is stored", "[sparse]") {
  const matrix x = skewed_counts({61, 23}, 0.2);
  const vector weights = random_weights(x.rows());
  index_t width = 1;
  for (const sparse_layout how : every_sparse_layout) {
    check_products(on, x, {}, how, width);
    check_products(on, with_skipped_rows(x, weights, not_a_number), weights, how, width + 2, 2000);
    width += 5;
  }
  check_products(on, filled({4, 3}, 0), {}, {}, 2);
}

LARGE_TEST("long rows and long columns of a sparse table are cut into pieces", "[sparse]") {
  matrix wide = skewed_counts({24, 1100}, 0.05);
  wide.row(7) = rounded<T>(random_matrix({1, wide.cols()}));
  check_products(on, wide, {}, {}, 16);

  matrix tall = skewed_counts({140'000, 9}, 0.6);
  tall.col(2) = rounded<T>(random_matrix({tall.rows(), 1}));
  check_products(on, tall, random_weights(tall.rows()), {row_major, true}, 3);
}

BACKEND_TEST("offsets and scales cost a sparse table no digits", "[sparse]") {
  constexpr bool is_float = std::same_as<T, float>;
  matrix x = skewed_counts({40, 12}, 0.3);
  x.col(1).array() += is_float ? 1e7 : 1e15;
  x.col(2).setConstant(0.1F);
  check_products(on, x, {}, {}, 3);

  INFO("with zeros in rows of little weight");
  vector weights = random_weights(x.rows());
  x(1, 1) = x(1, 2) = 0;
  weights(1) = 1e-30;
  check_products(on, x, weights, {}, 3, 2000);

  INFO("near the ends of the range");
  x.col(3) *= is_float ? 0x1p120 : 0x1p1015;
  x.col(4) *= is_float ? 0x1p-140 : 0x1p-1060;
  x.col(1) *= is_float ? 0x1p100 : 0x1p970;
  check_products(on, x, weights, {}, 3);
}

}  // namespace
}  // namespace paraxis::test
