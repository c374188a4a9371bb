#pragma once

#include <Eigen/Core>
#include <cmath>
#include <optional>

#include "paraxis/cmace/correntropy_sums.hpp"

// Correntropy: the similarity of signals, as the mean of a Gaussian kernel over their samples' differences.
// Signals are rows of `std::uint8_t`, `float` or `double`. Sums and results are in double.
namespace paraxis {

struct correntropy_options {
  correntropy_method method = correntropy_method::automatic;
  /// The most that the factored method is off in a value of the kernel, as a share of its peak.
  double tolerance = 1e-14;

  progress_callback progress{};
};

/// exp(-u^2 / 2 sigma^2) / (sqrt(2 pi) sigma)
inline double gaussian_kernel(double u, double sigma) {
  detail::require_width(sigma);
  return detail::kernel_width{sigma}.peak() * std::exp(-0.5 * detail::squared(u / sigma));
}

namespace detail {

/// A single column is one signal too.
template <class Backend, class X, class K>
image_set read_signals(const K& k, const X& x) {
  const image_input<X, Backend> given(x);
  return {k, x.cols() == 1 ? given.ref().transposed() : given.ref()};
}

/// The mean of the kernel of peak 1, and the mean of what it lacks of 1.
template <class Backend, class A, class B>
std::vector<double> compare_signals(const Backend& backend, const A& a, const B& b, double sigma) {
  require_width(sigma);
  const auto k = backend_traits<Backend>::kernels(backend);
  const image_set first = read_signals<Backend>(k, a);
  const image_set second = read_signals<Backend>(k, b);
  require(
      first.pixels().rows == 1 && second.pixels().rows == 1 && first.pixels().cols == second.pixels().cols,
      "the signals must be vectors of one length, not ", a.rows(), " x ", a.cols(), " and ", b.rows(), " x ",
      b.cols());
  const buffer<double> means = k.template allocate<double>(1, 2);
  k.for_items(1, compare_rows{first.pixels(), second.pixels(), sigma, means.ref()});
  return fetch(k, means);
}

}  // namespace detail

/// The mean over n of the kernel at a[n] - b[n], for two vectors.
template <detail::any_backend Backend, detail::matrix_input A, detail::matrix_input B>
double correntropy(const Backend& backend, const A& a, const B& b, double sigma) {
  return detail::compare_signals(backend, a, b, sigma)[0] * detail::kernel_width{sigma}.peak();
}

/// The correntropy-induced metric: the root of the kernel's peak less the correntropy.
template <detail::any_backend Backend, detail::matrix_input A, detail::matrix_input B>
double correntropy_metric(const Backend& backend, const A& a, const B& b, double sigma) {
  return std::sqrt(detail::compare_signals(backend, a, b, sigma)[1] * detail::kernel_width{sigma}.peak());
}

/// (4 / 3Nd)^0.2 times the sample standard deviation of all N x d values.
template <detail::any_backend Backend, detail::matrix_input X>
double silverman_width(const Backend& backend, const X& x) {
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  return detail::silverman_width_of(detail::read_images<Backend>(k, x));
}

/// v(l) for l below d: the mean over the N rows of the sum over n of the kernel at x[n] - x[n + l].
template <detail::any_backend Backend, detail::matrix_input X>
Eigen::VectorXd autocorrentropy(const Backend& backend, const X& x, double sigma,
                                const correntropy_options& options = {}) {
  detail::require_width(sigma, options.tolerance);
  const detail::kernel_width width{sigma, options.tolerance};
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  const detail::image_set signals = detail::read_signals<Backend>(k, x);
  const auto method = detail::resolve(options.method, signals.range(), width, 1, signals.pixels().cols);
  const auto v = detail::correntropy_sums(k, method, signals.range(), width)
                     .by_lag(signals.pixels(), {options.progress, "lags"});
  return detail::delivered<double>(k, v.cref().transposed(), width.peak());
}

/// T(a, b), with an entry for each row of `a` and each of `b`: the sum over k and l of the kernel at
/// a[k] - b[l], times entry (k, l) of the inverse of the Toeplitz matrix of the vector `v`.
template <detail::any_backend Backend, detail::matrix_input A, detail::matrix_input B, detail::matrix_input V>
Eigen::MatrixXd correntropy_matrix(const Backend& backend, const A& a, const B& b, const V& v, double sigma,
                                   const correntropy_options& options = {}) {
  detail::require_width(sigma, options.tolerance);
  const detail::kernel_width width{sigma, options.tolerance};
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  const detail::image_set first = detail::read_images<Backend>(k, a);
  const detail::image_set second = detail::read_images<Backend>(k, b);
  const detail::image_set lags = detail::read_signals<Backend>(k, v);
  const index_t length = a.cols();
  detail::require(b.cols() == length, "the rows of a have ", length, " values, but those of b have ",
                  b.cols());
  detail::require_shape(lags.pixels(), 1, length, "v");

  const auto factors = k.template allocate<double>(2, length);
  detail::factor_inverse(k, lags.pixels().data, 1, factors.ref());
  const detail::pixel_range range = first.range().with(second.range());
  const auto method =
      detail::resolve(options.method, range, width, std::min<index_t>(a.rows(), b.rows()), length);
  const auto sums =
      detail::correntropy_sums(k, method, range, width)
          .matrix(factors.cref(), first.pixels(), second.pixels(), {options.progress, "matrix"});
  return detail::delivered<double>(k, sums.cref(), width.peak());
}

}  // namespace paraxis
