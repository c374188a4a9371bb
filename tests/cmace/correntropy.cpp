#include "paraxis/cmace/correntropy.hpp"

#include "support/reference_filters.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

TEST_CASE("the Gaussian kernel is the normal density", "[correntropy]") {
  CHECK(near(gaussian_kernel(0, 1), 0.3989422804014327, 1e-16));
  CHECK(near(gaussian_kernel(-20, 10), 0.005399096651318806, 1e-17));
  for (const double bad : {0.0, -1.0, infinity, not_a_number})
    CHECK_REFUSES(gaussian_kernel(1, bad), "sigma must be positive");
}

BACKEND_TEST("correntropy and its metric are means of the kernel", "[correntropy]") {
  const matrix a = rounded<T>(random_matrix({1, 1301}));
  const matrix b = rounded<T>(random_matrix({1301, 1}, 2));
  const double mean =
      (a.transpose() - b).unaryExpr([](double gap) { return gaussian_kernel(gap, 0.7); }).mean();
  CHECK(near(correntropy(on.backend, on.table(a).view(), on.table(b).view(), 0.7), mean, 1e-14));
  CHECK(near(correntropy_metric(on.backend, on.table(a).view(), on.table(b).view(), 0.7),
             std::sqrt(gaussian_kernel(0, 0.7) - mean), 1e-14));
  CHECK(correntropy_metric(on.backend, a, a, 1) == 0);
  // Near 0 the metric is Euclidean, which subtracting from the kernel's peak would lose.
  CHECK(near(correntropy_metric(on.backend, filled({1, 4}, 0), filled({1, 4}, 1e-12), 1),
             1e-12 * std::sqrt(gaussian_kernel(0, 1) / 2), 0.0, 1e-14));
  CHECK_REFUSES(correntropy(on.backend, a, filled({5, 1}, 0), 1),
                "vectors of one length, not 1 x 1301 and 5 x 1");
}

