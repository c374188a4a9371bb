#include "support/reference_filters.hpp"

#include <Eigen/LU>
#include <cmath>
#include <numbers>

namespace paraxis::test {
namespace {

using wide = Eigen::MatrixX<long double>;

long double kernel(long double gap, double sigma) {
  return std::exp(-gap * gap / 2 / sigma / sigma) / std::sqrt(2 * std::numbers::pi_v<long double>) / sigma;
}

wide weights_for(wide t, const plain_training& how) {
  t.diagonal().array() += how.regularization * t.diagonal().mean();
  const vector targets = how.targets.size() > 0 ? how.targets : vector::Ones(t.rows());
  return t.inverse() * targets.cast<long double>();
}

wide wide_matrix(const matrix& a, const matrix& b, const vector& v, double sigma) {
  const index_t size = v.size();
  const wide inverse =
      wide(wide::NullaryExpr(size, size, [&](index_t k, index_t l) { return v[std::abs(k - l)]; })).inverse();
  return wide::NullaryExpr(a.rows(), b.rows(), [&](index_t i, index_t j) {
    long double sum = 0;
    for (index_t k = 0; k < size; ++k) {
      for (index_t l = 0; l < size; ++l)
        sum += inverse(k, l) * kernel(a(i, k) - static_cast<long double>(b(j, l)), sigma);
    }
    return sum;
  });
}

}  // namespace

matrix grey_images(index_t count, image_shape size, std::uint64_t seed) {
  const matrix grain = random_matrix({count, size.pixels()}, seed);
  const matrix waves = random_matrix({count, 3}, seed + 1);
  return matrix::NullaryExpr(count, size.pixels(), [&](index_t i, index_t pixel) {
    const index_t line = pixel / size.width;
    const double phase =
        waves(i, 0) * static_cast<double>(line) + waves(i, 1) * static_cast<double>(pixel % size.width);
    return std::round(127 + 90 * std::sin(phase + 3 * waves(i, 2)) + 35 * grain(i, pixel));
  });
}

vector plain_autocorrentropy(const matrix& x, double sigma) {
  return vector::NullaryExpr(x.cols(), [&](index_t lag) {
    long double sum = 0;
    for (index_t i = 0; i < x.rows(); ++i) {
      for (index_t n = 0; n + lag < x.cols(); ++n)
        sum += kernel(x(i, n) - static_cast<long double>(x(i, n + lag)), sigma);
    }
    return static_cast<double>(sum / static_cast<long double>(x.rows()));
  });
}

matrix plain_correntropy_matrix(const matrix& a, const matrix& b, const vector& v, double sigma) {
  return wide_matrix(a, b, v, sigma).cast<double>();
}

vector plain_cmace_scores(const matrix& x, const matrix& probes, double sigma, const plain_training& how) {
  vector v = plain_autocorrentropy(x, sigma);
  v[0] *= 1 + how.white_noise;
  return (wide_matrix(probes, x, v, sigma) * weights_for(wide_matrix(x, x, v, sigma), how)).cast<double>();
}

vector plain_mace_filter(const matrix& x, image_shape size, const plain_training& how) {
  const index_t pixels = size.pixels();
  const wide images = x.cast<long double>();
  wide energy = wide::Zero(pixels, pixels);
  for (index_t shift = 0; shift < pixels; ++shift) {
    const wide rolled = wide::NullaryExpr(x.rows(), pixels, [&](index_t i, index_t pixel) {
      return images(i, (pixel / size.width + shift / size.width) % size.height * size.width +
                           (pixel + shift) % size.width);
    });
    energy += rolled.transpose() * rolled;
  }
  energy.diagonal() *= 1 + how.white_noise;
  const wide whitened = energy.inverse() * images.transpose();
  return (whitened * weights_for(images * whitened, how)).cast<double>();
}

matrix all_windows(const matrix& scene, image_shape window) {
  const index_t across = scene.cols() - window.width + 1;
  return matrix::NullaryExpr(
      (scene.rows() - window.height + 1) * across, window.pixels(), [&](index_t place, index_t pixel) {
        return scene(place / across + pixel / window.width, place % across + pixel % window.width);
      });
}

matrix folded(const matrix& pixels, image_shape size) {
  return pixels.reshaped(size.width, size.height).transpose();
}

}  // namespace paraxis::test
