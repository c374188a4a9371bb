#include <concepts>

#include "support/rig.hpp"
#include "support/samples.hpp"

#include "paraxis/primitives/rotations/kernels.hpp"

// A GPU streams a host table in chunks of tens of megabytes. This one spans several, and ends within one.
namespace paraxis::test {
namespace {

constexpr index_t cols = 19;

template <class T>
const sample& large_sample() {
  constexpr index_t rows = 100'000'000 / (cols * sizeof(T));
  static const sample table =
      make_sample<T>({rows, cols}, reading::mapped_and_weighted, map_terms::shift_only);
  return table;
}

template <class T, class Rig>
void check_reductions(const Rig& on, const detail::mapped_table<T>& z, const sample& table) {
  const auto k = on.executor();
  const matrix lengths = length_products(table.magnitudes, table.magnitudes);
  CHECK(are_totals_of(total_columns(k, z, {}), table, sum_error(z.rows())));
  const placed<double> square(shape{cols, cols}, {}, on.on_device);
  for (const precision products : on.precisions()) {
    const double error = sum_error(z.rows(), products);
    CHECK(are_totals_of(syrk_with_totals(k, z, products, square.ref(), {}), table, error));
    k.finish();
    CHECK(near(square.read(), table.gram(), affine(lengths, error)));
  }
  tsqr(k, z, square.ref(), {});
  k.finish();
  CHECK(
      near(cross_product(square.read(), square.read()), table.gram(), affine(lengths, sum_error(z.rows()))));
}

LARGE_TEST("the kernels read and write a table of 100 MB", "[kernels]") {
  const sample& table = large_sample<T>();
  const matrix factor = random_matrix({cols, 3});
  const matrix expected = product(table.z, factor);
  const matrix lengths = length_products(transposed(table.magnitudes), factor);
  // Each type takes one storage order, since a table this large is slow to check.
  const layout how = std::same_as<T, float> ? layout{row_major} : layout{column_major, spacing::misaligned};
  const auto k = on.executor();
  const placed_sample source(on, table, how);
  check_reductions(on, source.z(), table);

  const precision products = on.precisions().back();
  const placed<T> scores(shape{expected.rows(), 3}, {column_major}, false);
  CHECK(table_gemm(k, source.z(), on.resident(factor).cref(), products, nullptr, scores.ref(), {}));
  k.finish();
  CHECK(near(scores.read(), expected, affine(lengths, sum_error(cols, products)), epsilon<T>));

  CHECK(write_table(k, source.z(), source.values.ref(), {}));
  const placed<T> copy(table.size(), {}, on.on_device && !source.values.ref().on_device);
  k.copy(source.values.cref(), copy.ref());
  k.finish();
  CHECK(near(copy.read(), table.z, 0.0, 2 * epsilon<T>));
}

LARGE_TEST("find_non_finite counts rows from the start of a table of 100 MB", "[kernels]") {
  const sample& table = large_sample<T>();
  const index_t row = table.size().rows / 7 * 7 - 7;  // One of positive weight.
  const auto k = on.executor();
  const placed_sample source(on, table);
  CHECK(!find_non_finite(k, source.z()));
  k.copy(on.table(filled({2, 1}, infinity)).cref(), source.values.ref().block(row, 11, 2, 1));
  const auto found = find_non_finite(k, source.z());
  REQUIRE(found);
  CHECK(found->row == row);
  CHECK(found->col == 11);
}

}  // namespace
}  // namespace paraxis::test