RESIDENT_TEST("the kernel keeps its digits from the peak to the far tail", "[correntropy]") {
  const long double peak = gaussian_kernel(0, 1);
  for (int step = 0; step < 90; ++step) {
    const double gap = 37 * std::pow(0.8, step);
    CAPTURE(gap);
    const long double exponent = -0.5L * gap * gap;
    const matrix a = filled({1, 1 + step % 19}, gap);
    const matrix b = filled({1, a.cols()}, 0);
    CHECK(near(correntropy(on.backend, a, b, 1), static_cast<double>(peak * std::exp(exponent)), 0.0,
               (4 + gap * gap) * epsilon<double>));
    CHECK(near(correntropy_metric(on.backend, a, b, 1),
               static_cast<double>(std::sqrt(-peak * std::expm1(exponent))), 0.0, 16 * epsilon<double>));
  }
  matrix far = filled({1, 70'001}, 0);
  far.rightCols(30'000).setConstant(1e308);
  CHECK(near(correntropy(on.backend, far, matrix(-far), 1e-3), gaussian_kernel(0, 1e-3) * 40'001 / 70'001,
             0.0, 1e-15));
}

BACKEND_TEST("Silverman's width follows the deviation of all the pixels", "[correntropy]") {
  const matrix x = grey_images(3, {7, 11});
  const double deviation = std::sqrt((x.array() - x.mean()).square().sum() / 230);
  const double width = std::pow(4.0 / 693, 0.2) * deviation;
  CHECK(near(silverman_width(on.backend, on.table(x, {column_major, spacing::misaligned}).view()), width, 0.0,
             1e-14));
  CHECK(near(silverman_width(on.backend, affine(x, 1, 1e9)), width, 0.0, 1e-9));
  CHECK(near(silverman_width(on.backend, affine(x, 1e200)), width * 1e200, 0.0, 1e-14));
  CHECK_REFUSES(silverman_width(on.backend, filled({2, 5}, 0.1)), "the images are blank");
}

BACKEND_TEST("v and T are their definitions, by either method", "[correntropy]") {
  for (const bool is_whole : {true, false}) {
    for (const double sigma : {0.8, 25.0}) {
      const matrix a = rounded<T>(affine(grey_images(3, {5, 7}), is_whole ? 1 : 0.73, is_whole ? 0 : -40.1));
      const matrix b = grey_images(2, {5, 7}, 5);
      const vector v = plain_autocorrentropy(a, sigma);
      const matrix t = plain_correntropy_matrix(a, b, v, sigma);
      for (const correntropy_method method : both_methods) {
        CAPTURE(is_whole, sigma, name_of(method));
        const auto first = on.table(a, {column_major, spacing::padded});
        CHECK(near(autocorrentropy(on.backend, first.view(), sigma, {method}), v, 1e-13 * v[0]));
        CHECK(near(correntropy_matrix(on.backend, first.view(), on.table(b).view(), v, sigma, {method}), t,
                   1e-12));
      }
    }
  }
}

RESIDENT_TEST("a looser tolerance bounds the kernel's error", "[correntropy]") {
  for (const double offset : {0.0, 0.5}) {
    // With one pixel and v = 1, T is the kernel itself.
    const matrix levels = affine(vector::LinSpaced(52, 0, 255), 1, offset);
    const matrix exact = plain_correntropy_matrix(levels, levels, vector::Ones(1), 10);
    for (const double tolerance : {1e-3, 1e-8, 1e-13}) {
      CAPTURE(offset, tolerance);
      CHECK(near(correntropy_matrix(on.backend, levels, levels, vector::Ones(1), 10,
                                    {correntropy_method::factored, tolerance}),
                 exact, tolerance * gaussian_kernel(0, 10)));
    }
  }
}

/// The largest entry of V L's first column, scaled to be that of V times its inverse, less the identity's.
template <class K>
double residual_of_factors(const K& k, const std::vector<double>& v, index_t leaf) {
  const index_t size = std::ssize(v);
  const placed<double> factors(shape{2, size}, {row_major}, k.on_device);
  const auto row_of_v = detail::upload(k, v);
  detail::factor_inverse(k, row_of_v.cref(), 1.0, factors.ref(), leaf);
  const matrix found = factors.read();
  const vector lower = found.row(0);
  CHECK(found(1, 0) == 0);
  CHECK(found.row(1).tail(size - 1) == found.row(0).tail(size - 1).reverse());
  double worst = 0;
  for (index_t row = 0; row < size; ++row) {
    long double entry = 0;
    for (index_t col = 0; col < size; ++col) entry += v[std::abs(row - col)] * lower.data()[col];
    worst = std::max(worst, std::abs(static_cast<double>(entry) * lower[0] - (row == 0 ? 1 : 0)));
  }
  return worst;
}

/// A sum of fading waves is positive definite, and has no short predictor.
std::vector<double> fading_waves(index_t size) {
  std::vector<double> v(size);
  for (index_t lag = 0; lag < size; ++lag) {
    const auto l = static_cast<double>(lag);
    v[lag] = 1 / std::sqrt(1 + l) + std::cos(0.7 * l) * std::exp(-l / 400);
  }
  return v;
}

RESIDENT_TEST("the factors of V's inverse hold across the edges of steps and segments", "[correntropy]") {
  for (const index_t size : {1, 2, 128, 129, 130, 768, 769, 897, 1700}) {
    CAPTURE(size);
    CHECK(residual_of_factors(on.executor(), fading_waves(size), size) < 1e-12);
  }
}

RESIDENT_TEST("Schur's steps by halves invert V, or find that it is not definite", "[correntropy]") {
  for (const auto& [size, leaf] : {std::pair{3, 1}, {12, 1}, {100, 7}, {1025, 128}, {1700, 300}}) {
    CAPTURE(size, leaf);
    std::vector<double> v = fading_waves(size);
    CHECK(residual_of_factors(on.executor(), v, leaf) < 1e-12);
    v.back() = 2 * v.front();
    CHECK_REFUSES(residual_of_factors(on.executor(), v, leaf), "not positive definite");

    // That of a blank image, whose condition number is about the square of its size.
    for (index_t lag = 0; lag < size; ++lag) v[lag] = static_cast<double>(size - lag);
    CHECK(residual_of_factors(on.executor(), v, leaf) < 1e-15 * size * size + 1e-14);
  }
}

RESIDENT_TEST("T refuses a v that is not one", "[correntropy][errors]") {
  const matrix x = random_matrix({2, 3});
  for (const vector& v : {vector{{1, 1, 1}}, vector{{1, 2, 0}}, vector{{0, 0, 0}}, vector{{-1, 0, 0}}})
    CHECK_REFUSES(correntropy_matrix(on.backend, x, x, v, 1), "not positive definite");
  CHECK_REFUSES(correntropy_matrix(on.backend, x, x, vector::Ones(2), 1), "v must be");
  CHECK_REFUSES(correntropy_matrix(on.backend, x, random_matrix({2, 4}), vector::Ones(3), 1),
                "those of b have 4");
}

}  // namespace
}  // namespace paraxis::test
