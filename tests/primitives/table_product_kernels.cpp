#include <algorithm>
#include <vector>

#include "paraxis/primitives/correlation/symmetric_update.hpp"
#include "support/rig.hpp"
#include "support/samples.hpp"

namespace paraxis::test {
namespace {

using detail::unmapped;

BACKEND_TEST("scatter gives a symmetric Z'Z and the totals, in either precision", "[kernels]") {
  const auto k = on.executor();
  for (const sample& table : awkward_samples<T>(map_terms::shift_only)) {
    const matrix lengths = length_products(table.magnitudes, table.magnitudes);
    for (const layout how : table.layouts) {
      const placed_sample source(on, table, how);
      for (const precision products : on.precisions()) {
        CAPTURE(table, how, products == precision::single);
        const placed<double> out(shape{lengths.rows(), lengths.cols()}, {}, on.on_device);
        const auto totals = syrk_with_totals(k, source.z(), products, out.ref(), {});
        k.finish();
        const matrix found = out.read();
        const double error = sum_error(table.size().rows, products);
        CHECK(near(found, table.gram(), affine(lengths, error)));
        CHECK(equal(found, transposed(found)));
        CHECK(are_totals_of(totals, table, error));
      }
    }
  }
}

BACKEND_TEST("scatter keeps a long sum of float products in double", "[kernels]") {
  // Equal terms round the same way each time, so a sum in float would be off by thousands of its epsilons.
  const matrix x = rounded<T>(filled({50000, 17}, 0.7));
  for (const precision products : on.precisions()) {
    const auto k = on.executor();
    const placed<double> out(shape{17, 17}, {}, on.on_device);
    const auto totals = syrk_with_totals(k, unmapped(on.table(x).cref()), products, out.ref(), {});
    k.finish();
    const double error = products == precision::single ? sum_error(50000, products) : 50000 * epsilon<double>;
    CHECK(near(out.read(), 50000 * x(0, 0) * x(0, 0), 0.0, error));
    CHECK(near(totals[16].sum, 50000 * x(0, 0), 0.0, error));
  }
}

template <class T, class K>
void check_gram(const K& k, const detail::mapped_table<T>& z, const matrix& expected,
                const matrix& magnitudes) {
  const placed<double> out(shape{z.cols(), z.cols()}, {}, K::on_device);
  table_syrk(k, z, out.ref(), {});
  k.finish();
  const matrix found = out.read();
  CHECK(near(found, expected, affine(length_products(magnitudes, magnitudes), sum_error(z.rows()))));
  CHECK(equal(found, transposed(found)));
}

BACKEND_TEST("gram gives Z'Z in double for any maps", "[kernels]") {
  for (const sample& table : awkward_samples<T>()) {
    for (const layout how : table.layouts) {
      CAPTURE(table, how);
      const placed_sample<T> source(table, how, on.on_device, on.on_device);
      check_gram(on.executor(), source.z(), table.gram(), table.magnitudes);
    }
  }
}

BACKEND_TEST("gram of a transposed table gives the products of its rows", "[kernels]") {
  index_t turn = 0;
  for (const shape size : {shape{1, 5}, {3, 9001}, {17, 1}, {33, 700}, {65, 129}, {129, 64}, {241, 17}}) {
    const sample table = make_sample<T>(size, every_reading[turn % 3], map_terms::all, turn / 2);
    const matrix expected = product(table.z, transposed(table.z));
    for (const layout how : table.layouts) {
      CAPTURE(table, how);
      const placed_sample<T> source(table, how, on.on_device, on.on_device);
      check_gram(on.executor(), source.z().transposed(), expected, transposed(table.magnitudes));
    }
    ++turn;
  }
}

/// (Z or Z') * factor, with the result's columns mapped or not.
struct product_case {
  sample table;
  matrix factor;
  matrix maps;
  matrix expected;
  matrix magnitudes;
};

product_case with_factor(sample table, bool is_transposed, index_t width, bool maps_result) {
  const matrix terms = is_transposed ? table.z : transposed(table.z);
  const matrix factor = random_matrix({terms.rows(), width}, 7);
  matrix expected = cross_product(terms, factor);
  matrix magnitudes =
      length_products(is_transposed ? table.magnitudes : transposed(table.magnitudes), factor);
  matrix maps(4, maps_result ? width : 0);
  for (index_t col = 0; col < maps.cols(); ++col) {
    const detail::column_map map{col % 2 == 0 ? 2 : 0.5, 0.25, 1 / (1.0 + col), -0.125};
    maps.col(col) << map.prescale, map.origin, map.factor, map.offset;
    const double slope = map.prescale * map.factor;
    expected.col(col) = affine(expected.col(col), slope, map(0));
    magnitudes.col(col) = affine(magnitudes.col(col), slope, map.origin * map.factor - map.offset);
  }
  return {std::move(table), factor, maps, expected, magnitudes};
}

template <class T>
std::vector<product_case> product_cases(bool is_transposed) {
  struct sizes {
    index_t rows;
    index_t inner;
    index_t width;
  };
  constexpr sizes every_size[] = {{1, 1, 1},      {300, 1, 5},    {1000, 3, 2},   {257, 7, 200},
                                  {129, 33, 33},  {257, 100, 1},  {700, 64, 16},  {65, 129, 65},
                                  {130, 300, 17}, {70, 241, 130}, {127, 65, 100}, {3, 30011, 7},
                                  {33, 4099, 30}, {10007, 17, 3}, {1100, 530, 9}};
  std::vector<product_case> cases;
  index_t turn = 0;
  for (const auto [rows, inner, width] : every_size) {
    const shape stored = is_transposed ? shape{inner, rows} : shape{rows, inner};
    for (const reading kind : every_reading) {
      sample table = make_sample<T>(stored, kind, map_terms::all, turn++);
      cases.push_back(with_factor(std::move(table), is_transposed, width, cases.size() % 2 == 0));
    }
    ++turn;
  }
  return cases;
}

template <class U, class T, class Rig>
void check_product(const Rig& on, const detail::mapped_table<T>& z, const product_case& wanted,
                   index_t turn) {
  const layout factor_layout = every_layout[turn % 5];
  const layout out_layout = every_layout[turn % 7 % 6];
  const auto k = on.executor();
  const placed<double> factor = on.resident(wanted.factor, factor_layout);
  const bool has_maps = wanted.maps.size() > 0;
  const placed<double> maps = on.resident(has_maps ? wanted.maps : filled({1, 1}, 0), {column_major});
  const auto* result_maps = has_maps ? reinterpret_cast<const detail::column_map*>(maps.data()) : nullptr;
  for (const precision products : on.precisions()) {
    for (const bool to_device : on.memories()) {
      CAPTURE(factor.cols(), factor_layout, has_maps, products == precision::single);
      CAPTURE(detail::scalar_name<U>, out_layout, to_device);
      const placed<U> out(shape{z.rows(), factor.cols()}, out_layout, to_device);
      CHECK(table_gemm(k, z, factor.cref(), products, result_maps, out.ref(), {}));
      k.finish();
      const matrix allowed = affine(wanted.magnitudes, sum_error(z.cols(), products));
      CHECK(near(out.read(), wanted.expected, allowed, epsilon<U>));
    }
  }
  if (has_maps || z.values.on_device != on.on_device) return;
  const placed<double> out(shape{z.rows(), factor.cols()}, out_layout, on.on_device);
  thin_gemm(k, z, factor.cref(), out.ref());
  k.finish();
  const double error = sum_error(z.cols()) + (std::same_as<T, float> ? 1e-11 : 0);
  CHECK(near(out.read(), wanted.expected, affine(wanted.magnitudes, error), epsilon<double>));
}

template <class T, class Rig>
void check_products(const Rig& on, const std::vector<product_case>& cases, bool is_transposed) {
  index_t turn = 0;
  for (const product_case& wanted : cases) {
    for (const layout how : wanted.table.layouts) {
      CAPTURE(wanted.table, how);
      const placed_sample source(on, wanted.table, how);
      const detail::mapped_table<T> z = is_transposed ? source.z().transposed() : source.z();
      if (++turn % 11 < 6) {
        check_product<T>(on, z, wanted, turn);
      } else {
        check_product<double>(on, z, wanted, turn);
      }
    }
  }
}

BACKEND_TEST("multiply gives a table times a factor", "[kernels]") {
  static const std::vector<product_case> cases = product_cases<T>(false);
  check_products<T>(on, cases, false);
}

BACKEND_TEST("multiply gives a transposed table times a factor", "[kernels]") {
  static const std::vector<product_case> cases = product_cases<T>(true);
  check_products<T>(on, cases, true);
}

BACKEND_TEST("multiply says when its result is not finite", "[kernels]") {
  const placed<double> factor = on.resident(filled({33, 5}, 4));
  for (const double last : {not_a_number, infinity, double{std::numeric_limits<T>::max()}}) {
    matrix x = random_matrix({130, 33});
    x(129, 32) = last;
    for (const precision products : on.precisions()) {
      CAPTURE(last, products == precision::single);
      CHECK(!table_gemm(on.executor(), unmapped(on.table(x).cref()), factor.cref(), products, nullptr,
                        on.output({130, 5}).ref(), {}));
    }
  }
}

matrix random_symmetric(index_t size, std::uint64_t seed) {
  const matrix x = random_matrix({size, size}, seed);
  return x + transposed(x);
}

RESIDENT_TEST("update adds and scales, and keeps a matrix symmetric to the bit", "[kernels]") {
  for (const index_t size : {1, 7, 65, 300}) {
    CAPTURE(size);
    const matrix start = random_symmetric(size, 1);
    const matrix addend = random_symmetric(size, 2);
    const matrix outer = random_matrix({1, size}, 3);
    const matrix factors = random_matrix({1, size}, 4);
    const auto updated = [&](const detail::symmetric_update& change) {
      const auto k = on.executor();
      const placed<double> symmetric = on.resident(start);
      update_symmetric(k, symmetric.ref(), change);
      k.finish();
      return symmetric.read();
    };
    CHECK(equal(updated({}), start));
    CHECK(equal(updated({.addend = on.resident(addend).cref()}), start + addend));

    const matrix found = updated({.addend = on.resident(addend).cref(),
                                  .outer = on.resident(outer).data(),
                                  .outer_weight = -0.5,
                                  .factors = on.resident(factors).data()});
    const matrix sum = start + addend + affine(cross_product(outer, outer), -0.5);
    CHECK(near(found, sum.cwiseProduct(cross_product(factors, factors)), 4.5 * sum_error(3)));
    CHECK(equal(found, transposed(found)));
  }
}

RESIDENT_TEST("update keeps correlations within 1, and makes their diagonal exact", "[kernels]") {
  const auto k = on.executor();
  const placed<double> symmetric =
      on.resident(matrix{{0.99, 1.01, -1.01}, {1.01, 1.01, 0.5}, {-1.01, 0.5, 0}});
  update_symmetric(k, symmetric.ref(), {.is_correlation = true});
  k.finish();
  CHECK(equal(symmetric.read(), matrix{{1, 1, -1}, {1, 1, 0.5}, {-1, 0.5, 0}}));
}

RESIDENT_TEST("pack_triangle lists the upper triangle column by column", "[kernels]") {
  for (const index_t size : {1, 7, 65, 300}) {
    const matrix symmetric = random_symmetric(size, 1);
    std::vector<double> expected;
    for (index_t col = 0; col < size; ++col)
      std::copy_n(&symmetric(0, col), col + 1, std::back_inserter(expected));
    const auto k = on.executor();
    const placed<double> source = on.resident(symmetric);
    const placed<double> packed(shape{1, std::ssize(expected)}, {row_major, spacing::padded}, on.on_device);
    pack_triangle(k, source.cref(), packed.data());
    k.finish();
    CHECK(equal(transposed(packed.read()), expected));
  }
}

}  // namespace
}  // namespace paraxis::test
