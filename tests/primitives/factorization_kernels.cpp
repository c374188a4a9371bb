#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "paraxis/core/random.hpp"
#include "paraxis/svd/spectrum.hpp"
#include "support/rig.hpp"
#include "support/samples.hpp"

namespace paraxis::test {
namespace {

matrix below_diagonal(const matrix& x) {
  return x.triangularView<Eigen::StrictlyLower>();
}

matrix diagonal_of(const numbers& values) {
  return vector(values.values).asDiagonal();
}

template <class T, class K>
matrix triangle_of(const K& k, const detail::mapped_table<T>& z) {
  const placed<double> out(shape{z.cols(), z.cols()}, {}, K::on_device);
  tsqr(k, z, out.ref(), {});
  k.finish();
  matrix r = out.read();
  CHECK(equal(below_diagonal(r), 0.0));
  return r;
}

void check_triangle(const matrix& r, const matrix& gram, const matrix& magnitudes) {
  const double error = factorization_error(r.cols()) + sum_error(magnitudes.rows());
  CHECK(near(cross_product(r, r), gram, affine(length_products(magnitudes, magnitudes), error)));
}

BACKEND_TEST("qr_triangle gives an upper triangle R with R'R = Z'Z", "[kernels]") {
  index_t turn = 0;
  for (const sample& table : awkward_samples<T>()) {
    // The widest tables cost the most to check, so they take one reading each.
    if (++turn % 3 != 0 && table.size().cols > 100) continue;
    const layout how = table.layouts[turn % 2];
    CAPTURE(table, how);
    check_triangle(triangle_of(on.executor(), placed_sample(on, table, how).z()), table.gram(),
                   table.magnitudes);
  }
}

LARGE_TEST("qr_triangle merges the triangles of many rows, with columns that repeat", "[kernels]") {
  for (const shape size : {shape{70'001, 3}, {9001, 17}, {4001, 100}, {2101, 256}, {601, 257}}) {
    CAPTURE(size);
    matrix x = rounded<T>(random_matrix(size));
    for (index_t col = 2; col < size.cols; col += 2) std::copy_n(&x(0, 0), size.rows, &x(0, col));
    check_triangle(triangle_of(on.executor(), detail::unmapped(on.table(x).cref())), cross_product(x, x), x);
  }
}

BACKEND_TEST("qr_triangle reads a transposed table", "[kernels]") {
  for (const shape size : {shape{1, 5}, {3, 9001}, {17, 4}, {33, 700}, {65, 129}}) {
    const sample table = make_sample<T>(size, reading::mapped_and_weighted, map_terms::all, size.cols);
    const matrix gram = product(table.z, transposed(table.z));
    for (const layout how : table.layouts) {
      CAPTURE(table, how);
      const matrix r = triangle_of(on.executor(), placed_sample(on, table, how).z().transposed());
      check_triangle(r, gram, transposed(table.magnitudes));
    }
  }
}

std::vector<double> roots_of(std::vector<double> squares) {
  for (double& value : squares) value = std::sqrt(value);
  return squares;
}

RESIDENT_TEST("a QR triangle keeps the singular values that a Gram matrix loses", "[kernels]") {
  for (const shape size : {shape{40, 7}, {5000, 17}}) {
    CAPTURE(size);
    const vector values = falling(size.cols, 1e12);
    const auto table = on.table(with_singular_values(size, values));
    const auto k = on.executor();
    const auto found = detail::spectrum_by_qr(k, detail::unmapped(table.cref()));
    CHECK(near(roots_of(found.values), values, factorization_error(size.cols) + sum_error(size.rows)));
  }
}

/// A matrix, and its eigenvalues or singular values in descending order.
struct known_spectrum {
  std::string name;
  vector values;
  matrix square;
};

/// `make` turns values into a matrix. The sizes lie on both sides of where back ends change their method.
std::vector<known_spectrum> spectra(double lowest, const std::function<matrix(const vector&)>& make) {
  std::vector<known_spectrum> cases;
  const auto add = [&](const char* name, const vector& values) {
    cases.push_back({detail::concat(name, ", size ", values.size()), values, make(values)});
  };
  for (const index_t size : {1, 2, 3, 7, 17, 33, 64, 65, 100, 129, 241}) {
    add("evenly spread", affine(vector::LinSpaced(size, 0, 1), lowest - 1, 1));
  }
  for (const index_t size : {4, 33, 101}) {
    add("graded", falling(size, 1e15));
    add("all equal", filled({size, 1}, 1));
    add("zero", filled({size, 1}, 0));
    vector half_rank = filled({size, 1}, 0);
    half_rank.head(size / 2).setOnes();
    add("half rank", half_rank);
  }
  const vector values = falling(9, 100);
  cases.push_back({"diagonal, ascending", values, diagonal_of(values.reverse())});
  return cases;
}

RESIDENT_TEST("eigh gives descending eigenvalues, and orthonormal eigenvectors as rows", "[kernels]") {
  static const std::vector<known_spectrum> cases = spectra(-0.5, [](const vector& values) {
    const matrix q = orthonormal_columns({values.size(), values.size()});
    const matrix square = product(product(q, diagonal_of(values)), transposed(q));
    return affine(square + transposed(square), 0.5);
  });
  for (const known_spectrum& known : cases) {
    INFO(known.name);
    const auto k = on.executor();
    const placed<double> square = on.resident(known.square);
    const std::vector<double> values = syev(k, square.ref(), true);
    k.finish();
    const matrix vectors = transposed(square.read());
    const double error = factorization_error(vectors.rows());
    CHECK(std::is_sorted(values.rbegin(), values.rend()));
    CHECK(near(values, known.values, error));
    CHECK(has_orthonormal_columns(vectors, error));
    CHECK(near(cross_product(known.square, vectors), product(vectors, diagonal_of(known.values)), error));
  }
}

RESIDENT_TEST("a triangle's spectrum descends, and has orthonormal right vectors as rows", "[kernels]") {
  static const std::vector<known_spectrum> cases = spectra(0.01, [](const vector& values) {
    return with_singular_values({values.size(), values.size()}, values);
  });
  for (const known_spectrum& known : cases) {
    INFO(known.name);
    const auto k = on.executor();
    const placed<double> square = on.resident(known.square);
    const auto found = detail::spectrum_of_triangle(k, detail::resident_copy(k, square.cref()));
    const std::vector<double> values = roots_of(found.values);
    k.copy(found.vectors.cref(), square.ref());
    k.finish();
    const matrix vectors = transposed(square.read());
    const double error = factorization_error(vectors.rows());
    CHECK(std::is_sorted(values.rbegin(), values.rend()));
    CHECK(values.back() >= 0);
    CHECK(near(values, known.values, error));
    CHECK(has_orthonormal_columns(vectors, error));
    const matrix images = product(known.square, vectors);
    CHECK(near(cross_product(images, images), diagonal_of(known.values.cwiseAbs2()), 2 * error));
  }
}

template <class Rig>
void check_basis(const Rig& on, const matrix& x, storage_order order) {
  CAPTURE(x.rows(), x.cols(), order == row_major);
  const auto k = on.executor();
  const placed<double> tall = on.resident(x, {order});
  orthonormal_basis(k, tall.ref());
  k.finish();
  const matrix q = tall.read();
  const double error = factorization_error(x.cols()) + sum_error(x.rows());
  CHECK(has_orthonormal_columns(q, error));
  // Each column of x lies in the span of as many of Q's: x = Q R, with R upper triangular.
  const matrix r = cross_product(q, x).triangularView<Eigen::Upper>();
  CHECK(near(product(q, r), x, affine(length_products(filled({1, x.rows()}, 1), x), error)));
}

RESIDENT_TEST("orthonormal_basis gives the Q of a QR factorisation", "[kernels]") {
  for (const shape size : {shape{1, 1}, {9, 1}, {7, 7}, {100, 17}, {5001, 30}, {129, 33}, {300, 100}}) {
    for (const storage_order order : {row_major, column_major}) check_basis(on, random_matrix(size), order);
  }
  check_basis(on, random_matrix({270, 257}), column_major);
}

RESIDENT_TEST("orthonormal_basis is orthonormal at any rank", "[kernels]") {
  for (const shape size : {shape{50, 7}, {200, 40}}) {
    matrix with_gaps = random_matrix(size);
    with_gaps.col(1).setZero();
    with_gaps.col(4) = with_gaps.col(2);
    for (const storage_order order : {row_major, column_major}) {
      check_basis(on, filled(size, 0), order);
      check_basis(on, filled(size, 1), order);
      check_basis(on, with_gaps, order);
      check_basis(on, with_singular_values(size, falling(size.cols, 1e15)), order);
    }
  }
}

RESIDENT_TEST("fill_random draws the seed's stream in row order", "[kernels]") {
  for (const shape size : {shape{1, 1}, {33, 7}, {2100, 33}}) {
    const std::uint64_t seed = ~std::uint64_t{0} / size.rows;
    matrix expected(size.cols, size.rows);
    for (index_t i = 0; i < expected.size(); ++i) expected.data()[i] = detail::signed_uniform(seed, i);
    const auto k = on.executor();
    const placed<double> out(size, {}, on.on_device);
    fill_random(k, out.ref(), seed);
    k.finish();
    CHECK(equal(out.read(), transposed(expected)));
  }
}

}  // namespace
}  // namespace paraxis::test
