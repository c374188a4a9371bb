#include <algorithm>
#include <cmath>
#include <limits>

#include "support/scalar_rig.hpp"

namespace paraxis::test {
namespace {

template <class T>
exact reflector_matrix(const exact& v, T tau) {
  const exact scale = Eigen::MatrixX<T>::Constant(1, 1, tau);
  return exact::identity(v.rows()) - v * scale * v.adjoint();
}

SCALAR_TEST(all, "a reflector clears its vector, in any units", "[householder]") {
  for (const index_t length : {1, 2, 9, 140}) {
    for (const hardness kind :
         {hardness::random, hardness::zero, hardness::graded_rows, hardness::tiny, hardness::huge}) {
      CAPTURE(length, kind);
      const auto x = hard<T>(kind, {length, 1});
      const householder<T> h = make_householder(backend, x);
      exact expected({length, 1});
      expected(0) = h.beta;
      CHECK(close(reflector_matrix(h.vector, h.tau).adjoint() * x, expected, promised_error<T>({length, 1})));
      auto reflected = x;
      apply_householder(backend, h, reflected, reflection::left_adjoint);
      CHECK(close(reflected, expected, promised_error<T>({length, 1})));
    }
  }
  CHECK_REFUSES(make_householder(backend, ordinary<T>({2, 2})), "not from a 2 x 2");
}

SCALAR_TEST(all, "a block of reflectors is their product, from either side", "[householder]") {
  const shape size = turn % 2 == 0 ? shape{41, 35} : shape{34, 40};
  const auto a = ordinary<T>(size);
  const householder_block<T> block = make_householder_block(backend, a);
  exact q = exact::identity(size.rows);
  for (index_t i = 0; i < block.taus.size(); ++i)
    q = q * reflector_matrix(block.vectors.col(i), block.taus[i]);
  const long double tolerance = promised_error<T>(size);
  CHECK(factorizes(a, q, block.triangle, exact::identity(size.cols), tolerance));
  CHECK(block.triangle.isUpperTriangular(0));

  const auto applied = [&](const exact& to, reflection how) {
    auto result = to.as<T>();
    apply_householder(backend, block, result, how);
    return result;
  };
  const exact c = ordinary<T>({size.rows, 3}, 2);
  CHECK(close(applied(c, reflection::left), q * c, tolerance));
  CHECK(close(applied(c, reflection::left_adjoint), q.adjoint() * c, tolerance));
  CHECK(close(applied(c.adjoint(), reflection::right), c.adjoint() * q, tolerance));
  CHECK(close(applied(c.adjoint(), reflection::right_adjoint), c.adjoint() * q.adjoint(), tolerance));
  CHECK_REFUSES(applied(c, reflection::right), "the matrix has 3 columns");
}

SCALAR_TEST(real, "bidiagonalize gives the published example's first entries", "[reductions]") {
  const auto form = bidiagonalize(
      backend, exact::by_rows({{1, 1, 1, 1}, {1, 1, 2, 1}, {1, 1, 1, 2}, {1, 2, 1, 1}}).as<T>());
  CHECK(std::abs(form.diagonal()[0]) == Approx(2));
  CHECK(std::abs(form.superdiagonal()[0]) == Approx(4.3301).epsilon(1e-5));
  CHECK_REFUSES(form.u(), "set `factors`");
}

SCALAR_TEST(all, "bidiagonalize reconstructs its matrix across the edges of panels", "[reductions]") {
  for (const shape size : {shape{0, 0},
                           {0, 2},
                           {2, 0},
                           {1, 1},
                           {1, 5},
                           {5, 1},
                           {2, 2},
                           {15, 15},
                           {16, 16},
                           {17, 17},
                           {16, 17},
                           {33, 31},
                           {32, 70},
                           {97, 65}}) {
    for (const hardness kind : kinds_for(size, turn)) {
      CAPTURE(size, kind);
      const auto a = hard<T>(kind, size);
      const auto form = bidiagonalize(backend, a, {.factors = true});
      CHECK(form.diagonal().size() == std::min(size.rows, size.cols));
      CHECK(factorizes(a, form.u(), form.b(), form.v(), promised_error<T>(size)));
      CHECK(close(bidiagonalize(backend, a).b(), form.b(), 0));
    }
  }
}

SCALAR_TEST(all, "tridiagonalize reconstructs its matrix across the edges of panels", "[reductions]") {
  for (const index_t size : {0, 1, 2, 3, 16, 17, 18, 33, 66}) {
    for (const hardness kind : kinds_for({size, size}, turn)) {
      CAPTURE(size, kind);
      const auto a = hermitian<T>(kind, size, turn);
      const auto form = tridiagonalize(backend, a, {.factors = true});
      CHECK(factorizes(a, form.q(), form.t(), form.q(), promised_error<T>({size, size})));
    }
  }
  CHECK_FAILS(tridiagonalize(backend, ordinary<T>({3, 3})), asymmetric_matrix, "does not match");
}

LARGE_SCALAR_TEST(only_double, "the reductions hold where a long column takes a whole team", "[reductions]") {
  const auto a = ordinary<T>({641, 523});
  const auto form = bidiagonalize(backend, a, {.factors = true});
  CHECK(factorizes(a, form.u(), form.b(), form.v(), promised_error<T>({641, 523})));
  const exact square = exact(a).block(0, 0, {523, 523});
  const exact symmetric = (square + square.adjoint()).as<T>();
  const auto other = tridiagonalize(backend, symmetric.as<T>(), {.factors = true});
  CHECK(factorizes(symmetric, other.q(), other.t(), other.q(), promised_error<T>({523, 523})));
}

SCALAR_TEST(all, "the accuracy checks measure what the naive ones do", "[accuracy]") {
  const auto a = hard<T>(hardness::huge, {9, 7});
  const auto u = ordinary<T>({9, 4}, 2);
  const auto v = ordinary<T>({7, 4}, 3);
  const auto column = hard<T>(hardness::huge, {4, 1}, 4);
  const auto square = hard<T>(hardness::huge, {4, 4}, 5);
  const auto naive = [&](const exact& middle) {
    return Approx((a - u * middle * exact(v).adjoint()).norm() / exact(a).norm());
  };
  CHECK(relative_residual(backend, a, u, column, v) == naive(exact(column).as_diagonal()));
  CHECK(relative_residual(backend, a, u, square, v) == naive(square));
  CHECK(orthogonality_error(backend, u) == Approx((exact(u).adjoint() * u - exact::identity(4)).largest()));
  CHECK(relative_residual(backend, hard<T>(hardness::zero, {9, 7}), u, hard<T>(hardness::zero, {4, 1}), v) ==
        0);
  CHECK_REFUSES(relative_residual(backend, a, v, column, u), "a U of 7 x 4");
}

}  // namespace
}  // namespace paraxis::test
